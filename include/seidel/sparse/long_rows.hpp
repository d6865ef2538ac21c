// Rows too long for one thread. Each of their triangles is cut into pieces; a team multiplies each
// piece by x and leaves the product in a slot behind x. In the slices, such a row then has one
// entry of value 1 for each of its pieces, so the ordinary row update joins them, in a fixed order.
#pragma once

#include <algorithm>
#include <seidel/reduce/crew.hpp>
#include <seidel/sparse/host_pattern.hpp>
#include <seidel/sparse/split_format.hpp>
#include <seidel/support/loops.hpp>
#include <vector>

namespace seidel::detail {

struct LongRow {
  Index position;
  Index diagonal_begin, diagonal_end;  // a range of the input's entries that holds all in its diagonal block
  Index pieces_begin[2], pieces_end[2];
};

template <class Scalar, class Ordinal, class Offset, class Memory>
struct LongRows {
  Index first_slot = 0;         // piece k's product goes to x(first_slot + k)
  Array<LongRow, Memory> rows;  // by position
  Array<Index, Memory> piece_begin;
  Array<Ordinal, Memory> columns;
  Array<Scalar, Memory> values;
  Array<Offset, Memory> sources;  // where each value lies in the input

  KOKKOS_FUNCTION const LongRow& at(Index position) const {
    return rows(first_where(0, length(rows), [&](Index i) { return rows(i).position >= position; }));
  }

  Index pieces() const { return length(piece_begin) - 1; }
  std::size_t bytes() const { return bytes_of(rows, piece_begin, columns, values, sources); }
};

/// The pieces on one side of the rows at positions [begin, end), which are consecutive.
inline Kokkos::pair<Index, Index> pieces_between(const std::vector<LongRow>& rows, Side side, Index begin,
                                                 Index end) {
  const auto before = [](const LongRow& row, Index position) { return row.position < position; };
  const auto first = std::lower_bound(rows.begin(), rows.end(), begin, before);
  const auto last = std::lower_bound(first, rows.end(), end, before);
  if (first == last) return {0, 0};
  return {first->pieces_begin[side], (last - 1)->pieces_end[side]};
}

template <class Space, class Long, class Values>
void fill_long_rows(const Space& space, const Long& long_rows, const Values& input, bool rounds) {
  using Scalar = typename Values::non_const_value_type;
  const auto values = long_rows.values;
  const auto sources = long_rows.sources;
  for_each(
      space, "seidel::LongRows::fill", length(values), KOKKOS_LAMBDA(Index k) {
        const Scalar value = input(sources(k));
        values(k) = rounds ? rounded_to_single(value) : value;
      });
}

template <class Space, class Term, class X>
struct SumPieces {
  using Value = decltype(std::declval<Term>()(0));
  static constexpr std::size_t scratch_size = fold_bytes<Space, Value>;

  Array<Index, typename X::memory_space> piece_begin;
  Term term;
  X x;
  Index first_piece;
  Index first_slot;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(const Crew& crew, Index rank) const {
    const Index piece = first_piece + rank;
    const Value sum = crew.fold(Sum<Value>{}, term, piece_begin(piece), piece_begin(piece + 1));
    if (crew.leads()) x(first_slot + piece) = sum;
  }
};

/// Leaves each piece's sum of term(k), over its entries k, in the piece's slot of x.
template <class Space, class Long, class Term, class X>
void sum_pieces(const Space& space, const std::string& label, const Long& long_rows,
                Kokkos::pair<Index, Index> pieces, const Term& term, const X& x) {
  if (pieces.first == pieces.second) return;
  launch_crews(space, label, pieces.second - pieces.first, 0,
               SumPieces<Space, Term, X>{long_rows.piece_begin, term, x, pieces.first, long_rows.first_slot});
}

template <class Long, class X>
struct LongEntryTimesX {
  decltype(Long::columns) columns;
  decltype(Long::values) values;
  X x;
  KOKKOS_FUNCTION typename X::value_type operator()(Index k) const { return values(k) * x(columns(k)); }
};

template <class Space, class Long, class X>
void multiply_pieces(const Space& space, const Long& long_rows, Kokkos::pair<Index, Index> pieces,
                     const X& x) {
  static const std::string label = "seidel::LongRows::multiply";
  sum_pieces(space, label, long_rows, pieces,
             LongEntryTimesX<Long, X>{long_rows.columns, long_rows.values, x}, x);
}

}  // namespace seidel::detail
