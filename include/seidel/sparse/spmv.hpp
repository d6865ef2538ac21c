#pragma once

#include <seidel/reduce/shares.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/columns.hpp>

namespace seidel {
namespace detail {

template <class Matrix>
struct EntryTimesX {
  using Scalar = typename Matrix::scalar_type;
  decltype(Matrix::entries) entries;
  decltype(Matrix::values) values;
  Columns<const Scalar> x;
  KOKKOS_FUNCTION Scalar operator()(Index k) const { return values(k) * x(static_cast<Index>(entries(k))); }
};

template <class Scalar>
struct StoreRow {
  Columns<Scalar> y;
  KOKKOS_FUNCTION void operator()(Index row, const Scalar& product) const { y(row) = product; }
};

}  // namespace detail

/// y = A x, column by column, with the same bits for every run and thread count. Never reads y, and
/// does not wait. It checks sizes, but trusts the contents of A's row map and entries.
template <class Space, class Y, class Matrix, class X>
void spmv(const Space& space, const Y& y, const Matrix& matrix, const X& x) {
  const char* const call = "seidel::spmv";
  const auto A = detail::accept_matrix<Space>(call, matrix);
  using Csr = detail::csr_t<Matrix>;
  using Scalar = typename Csr::scalar_type;
  const auto output = detail::columns_of<Scalar, Space>(y);
  const auto input = detail::columns_of<const Scalar, Space>(x);
  detail::require_rows(call, "y", output, A.num_rows, "rows");
  detail::require_rows(call, "x", input, A.num_cols, "columns");
  detail::require_output_for(call, "y", output, "x", input);
  for (detail::Index j = 0; j < input.count; ++j) {
    detail::store_segments(space, call, A.row_map, detail::length(A.entries), detail::Sum<Scalar>{},
                           detail::EntryTimesX<Csr>{A.entries, A.values, input.batch(j, 1)},
                           detail::StoreRow<Scalar>{output.batch(j, 1)});
  }
}

}  // namespace seidel
