#pragma once

#include <seidel/reduce/detail/partitions.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/detail/pack.hpp>
#include <seidel/support/detail/columns.hpp>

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

template <class Matrix, class Value>
struct EntryTimesBatch {
  EntryTimesX<Matrix> of;
  KOKKOS_FUNCTION Value operator()(Index k) const {
    return of.values(k) * Value::load(of.x, static_cast<Index>(of.entries(k)));
  }
};

template <class Value>
struct StoreBatchRow {
  Columns<typename Value::scalar_type> y;
  KOKKOS_FUNCTION void operator()(Index row, const Value& products) const { products.store(y, row); }
};

}  // namespace detail

/// y = A x, reading A once for every four columns, with the same bits for every run and thread count. Never
/// reads y, and does not wait. It checks sizes, but trusts the contents of A's row map and entries.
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
  const auto multiply = [&](const auto& sum, const auto& term, const auto& store) {
    detail::store_segments(space, call, A.row_map, detail::length(A.entries), sum, term, store);
  };
  detail::Index j = 0;
  if constexpr (detail::rank_of<X> == 2) {
    using Four = detail::Pack<Scalar, 4>;
    for (; j + 1 < input.count; j += 4) {
      multiply(detail::Sum<Four>{},
               detail::EntryTimesBatch<Csr, Four>{{A.entries, A.values, input.batch(j, 4)}},
               detail::StoreBatchRow<Four>{output.batch(j, 4)});
    }
  }
  if (j < input.count) {
    multiply(detail::Sum<Scalar>{}, detail::EntryTimesX<Csr>{A.entries, A.values, input.batch(j, 1)},
             detail::StoreRow<Scalar>{output.batch(j, 1)});
  }
}

}  // namespace seidel
