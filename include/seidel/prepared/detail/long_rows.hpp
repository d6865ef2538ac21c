// Rows too long for one thread. Each of their triangles is cut into pieces; a team multiplies each
// piece by x and leaves the product in a slot behind x. In the slices, such a row then has one
// entry of value 1 for each of its pieces, so the ordinary row operation joins them, in a fixed order.
// Tiles and bundles multiply such rows themselves, with no launch before them.
#pragma once

#include <algorithm>
#include <seidel/prepared/detail/format.hpp>
#include <seidel/reduce/detail/team_job.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>
#include <vector>

namespace seidel::detail {

struct LongRow {
  Index position;
  Index diagonal_begin, diagonal_end;  // a range of the input's entries that holds all in its diagonal block
  Index pieces_begin[2], pieces_end[2];    // by Side
  Index entries_begin[2], entries_end[2];  // those of its pieces
};

template <class Ordinal, class Offset, class Memory>
struct LongRows {
  Index first_slot = 0;         // piece k's product goes to x(first_slot + k)
  Array<LongRow, Memory> rows;  // by position
  Array<Index, Memory> piece_begin;
  Array<Ordinal, Memory> columns;
  Array<Offset, Memory> sources;  // where each value lies in the input

  KOKKOS_FUNCTION const LongRow& at(Index position) const {
    return rows(first_where(0, length(rows), [&](Index i) { return rows(i).position >= position; }));
  }

  Index pieces() const { return length(piece_begin) - 1; }
  std::size_t bytes() const { return bytes_of(rows, piece_begin, columns, sources); }
};

/// The indices of the long rows at positions [begin, end).
inline Kokkos::pair<Index, Index> long_rows_between(const std::vector<LongRow>& rows, Index begin,
                                                    Index end) {
  const auto before = [](const LongRow& row, Index position) { return row.position < position; };
  const auto first = std::lower_bound(rows.begin(), rows.end(), begin, before);
  return {first - rows.begin(), std::lower_bound(first, rows.end(), end, before) - rows.begin()};
}

/// For the kernels that multiply long rows themselves. It owns nothing.
template <class Scalar, class Ordinal>
struct LongRowEntries {
  const LongRow* rows;
  const Ordinal* columns;
  const Scalar* values;

  /// The row at position p, if it is among the long rows [first, last).
  KOKKOS_FUNCTION const LongRow* find(Index p, Index first, Index last) const {
    const Index i = first_where(first, last, [&](Index k) { return rows[k].position >= p; });
    return i < last && rows[i].position == p ? rows + i : nullptr;
  }
};

/// The pieces on one side of the rows at positions [begin, end), which are consecutive.
inline Kokkos::pair<Index, Index> pieces_between(const std::vector<LongRow>& rows, Side side, Index begin,
                                                 Index end) {
  const auto among = long_rows_between(rows, begin, end);
  if (among.first == among.second) return {0, 0};
  return {rows[among.first].pieces_begin[side], rows[among.second - 1].pieces_end[side]};
}

template <class Space, class Term, class X>
struct SumPieces {
  using Value = decltype(std::declval<Term>()(0));
  static constexpr std::size_t scratch_size = fold_bytes<Space, Value>;

  const Index* piece_begin;
  Term term;
  X x;
  Index first_piece;
  Index first_slot;

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index rank) const {
    const Index piece = first_piece + rank;
    const Value sum = threads.fold(Sum<Value>{}, term, piece_begin[piece], piece_begin[piece + 1]);
    if (threads.leads()) x(first_slot + piece) = sum;
  }
};

/// Leaves each piece's sum of term(k), over its entries k, in the piece's slot of x.
template <class Space, class Long, class Term, class X>
void sum_pieces(const Space& space, const std::string& label, const Long& long_rows,
                Kokkos::pair<Index, Index> pieces, const Term& term, const X& x) {
  if (pieces.first == pieces.second) return;
  launch_job(
      space, label, pieces.second - pieces.first, 0,
      SumPieces<Space, Term, X>{long_rows.piece_begin.data(), term, x, pieces.first, long_rows.first_slot});
}

template <class Scalar, class Ordinal, class X>
struct LongEntryTimesX {
  const Ordinal* columns;
  const Scalar* values;
  X x;
  KOKKOS_FUNCTION typename X::value_type operator()(Index k) const { return values[k] * x(columns[k]); }
};

}  // namespace seidel::detail
