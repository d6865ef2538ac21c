#pragma once

#include <cstdint>
#include <seidel/sparse/csr.hpp>

namespace seidel {

/// A matrix of dense square blocks. The row map and entries count blocks, and the values hold one block
/// after another, each row by row. It shares its Views. Columns may be unsorted; duplicates add up.
template <class Scalar = double, class Ordinal = int, class Offset = int,
          class Memory = Kokkos::DefaultExecutionSpace::memory_space>
struct BsrMatrix {
  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using memory_space = Memory;

  std::int64_t num_block_rows = 0;
  std::int64_t num_block_cols = 0;
  std::int64_t block_size = 1;
  Kokkos::View<const Offset*, Memory> row_map;
  Kokkos::View<const Ordinal*, Memory> entries;
  Kokkos::View<const Scalar*, Memory> values;
};

/// Wraps three contiguous Views without copying them.
template <class RowMap, class Entries, class Values>
auto bsr(std::int64_t num_block_rows, std::int64_t num_block_cols, std::int64_t block_size,
         const RowMap& row_map, const Entries& entries, const Values& values) {
  using Scalar = typename Values::non_const_value_type;
  using Ordinal = typename Entries::non_const_value_type;
  using Offset = typename RowMap::non_const_value_type;
  using Memory = typename Values::memory_space;
  return BsrMatrix<Scalar, Ordinal, Offset, Memory>{
      num_block_rows,
      num_block_cols,
      block_size,
      detail::contiguous<Offset, Memory>("seidel::bsr", "row_map", row_map),
      detail::contiguous<Ordinal, Memory>("seidel::bsr", "entries", entries),
      detail::contiguous<Scalar, Memory>("seidel::bsr", "values", values)};
}

namespace detail {

/// A block's entries are counted in an int.
inline constexpr Index max_block_size = 32768;

inline void check_block_size(const char* call, Index block_size, Index rows) {
  if (block_size < 1 || block_size > max_block_size) {
    fail(call, "block_size is ", block_size, "; it must be from 1 to ", max_block_size);
  }
  if (rows % block_size != 0) {
    fail(call, "block_size is ", block_size, ", which does not divide the matrix's ", rows, " rows");
  }
}

template <class Scalar, class Ordinal, class Offset, class Memory>
BsrMatrix<Scalar, Ordinal, Offset, Memory> as_bsr(const BsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  return A;
}

/// Kokkos Kernels' BsrMatrix, known by its members.
template <class Matrix, class = BlockDimCall<Matrix>>
auto as_bsr(const Matrix& A) {
  return bsr(A.numRows(), A.numCols(), A.blockDim(), A.graph.row_map, A.graph.entries, A.values);
}

template <class Matrix>
using bsr_t = decltype(as_bsr(std::declval<const Matrix&>()));

template <class Matrix>
inline constexpr bool is_block_matrix = is_valid<bsr_t, Matrix>;

}  // namespace detail
}  // namespace seidel
