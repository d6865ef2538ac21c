#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <seidel/ordering/color_order.hpp>
#include <seidel/ordering/first_fit.hpp>
#include <seidel/ordering/given_colors.hpp>
#include <seidel/smoother/check_sweep.hpp>
#include <seidel/smoother/colored_sweep.hpp>
#include <seidel/smoother/options.hpp>
#include <vector>

namespace seidel {

/// Gauss-Seidel and SOR. For each row i in order(): x_i += omega * dinv_i * (b_i - sum_j a_ij x_j).
///
/// Columns at or past num_rows() are ghosts: read, never written. The smoother keeps its own copy of
/// the matrix. Sweeps do not wait for the device, and share a workspace, so a smoother takes one call
/// at a time. A call that throws changes neither the smoother nor the caller's vectors.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class GaussSeidel {
 public:
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;
  using Options = GaussSeidelOptions<Scalar, Ordinal, Kokkos::Device<execution_space, memory_space>>;

  /// Holds no matrix until another smoother is moved into it.
  GaussSeidel() = default;

  /// `matrix` is a CsrMatrix or a KokkosSparse::CrsMatrix. Waits until setup is done.
  // Were Space fixed or Options deducible, this would outrank the deduction guide, defaults and all.
  template <class Space, class Matrix>
  GaussSeidel(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {})
      : state_(std::make_unique<State>()) {
    static_assert(std::is_same_v<Space, execution_space>,
                  "seidel::GaussSeidel takes an instance of its own execution space first.");
    const char* const call = "seidel::GaussSeidel";
    const detail::Region region(call);
    const auto A = accept(call, matrix);
    check_shape(call, A, options);
    state_->policy = detail::diagonal_policy<detail::real_t<Scalar>>(call, options);
    state_->has_given_inverse = options.inverse_diagonal.has_value();
    detail::check_contents(call, space, A);
    set_pattern(call, space, A, options);
    set_values(call, space, A, options.inverse_diagonal);
  }

  /// Sweeps from x, which has num_cols() rows. b has num_rows(). Both are Views of rank 1 or 2.
  template <class X, class B>
  void apply(const execution_space& space, const X& x, const B& b, const Sweep& sweep = {}) const {
    run("seidel::GaussSeidel::apply", space, x, b, sweep, detail::Start::from_x);
  }

  /// Sweeps from zero, ghosts included. Never reads z, which has num_rows() or num_cols() rows.
  template <class Z, class R>
  void precondition(const execution_space& space, const Z& z, const R& r, const Sweep& sweep = {}) const {
    run("seidel::GaussSeidel::precondition", space, z, r, sweep, detail::Start::from_zero);
  }

  /// Takes new values for the same row map and entries. A smoother that was built with the caller's
  /// inverse diagonal needs a new one. Waits until it is done.
  template <class Matrix>
  void update_values(const execution_space& space, const Matrix& matrix,
                     const decltype(Options::inverse_diagonal)& inverse_diagonal = std::nullopt) {
    const char* const call = "seidel::GaussSeidel::update_values";
    const detail::Region region(call);
    const auto A = accept(call, matrix);
    if (state(call).has_given_inverse != inverse_diagonal.has_value()) {
      detail::fail(call, inverse_diagonal
                             ? "the smoother inverts its own diagonal; to give one, build a new smoother"
                             : "the smoother was built with an inverse_diagonal; pass a new one");
    }
    check_same_pattern(call, space, A);
    detail::check_values(call, space, A);
    set_values(call, space, A, inverse_diagonal);
  }

  std::int64_t num_rows() const { return split().num_rows; }
  std::int64_t num_cols() const { return split().num_cols; }
  std::int64_t num_colors() const { return state().matrix.num_colors(); }
  std::int64_t num_long_rows() const { return detail::length(split().long_rows.rows); }

  /// The rows in the order of a forward sweep.
  Kokkos::View<const Ordinal*, memory_space> order() const { return split().order; }

  /// Color c is the part of order() from color_offsets()[c] up to color_offsets()[c + 1].
  std::vector<std::int64_t> color_offsets() const { return state().matrix.color_offsets; }

  /// The memory that the smoother holds in memory_space, workspace included.
  std::size_t bytes() const {
    const State& s = state();
    return split().bytes() + detail::bytes_of(s.matrix.diagonal.values, s.matrix.diagonal.inverses,
                                              s.narrow.x, s.narrow.kept, s.wide.x, s.wide.kept);
  }

 private:
  static constexpr int batch_width = 4;
  using Narrow = detail::Pack<Scalar, 1>;
  using Wide = detail::Pack<Scalar, batch_width>;
  using Split = detail::SplitMatrix<Scalar, Ordinal, Offset, Kokkos::Device<execution_space, memory_space>>;

  struct State {
    detail::ColoredMatrix<Split> matrix;
    detail::DiagonalPolicy<detail::real_t<Scalar>> policy;
    bool has_given_inverse = false;
    detail::Index num_entries = 0;
    std::uint64_t fingerprint = 0;
    detail::SweepVectors<Narrow, memory_space> narrow;
    detail::SweepVectors<Wide, memory_space> wide;  // empty until needed
  };

  State& state(const char* call = "seidel::GaussSeidel") const {
    if (!state_) detail::fail(call, "the smoother holds no matrix: it was default-constructed or moved from");
    return *state_;
  }

  const Split& split() const { return state().matrix.split; }

  template <class Matrix>
  static auto accept(const char* call, const Matrix& matrix) {
    static_assert(std::is_same_v<typename detail::csr_t<Matrix>::scalar_type, Scalar>,
                  "seidel::GaussSeidel needs a matrix of its own scalar type.");
    return detail::accept_matrix<execution_space>(call, matrix);
  }

  template <class Matrix>
  static void check_shape(const char* call, const Matrix& A, const Options& options) {
    if (A.num_cols < A.num_rows) {
      detail::fail(call, "the matrix has ", A.num_rows, " rows but only ", A.num_cols,
                   " columns; every row needs a diagonal");
    }
    detail::require_fit<Ordinal>(call, A.num_cols, "columns", "Ordinal");
    detail::require_fit<Offset>(call, detail::length(A.entries), "entries", "Offset");
    if (options.long_row_threshold < 0) {
      detail::fail(call, "long_row_threshold is ", options.long_row_threshold, "; use 0 to have it chosen");
    }
  }

  template <class Matrix>
  void check_same_pattern(const char* call, const execution_space& space, const Matrix& A) const {
    const detail::Index entries = detail::length(A.entries);
    if (A.num_rows != num_rows() || A.num_cols != num_cols() || entries != state_->num_entries) {
      detail::fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, " with ", entries,
                   " entries, but the smoother's is ", num_rows(), " by ", num_cols(), " with ",
                   state_->num_entries, "; build a new smoother");
    }
    if (detail::fingerprint(space, A) != state_->fingerprint) {
      detail::fail(call,
                   "the row map or the column indices differ from those at setup; build a new smoother");
    }
  }

  template <class Matrix>
  void set_pattern(const char* call, const execution_space& space, const Matrix& A, const Options& options) {
    State& s = *state_;
    s.num_entries = detail::length(A.entries);
    s.fingerprint = detail::fingerprint(space, A);
    const auto pattern = detail::host_pattern(space, A);
    const auto colored =
        detail::order_by_color(options.colors ? detail::accept_colors<Ordinal>(
                                                    call, pattern, detail::to_host(space, *options.colors))
                                              : detail::first_fit_colors<Ordinal>(pattern));
    const detail::Index threshold = options.long_row_threshold > 0
                                        ? options.long_row_threshold
                                        : detail::automatic_long_row_threshold(A.num_rows, s.num_entries);
    s.matrix.color_offsets = colored.color_offsets;
    s.matrix.split = detail::allocate_split_matrix<Split>(call, space, A, pattern, colored.order, threshold,
                                                          s.matrix.long_rows);
    s.narrow = detail::allocate_sweep_vectors<Narrow, memory_space>(space, split());
  }

  /// All that can fail comes before the first change.
  template <class Matrix>
  void set_values(const char* call, const execution_space& space, const Matrix& A,
                  const decltype(Options::inverse_diagonal)& inverse_diagonal) {
    const auto diagonal = detail::extract_diagonal(call, space, split(), A, state_->policy, inverse_diagonal);
    detail::fill_split_matrix(space, split(), A);
    detail::fence(space, call);
    state_->matrix.diagonal = diagonal;
  }

  template <class X, class B>
  void run(const char* call, const execution_space& space, const X& x_view, const B& b_view,
           const Sweep& sweep, detail::Start start) const {
    State& s = state(call);
    const auto x = detail::columns_of<Scalar, execution_space>(x_view);
    const auto b = detail::columns_of<const Scalar, execution_space>(b_view);
    detail::check_sweep_call(call, num_rows(), num_cols(), x, b, sweep, start);
    if (sweep.count == 0) {
      if (start == detail::Start::from_zero) detail::clear_rows(space, num_rows(), x);
      return;
    }
    detail::Index done = 0;
    if constexpr (detail::rank_of<X> == 2) {
      if (x.count > 1 && detail::length(s.wide.x) == 0) {
        s.wide = detail::allocate_sweep_vectors<Wide, memory_space>(space, split());
      }
      for (; done + 1 < x.count; done += batch_width) {
        detail::sweep_batch(space, s.matrix, s.wide, x.batch(done, batch_width), b.batch(done, batch_width),
                            sweep, start);
      }
    }
    if (done < x.count) {
      detail::sweep_batch(space, s.matrix, s.narrow, x.batch(done, 1), b.batch(done, 1), sweep, start);
    }
  }

  std::unique_ptr<State> state_;
};

namespace detail {
template <class Space, class Matrix>
using device_for = Kokkos::Device<Space, typename csr_t<Matrix>::memory_space>;
}

template <class Space, class Matrix, class Csr = detail::csr_t<Matrix>>
GaussSeidel(const Space&, const Matrix&,
            const GaussSeidelOptions<typename Csr::scalar_type, typename Csr::ordinal_type,
                                     detail::device_for<Space, Matrix>>& = {})
    -> GaussSeidel<typename Csr::scalar_type, typename Csr::ordinal_type, typename Csr::offset_type,
                   detail::device_for<Space, Matrix>>;

}  // namespace seidel
