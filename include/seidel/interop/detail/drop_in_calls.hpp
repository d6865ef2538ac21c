// Kokkos Kernels' three phases on an Engine. A call that throws leaves the handle as it was.
#pragma once

#include <seidel/interop/kokkos_kernels_handle.hpp>
#include <seidel/support/detail/pack_columns.hpp>

namespace seidel::detail {

template <class Scalar>
struct ClearGhost {
  Columns<Scalar> x;
  Index num_rows;
  KOKKOS_FUNCTION void operator()(Index ghost) const {
    for (Index j = 0; j < x.count; ++j) x(num_rows + ghost, j) = Scalar(0);
  }
};

template <class Space, class Scalar>
void clear_ghosts(const Space& space, const Columns<Scalar>& x, Index num_rows) {
  if (x.rows == num_rows) return;
  for_each(space, "seidel::kokkos_kernels::clear_ghosts", x.rows - num_rows, ClearGhost<Scalar>{x, num_rows});
}

/// The symbolic, numeric and apply calls on one handle. Their numbers of rows and columns count blocks.
template <class Stored>
class DropInCalls {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Csr = typename Stored::Csr;
  using Inverses = typename Engine<Stored>::Inverses;
  using Format = kokkos_kernels::SparseMatrixFormat;

  DropInCalls(const char* call, const Space& space, kokkos_kernels::GaussSeidelHandle<Stored>& gs,
              Format format, Index block_size)
      : call_(call), space_(space), gs_(gs), format_(format), block_size_(block_size) {}

  template <class RowMap, class Entries>
  void symbolic(Index rows, Index cols, const RowMap& row_map, const Entries& entries,
                bool /*is_graph_symmetric*/ = true) const {
    const Region region(call_);
    const Array<const Scalar, typename Entries::memory_space> no_values;
    const Csr A = pattern(bsr(rows, cols, block_size_, row_map, entries, no_values));
    auto engine = new_engine(A);
    engine->remember_pattern(space_, A);
    adopt(std::move(engine));
    gs_.set_call_numeric(false);
  }

  template <class RowMap, class Entries, class Values>
  void numeric(Index rows, Index cols, const RowMap& row_map, const Entries& entries, const Values& values,
               bool /*is_graph_symmetric*/ = true) const {
    set_values(matrix(bsr(rows, cols, block_size_, row_map, entries, values)), std::nullopt);
  }

  template <class RowMap, class Entries, class Values, class Given,
            class = std::enable_if_t<Kokkos::is_view<Given>::value>>
  void numeric(Index rows, Index cols, const RowMap& row_map, const Entries& entries, const Values& values,
               const Given& inverse_diagonal, bool /*is_graph_symmetric*/ = true) const {
    const Csr A = matrix(bsr(rows, cols, block_size_, row_map, entries, values));
    const auto used = Kokkos::make_pair(Index{0}, smaller(length(inverse_diagonal), A.num_rows));
    set_values(A, copy_as<Scalar, Memory>(space_, Kokkos::subview(inverse_diagonal, used)));
  }

  /// y is read in every call, so it needs no word on whether it has changed.
  template <class RowMap, class Entries, class Values, class X, class Y>
  void apply(Direction direction, Index rows, Index cols, const RowMap& row_map, const Entries& entries,
             const Values& values, const X& x, const Y& y, bool init_zero_x, bool /*update_y*/,
             const Scalar& omega, int iterations) const {
    const bool is_two_stage = gs_.algorithm_ == KokkosSparse::GS_TWOSTAGE;
    if (!is_finite(omega)) fail(call_, "omega is ", omega, "; it must be finite");
    if (is_two_stage && gs_.is_compact_ && omega == Scalar(0))
      fail(call_, "the compact form divides by omega, which is 0");
    const Index num_rows = rows * block_size_, num_cols = cols * block_size_;
    SweepArguments<Scalar> arguments{call_,
                                     init_zero_x ? Start::from_zero : Start::from_x,
                                     first_rows(columns_of<Scalar, Space>(x), num_cols),
                                     first_rows(columns_of<const Scalar, Space>(y), num_rows),
                                     std::nullopt,
                                     direction,
                                     is_two_stage ? larger(iterations, gs_.outer_sweeps_) : iterations,
                                     omega};
    if (overlap(arguments.x, arguments.b))
      arguments.b = pack_columns(space_, "seidel::kokkos_kernels::y", arguments.b, gs_.y_copy_);
    if (!gs_.has_values_ || needs_new_engine()) {
      const Csr given = matrix(bsr(rows, cols, block_size_, row_map, entries, values));
      check_count(call_, arguments.count);
      check_vectors(arguments, num_rows, num_cols);
      set_values(given, gs_.given_inverses_);
    }
    const auto& A = gs_.engine_->layout();
    if (num_rows != A.num_rows || num_cols != A.num_cols) {
      fail(call_, "the matrix is ", num_rows, " by ", num_cols, ", but the handle's is ", A.num_rows, " by ",
           A.num_cols, "; call gauss_seidel_symbolic again");
    }
    gs_.engine_->sweep(space_, arguments);
    if (init_zero_x) clear_ghosts(space_, arguments.x, A.num_rows);
  }

 private:
  template <class Element>
  static Columns<Element> first_rows(Columns<Element> columns, Index rows) {
    columns.rows = std::clamp<Index>(rows, 0, columns.rows);
    return columns;
  }

  template <class Bsr>
  Csr pattern(const Bsr& A) const {
    if (A.block_size == 1) return convert_csr<Csr>(call_, space_, block_pattern(A));
    return expand_blocks<Csr>(call_, space_, A, Expand::pattern);
  }

  /// In the CRS format the values already lie row by row.
  template <class Bsr>
  Csr matrix(const Bsr& A) const {
    static_assert(std::is_same_v<typename Bsr::scalar_type, Scalar>,
                  "seidel::kokkos_kernels needs values of the handle's scalar type.");
    if (A.block_size != 1 && format_ == Format::BSR) return point_matrix<Csr>(call_, space_, A);
    Csr points = pattern(A);
    points.values = converted<Scalar, Memory>(space_, A.values);
    check_sizes(call_, points);
    return points;
  }

  /// `given` is a copy, since it may be the handle's own, and a Kokkos 3 View cannot be assigned to itself.
  void set_values(const Csr& A, Inverses given) const {
    const Region region(call_);
    if (given && gs_.algorithm_ == KokkosSparse::GS_TWOSTAGE && gs_.is_compact_ && !gs_.has_inner_sweeps_) {
      fail(call_, "the compact form with triangular solves takes no inverse diagonal; use the other form");
    }
    auto fresh = needs_new_engine() ? new_engine(A) : nullptr;
    naming_memory_errors(call_, [&] { (fresh ? fresh : gs_.engine_)->set_values(call_, space_, A, given); });
    if (fresh) adopt(std::move(fresh));
    gs_.given_inverses_ = std::move(given);
    gs_.has_values_ = true;
  }

  std::unique_ptr<Engine<Stored>> new_engine(const Csr& A) const {
    return naming_memory_errors(call_, [&] { return gs_.new_engine(call_, space_, A, block_size_); });
  }

  bool needs_new_engine() const { return !gs_.engine_ || gs_.is_stale_ || block_size_ != gs_.block_size_; }

  void adopt(std::unique_ptr<Engine<Stored>> engine) const {
    gs_.engine_ = std::move(engine);
    gs_.engine_block_size_ = gs_.block_size_ = static_cast<typename Stored::ordinal_type>(block_size_);
    gs_.is_stale_ = false;
  }

  const char* call_;
  Space space_;
  kokkos_kernels::GaussSeidelHandle<Stored>& gs_;
  Format format_;
  Index block_size_;
};

template <class Handle>
auto& gs_handle_of(const char* call, Handle* handle) {
  if (handle == nullptr || handle->get_gs_handle() == nullptr) {
    fail(call, "there is no Gauss-Seidel handle; call create_gs_handle first");
  }
  return *handle->get_gs_handle();
}

/// On the given instance.
template <class Space, class Handle>
auto drop_in(const char* call, const Space& space, Handle* handle,
             kokkos_kernels::SparseMatrixFormat format) {
  static_assert(std::is_same_v<Space, typename Handle::HandleExecSpace>,
                "seidel::kokkos_kernels takes an instance of the handle's execution space.");
  auto& gs = gs_handle_of(call, handle);
  return DropInCalls(call, space, gs, format, gs.get_block_size());
}

/// On the handle's instance.
template <class Handle>
auto drop_in(const char* call, Handle* handle, kokkos_kernels::SparseMatrixFormat format) {
  return drop_in(call, gs_handle_of(call, handle).get_execution_space(), handle, format);
}

template <class Handle>
auto block_drop_in(const char* call, Handle* handle, typename Handle::nnz_lno_t block_size,
                   kokkos_kernels::SparseMatrixFormat format) {
  const auto space = gs_handle_of(call, handle).get_execution_space();
  return DropInCalls(call, space, *handle->get_point_gs_handle(), format, block_size);
}

}  // namespace seidel::detail
