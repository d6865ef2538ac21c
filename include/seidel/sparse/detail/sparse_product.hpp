// The product of two sparse matrices, with the same bits on every run.
#pragma once

#include <seidel/sparse/detail/product_by_entries.hpp>
#include <seidel/sparse/detail/product_by_rows.hpp>

namespace seidel::detail {

/// A B for valid patterns, with an entry wherever a term falls. It waits.
template <class Space, class Csr>
NodeMatrix<Csr> sparse_product(const char* call, const Space& space, const NodeMatrix<Csr>& A,
                               const NodeMatrix<Csr>& B, ProductRows order = ProductRows::sorted) {
  if constexpr (Backend<Space>::coalesces) {
    // Each value of a row reads that whole row of A, so a hub's cost would grow with the square of its
    // length.
    constexpr Index longest_searched_row = 8192;
    if (longest_row(space, A.blocks.row_map) <= longest_searched_row)
      return product_by_entries(call, space, A, B);
  }
  return product_by_rows(call, space, A, B, order);
}

template <class Space, class Csr>
NodeMatrix<Csr> galerkin_product(const char* call, const Space& space, const NodeMatrix<Csr>& R,
                                 const NodeMatrix<Csr>& A, const NodeMatrix<Csr>& P) {
  return sparse_product(call, space, R, sparse_product(call, space, A, P, ProductRows::in_any_order));
}

}  // namespace seidel::detail
