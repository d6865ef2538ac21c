// Products with the caller's own arrays.
#pragma once

#include <seidel/reduce/detail/partitions.hpp>
#include <seidel/sparse/bsr.hpp>
#include <seidel/sparse/detail/product_arguments.hpp>

namespace seidel::detail {

template <class Matrix, class Value = typename Matrix::scalar_type>
struct EntryTimesX {
  const typename Matrix::ordinal_type* entries;
  const typename Matrix::scalar_type* values;
  ReadX<typename Matrix::scalar_type> x;

  KOKKOS_FUNCTION Value operator()(Index k) const {
    return values[k] * x.template at<Value>(static_cast<Index>(entries[k]));
  }
};

template <class Matrix, class Value>
inline constexpr bool may_regroup<EntryTimesX<Matrix, Value>> = true;

/// Reads A once for every four columns. Vectors of rank 1 need no kernel for that.
template <int rank, class Space, class Scalar, class Ordinal, class Offset, class Memory>
void multiply_plain(const Space& space, const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A,
                    const ProductArguments<Scalar>& given) {
  const auto multiply = [&](auto zero, const ProductArguments<Scalar>& part) {
    using Value = decltype(zero);
    using Term = EntryTimesX<CsrMatrix<Scalar, Ordinal, Offset, Memory>, Value>;
    store_segments(space, spmv_call, A.row_map, length(A.entries), Sum<Value>{},
                   Term{A.entries.data(), A.values.data(), part.input}, part.output);
  };
  Index j = 0;
  if constexpr (rank == 2) {
    for (; j + 1 < given.count(); j += 4) multiply(Pack<Scalar, 4>{}, given.batch(j, 4));
  }
  if (j < given.count()) multiply(Scalar{}, given.batch(j, 1));
}

/// Up to four rows of each block, from `first` on.
template <class Bsr>
struct BlockTimesX {
  using Scalar = typename Bsr::scalar_type;
  using Rows = Pack<Scalar, 4>;

  const typename Bsr::ordinal_type* entries;
  const Scalar* values;
  ReadX<Scalar> x;
  Index size, first;

  KOKKOS_FUNCTION Rows operator()(Index k) const {
    const Scalar* const rows = values + (k * size + first) * size;
    Rows sums{};
    for (Index j = 0; j < size; ++j) {
      const auto factor = x.template at<Scalar>(static_cast<Index>(entries[k]) * size + j);
      for (int i = 0; i < 4; ++i)
        sums.column[i] += first + i < size ? rows[i * size + j] * factor : Scalar(0);
    }
    return sums;
  }
};

template <class Bsr>
inline constexpr bool is_cheap<BlockTimesX<Bsr>> = false;

template <class Scalar>
struct UpdateBlockRows {
  UpdateY<Scalar> update;
  Index size, first;

  KOKKOS_FUNCTION void operator()(Index block_row, const Pack<Scalar, 4>& products) const {
    for (int i = 0; i < 4; ++i) {
      if (first + i < size) update(block_row * size + first + i, products.column[i]);
    }
  }
};

template <int rank, class Space, class Scalar, class Ordinal, class Offset, class Memory>
void multiply_plain(const Space& space, const BsrMatrix<Scalar, Ordinal, Offset, Memory>& A,
                    const ProductArguments<Scalar>& given) {
  using Term = BlockTimesX<BsrMatrix<Scalar, Ordinal, Offset, Memory>>;
  for (Index j = 0; j < given.count(); ++j) {
    const auto part = given.batch(j, 1);
    for (Index first = 0; first < A.block_size; first += 4) {
      store_segments(space, spmv_call, A.row_map, length(A.entries), Sum<typename Term::Rows>{},
                     Term{A.entries.data(), A.values.data(), part.input, A.block_size, first},
                     UpdateBlockRows<Scalar>{part.output, A.block_size, first});
    }
  }
}

}  // namespace seidel::detail
