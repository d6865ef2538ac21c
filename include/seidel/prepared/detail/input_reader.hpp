// Reading the caller's matrix as a layout sees it.
#pragma once

#include <seidel/prepared/detail/stored_matrix.hpp>

namespace seidel::detail {

template <class Stored>
struct InputReader {
  using Scalar = typename Stored::scalar_type;
  // A GPU thread loads whole sectors of its row at once, before its neighbors push them out of the cache.
  static constexpr int unroll = Backend<typename Stored::execution_space>::loads_in_flight;

  typename Stored::Pattern pattern;
  typename Stored::Csr A;

  KOKKOS_FUNCTION Index begin(Index row) const { return static_cast<Index>(A.row_map(row)); }
  KOKKOS_FUNCTION bool is_long(Index row) const {
    return begin(row + 1) - begin(row) > pattern.format.long_row_threshold;
  }

  /// Whether the slices hold the row itself, and a byte can say where each of its entries came from.
  KOKKOS_FUNCTION bool has_sources(Index row) const {
    return !is_long(row) && begin(row + 1) - begin(row) <= no_source;
  }

  /// A CPU does not foresee the jumps from row to row.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_after(Index p, const T* by_entry) const {
    if (Backend<typename Stored::execution_space>::coalesces || p + 32 >= pattern.num_rows) return;
    prefetch(&A.row_map(pattern.order(p + 32)), 0);
    const Index first = begin(static_cast<Index>(pattern.order(p + 16)));
    prefetch(by_entry + first, 0);
    prefetch(by_entry + first, 64 / sizeof(T));
  }

  /// Calls visit(side, slot, k) for each entry that the slices hold at position p. k counts from the
  /// beginning of the input's row, and is -1 for a long row's piece.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(Index p, const Visit& visit) const {
    const auto row = static_cast<Index>(pattern.order(p));
    prefetch_after(p, A.entries.data());
    if (is_long(row)) {
      if (pattern.format.is_whole()) return;
      const LongRow& long_row = pattern.long_rows.at(p);
      for (int side = lower; side <= upper; ++side) {
        for (Index piece = long_row.pieces_begin[side]; piece < long_row.pieces_end[side]; ++piece) {
          visit(pattern.format.is_one_sided ? upper : static_cast<Side>(side),
                pattern.long_rows.first_slot + piece, Index{-1});
        }
      }
      return;
    }
    const DiagonalBlock block = pattern.format.block_of(p);
    const Index first_upper = pattern.format.is_one_sided ? 0 : block.begin;
    // A visitor that stores bytes would have the compiler load these again for each entry.
    const auto *const entries = A.entries.data(), *const position = pattern.position.data();
    const Index positions = length(pattern.position);
    for (Index first = begin(row), end = begin(row + 1), k = first; k < end; k += unroll) {
      typename Stored::ordinal_type slots[unroll] = {};

      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (k + j < end) slots[j] = entries[k + j];
      }
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (static_cast<Index>(slots[j]) < positions) slots[j] = position[slots[j]];
      }
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        const auto slot = static_cast<Index>(slots[j]);
        if (k + j < end && (slot < block.begin || slot >= block.end))
          visit(slot < first_upper ? lower : upper, slot, k + j - first);
      }
    }
  }

  /// A range of the input's entries that holds all that the row at position p has in its diagonal block.
  KOKKOS_FUNCTION Kokkos::pair<Index, Index> around_diagonal(Index p) const {
    const auto row = static_cast<Index>(pattern.order(p));
    if (pattern.format.node_size > 1 && pattern.diagonal_sources(p) != no_source) {
      const Index first = begin(row) + pattern.diagonal_sources(p) - p % pattern.format.node_size;
      return {first, first + pattern.format.node_size};
    }
    if (!is_long(row)) return {begin(row), begin(row + 1)};
    const LongRow& long_row = pattern.long_rows.at(p);
    return {long_row.diagonal_begin, long_row.diagonal_end};
  }

  KOKKOS_FUNCTION Scalar diagonal(Index p) const {
    const auto row = static_cast<Index>(pattern.order(p));
    if (!Backend<typename Stored::execution_space>::coalesces && p + 64 < pattern.num_rows) {
      prefetch(&A.row_map(pattern.order(p + 64)), 0);
      prefetch(A.values.data() + begin(static_cast<Index>(pattern.order(p + 32))),
               pattern.diagonal_sources(p + 32));
    }
    if (pattern.diagonal_sources(p) != no_source) return A.values(begin(row) + pattern.diagonal_sources(p));
    const auto range = around_diagonal(p);
    Scalar sum = 0;
    for (Index k = range.first, end = range.second; k < end; k += unroll) {
      bool is_diagonal[unroll];
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j)
        is_diagonal[j] = k + j < end && static_cast<Index>(A.entries(k + j)) == row;
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (is_diagonal[j]) sum += A.values(k + j);
      }
    }
    return sum;
  }
};

}  // namespace seidel::detail
