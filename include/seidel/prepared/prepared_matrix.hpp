#pragma once

#include <seidel/prepared/detail/multiplier.hpp>
#include <seidel/sparse/spmv.hpp>

namespace seidel {

/// A copy of a matrix, square or not, in the storage that multiplies fastest. Calls on one run in turn.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class PreparedMatrix {
  using Stored = detail::StoredMatrix<Scalar, Ordinal, Offset, detail::plain_device<Device>>;

 public:
  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;

  /// Holds no matrix until another is moved into it.
  PreparedMatrix() = default;

  /// `matrix` is a CsrMatrix or a BsrMatrix, Seidel's or Kokkos Kernels'. Waits until setup is done.
  template <class Space, class Matrix, class = detail::plain_t<Matrix>>
  PreparedMatrix(const Space& space, const Matrix& matrix, const PreparedOptions& options = {}) {
    set_up(space, [&](const char* call) {
      return std::make_unique<detail::Multiplier<Stored>>(
          call, space, detail::point_matrix<typename Stored::Csr>(call, space, matrix), options.precision);
    });
  }

  /// Shares the smoother's copy of its matrix, and keeps that alive. New values for either are new for both.
  template <class Space, class Smoother, class = decltype(std::declval<const Smoother&>().impl_share())>
  PreparedMatrix(const Space& space, const Smoother& smoother) {
    set_up(space, [&](const char* /*call*/) {
      return std::make_unique<detail::Multiplier<Stored>>(space, smoother.impl_share());
    });
  }

  /// Takes new values for the same row map and entries. Waits until it is done.
  template <class Matrix>
  void update_values(const execution_space& space, const Matrix& matrix) {
    impl_multiplier().held().update_values("seidel::PreparedMatrix::update_values", space, matrix,
                                           std::nullopt);
  }

  std::int64_t num_rows() const { return impl_multiplier().held().layout().num_rows; }
  std::int64_t num_cols() const { return impl_multiplier().held().layout().num_cols; }

  /// The size of the dense blocks that are stored with one index each, or 1.
  std::int64_t stored_block_size() const { return impl_multiplier().held().layout().format.node_size; }

  /// The memory that it holds in memory_space, with all of a smoother's that it shares.
  std::size_t bytes() const { return impl_multiplier().bytes(); }

  /// Not part of the interface.
  detail::Multiplier<Stored>& impl_multiplier() const {
    if (!multiplier_)
      detail::fail("seidel", "the PreparedMatrix holds no matrix: it was default-constructed or moved from");
    return *multiplier_;
  }

 private:
  template <class Space, class Build>
  void set_up(const Space& space, const Build& build) {
    static_assert(std::is_same_v<Space, execution_space>,
                  "A seidel::PreparedMatrix takes an instance of its own execution space first.");
    const char* const call = "seidel::PreparedMatrix";
    const detail::Region region(call);
    detail::refuse_capture(call, space);
    detail::require_threads(space, call);
    multiplier_ = detail::naming_memory_errors(call, [&] { return build(call); });
  }

  std::unique_ptr<detail::Multiplier<Stored>> multiplier_;
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
PreparedMatrix(const Space&, const Matrix&, const PreparedOptions& = {})
    -> PreparedMatrix<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                      detail::device_for<Space, Matrix>>;

template <class Space, class Smoother,
          class Csr = typename decltype(std::declval<const Smoother&>().impl_share())::element_type::Csr>
PreparedMatrix(const Space&, const Smoother&)
    -> PreparedMatrix<typename Csr::scalar_type, typename Csr::ordinal_type, typename Csr::offset_type,
                      Kokkos::Device<Space, typename Csr::memory_space>>;

/// y = alpha * form(A) * x + beta * y, with the same bits for every run and thread count. The first
/// transposed form after new values stores the transpose, and waits; no other call does.
template <class Y, class Scalar, class Ordinal, class Offset, class Device, class X>
void spmv(const typename Device::execution_space& space, const Y& y,
          const PreparedMatrix<Scalar, Ordinal, Offset, Device>& A, const X& x,
          const std::common_type_t<SpmvOptions<Scalar>>& options = {}) {
  A.impl_multiplier().multiply(
      space,
      detail::accept_product<typename Device::execution_space>(A.num_rows(), A.num_cols(), y, x, options),
      options.form);
}

}  // namespace seidel
