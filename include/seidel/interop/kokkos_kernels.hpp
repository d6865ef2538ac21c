// Kokkos Kernels 4.6's Gauss-Seidel calls, run by Seidel. docs/migrating.md lists what differs.
//
// Each takes, after the arguments that it names:
//   symbolic  row_map, entries, [is_graph_symmetric]
//   numeric   row_map, entries, values, [given_inverse_diagonal], [is_graph_symmetric]
//   apply     row_map, entries, values, x, y, init_zero_x_vector, update_y_vector, omega, numIter
#pragma once

#include <seidel/interop/detail/drop_in_calls.hpp>

namespace seidel::kokkos_kernels {

template <class Space, class Handle, class... Rest>
void gauss_seidel_symbolic(const Space& space, Handle* handle, typename Handle::nnz_lno_t num_rows,
                           typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::gauss_seidel_symbolic";
  detail::drop_in(call, space, handle, SparseMatrixFormat::CRS).symbolic(num_rows, num_cols, rest...);
}

template <class Handle, class... Rest>
void gauss_seidel_symbolic(Handle* handle, typename Handle::nnz_lno_t num_rows,
                           typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::gauss_seidel_symbolic";
  detail::drop_in(call, handle, SparseMatrixFormat::CRS).symbolic(num_rows, num_cols, rest...);
}

template <class Handle, class... Rest>
void block_gauss_seidel_symbolic(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                 typename Handle::nnz_lno_t num_cols, typename Handle::nnz_lno_t block_size,
                                 const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::block_gauss_seidel_symbolic";
  detail::block_drop_in(call, handle, block_size, SparseMatrixFormat::CRS)
      .symbolic(num_rows, num_cols, rest...);
}

template <class Space, SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void gauss_seidel_numeric(const Space& space, Handle* handle, typename Handle::nnz_lno_t num_rows,
                          typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::gauss_seidel_numeric";
  detail::drop_in(call, space, handle, format).numeric(num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void gauss_seidel_numeric(Handle* handle, typename Handle::nnz_lno_t num_rows,
                          typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::gauss_seidel_numeric";
  detail::drop_in(call, handle, format).numeric(num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::BSR, class Handle, class... Rest>
void block_gauss_seidel_numeric(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                typename Handle::nnz_lno_t num_cols, typename Handle::nnz_lno_t block_size,
                                const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::block_gauss_seidel_numeric";
  detail::block_drop_in(call, handle, block_size, format).numeric(num_rows, num_cols, rest...);
}

template <class Space, SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void symmetric_gauss_seidel_apply(const Space& space, Handle* handle, typename Handle::nnz_lno_t num_rows,
                                  typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::symmetric_gauss_seidel_apply";
  detail::drop_in(call, space, handle, format).apply(Direction::symmetric, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void symmetric_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                  typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::symmetric_gauss_seidel_apply";
  detail::drop_in(call, handle, format).apply(Direction::symmetric, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::BSR, class Handle, class... Rest>
void symmetric_block_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                        typename Handle::nnz_lno_t num_cols,
                                        typename Handle::nnz_lno_t block_size, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::symmetric_block_gauss_seidel_apply";
  detail::block_drop_in(call, handle, block_size, format)
      .apply(Direction::symmetric, num_rows, num_cols, rest...);
}

template <class Space, SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void forward_sweep_gauss_seidel_apply(const Space& space, Handle* handle, typename Handle::nnz_lno_t num_rows,
                                      typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::forward_sweep_gauss_seidel_apply";
  detail::drop_in(call, space, handle, format).apply(Direction::forward, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void forward_sweep_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                      typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::forward_sweep_gauss_seidel_apply";
  detail::drop_in(call, handle, format).apply(Direction::forward, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::BSR, class Handle, class... Rest>
void forward_sweep_block_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                            typename Handle::nnz_lno_t num_cols,
                                            typename Handle::nnz_lno_t block_size, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::forward_sweep_block_gauss_seidel_apply";
  detail::block_drop_in(call, handle, block_size, format)
      .apply(Direction::forward, num_rows, num_cols, rest...);
}

template <class Space, SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void backward_sweep_gauss_seidel_apply(const Space& space, Handle* handle,
                                       typename Handle::nnz_lno_t num_rows,
                                       typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::backward_sweep_gauss_seidel_apply";
  detail::drop_in(call, space, handle, format).apply(Direction::backward, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::CRS, class Handle, class... Rest>
void backward_sweep_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                       typename Handle::nnz_lno_t num_cols, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::backward_sweep_gauss_seidel_apply";
  detail::drop_in(call, handle, format).apply(Direction::backward, num_rows, num_cols, rest...);
}

template <SparseMatrixFormat format = SparseMatrixFormat::BSR, class Handle, class... Rest>
void backward_sweep_block_gauss_seidel_apply(Handle* handle, typename Handle::nnz_lno_t num_rows,
                                             typename Handle::nnz_lno_t num_cols,
                                             typename Handle::nnz_lno_t block_size, const Rest&... rest) {
  const char* const call = "seidel::kokkos_kernels::backward_sweep_block_gauss_seidel_apply";
  detail::block_drop_in(call, handle, block_size, format)
      .apply(Direction::backward, num_rows, num_cols, rest...);
}

}  // namespace seidel::kokkos_kernels
