// A reordered matrix as its two strict triangles.
//
// Its columns are slots of a work vector: the rows by position, then the ghosts, then one slot that
// stays zero for padding to read, then the long rows' pieces.
#pragma once

#include <seidel/sparse/long_row_layout.hpp>
#include <seidel/sparse/slices.hpp>
#include <vector>

namespace seidel::detail {

template <class Scalar, class Ordinal, class Offset, class Device>
struct SplitMatrix {
  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;
  static constexpr int height = slice_height<execution_space>;
  using Triangle = Slices<Scalar, Ordinal, memory_space, height>;
  using Csr = CsrMatrix<Scalar, Ordinal, Offset, memory_space>;
  using Pattern = HostPattern<Ordinal, Offset>;

  Index num_rows = 0;
  Index num_cols = 0;
  SplitFormat format;
  Array<Ordinal, memory_space> order;     // the row at each position
  Array<Ordinal, memory_space> position;  // the position of each row
  Triangle triangle[2];                   // by Side
  LongRows<Scalar, Ordinal, Offset, memory_space> long_rows;

  KOKKOS_FUNCTION Index zero_slot() const { return num_cols; }
  Index slots() const { return long_rows.first_slot + long_rows.pieces(); }

  std::size_t bytes() const {
    return bytes_of(order, position) + triangle[lower].bytes() + triangle[upper].bytes() + long_rows.bytes();
  }
};

/// Reads the input matrix as the split matrix sees it.
template <class Split>
struct SplitReader {
  using Scalar = typename Split::scalar_type;
  // A GPU thread loads whole sectors of its row at once, before its neighbors push them out of the cache.
  static constexpr int depth = is_host_space<typename Split::execution_space> ? 1 : 8;

  Split split;
  typename Split::Csr A;

  KOKKOS_FUNCTION Index begin(Index row) const { return static_cast<Index>(A.row_map(row)); }
  KOKKOS_FUNCTION bool is_long(Index row) const {
    return begin(row + 1) - begin(row) > split.format.long_row_threshold;
  }

  /// Whether the slices hold the row itself, and a byte can say where each of its entries came from.
  KOKKOS_FUNCTION bool has_sources(Index row) const {
    return !is_long(row) && begin(row + 1) - begin(row) <= Split::Triangle::no_source;
  }

  /// Calls visit(side, slot, k) for each entry that the slices hold at position p. k counts from the
  /// beginning of the input's row, and is -1 for a long row's piece.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_entry(Index p, const Visit& visit) const {
    const auto row = static_cast<Index>(split.order(p));
    if (is_long(row)) {
      const LongRow& long_row = split.long_rows.at(p);
      for (int side = lower; side <= upper; ++side) {
        for (Index piece = long_row.pieces_begin[side]; piece < long_row.pieces_end[side]; ++piece) {
          visit(static_cast<Side>(side), split.long_rows.first_slot + piece, Index{-1});
        }
      }
      return;
    }
    const DiagonalBlock block = split.format.block_of(p);
    for (Index first = begin(row), end = begin(row + 1), k = first; k < end; k += depth) {
      typename Split::ordinal_type slots[depth] = {};

      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (k + j < end) slots[j] = A.entries(k + j);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (static_cast<Index>(slots[j]) < split.num_rows) slots[j] = split.position(slots[j]);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        const auto slot = static_cast<Index>(slots[j]);
        if (k + j < end && (slot < block.begin || slot >= block.end))
          visit(slot < p ? lower : upper, slot, k + j - first);
      }
    }
  }

  /// A range of the input's entries that holds all that the row at position p has in its diagonal block.
  KOKKOS_FUNCTION Kokkos::pair<Index, Index> around_diagonal(Index p) const {
    const auto row = static_cast<Index>(split.order(p));
    if (!is_long(row)) return {begin(row), begin(row + 1)};
    const LongRow& long_row = split.long_rows.at(p);
    return {long_row.diagonal_begin, long_row.diagonal_end};
  }

  KOKKOS_FUNCTION Scalar diagonal(Index p) const {
    const auto row = static_cast<Index>(split.order(p));
    const auto range = around_diagonal(p);
    Scalar sum = 0;
    for (Index k = range.first, end = range.second; k < end; k += depth) {
      bool is_diagonal[depth];
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j)
        is_diagonal[j] = k + j < end && static_cast<Index>(A.entries(k + j)) == row;
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (is_diagonal[j]) sum += A.values(k + j);
      }
    }
    return sum;
  }
};

}  // namespace seidel::detail
