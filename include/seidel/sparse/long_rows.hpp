// Rows too long for one thread. Each of their triangles is cut into pieces; a team multiplies each
// piece by x and leaves the product in a slot behind x. In the slices, such a row then has one
// entry of value 1 for each of its pieces, so the ordinary row update joins them, in a fixed order.
#pragma once

#include <algorithm>
#include <cmath>
#include <seidel/reduce/crew.hpp>
#include <seidel/sparse/host_pattern.hpp>
#include <seidel/sparse/split_format.hpp>
#include <seidel/support/loops.hpp>
#include <vector>

namespace seidel::detail {

/// Balances the two sequential chains: a lane's share of one piece, and the row's sum over pieces.
inline Index piece_size_for(Index entries) {
  return larger<Index>(1024,
                       ceil_power_of_two(static_cast<Index>(16 * std::sqrt(static_cast<double>(entries)))));
}

struct LongRow {
  Index position;
  Index diagonal_begin, diagonal_end;  // a range of the input's entries that holds all on the diagonal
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

/// The long rows' pattern, worked out on the host.
template <class Ordinal, class Offset>
struct LongRowLayout {
  std::vector<LongRow> rows;
  std::vector<Index> piece_begin;
  std::vector<Ordinal> columns;
  std::vector<Offset> sources;

  template <class Pattern>
  LongRowLayout(const Pattern& A, const std::vector<Ordinal>& order, const std::vector<Ordinal>& position,
                const SplitFormat& format) {
    for (Index p = 0; p < A.num_rows; ++p) {
      const auto row = static_cast<Index>(order[p]);
      if (A.end(row) - A.begin(row) > format.long_row_threshold) rows.push_back(locate_diagonal(A, row, p));
    }
    for (const Side side : {lower, upper}) {
      for (LongRow& long_row : rows) {
        add_triangle(A, order[long_row.position], position, format.block_of(long_row.position), side,
                     long_row);
      }
    }
    piece_begin.push_back(static_cast<Index>(columns.size()));
  }

 private:
  template <class Pattern>
  static LongRow locate_diagonal(const Pattern& A, Index row, Index position) {
    LongRow long_row{position, A.end(row), A.begin(row), {}, {}};
    for (Index k = A.begin(row); k < A.end(row); ++k) {
      if (A.column(k) != row) continue;
      long_row.diagonal_begin = smaller(long_row.diagonal_begin, k);
      long_row.diagonal_end = k + 1;
    }
    return long_row;
  }

  template <class Pattern>
  void add_triangle(const Pattern& A, Index row, const std::vector<Ordinal>& position, DiagonalBlock block,
                    Side side, LongRow& long_row) {
    const auto begin = static_cast<Index>(columns.size());
    for (Index k = A.begin(row); k < A.end(row); ++k) {
      const Index column = A.column(k);
      const Index slot = column < A.num_rows ? static_cast<Index>(position[column]) : column;
      if (side == lower ? slot < block.begin : slot >= block.end) {
        columns.push_back(static_cast<Ordinal>(slot));
        sources.push_back(static_cast<Offset>(k));
      }
    }
    const auto end = static_cast<Index>(columns.size());
    long_row.pieces_begin[side] = static_cast<Index>(piece_begin.size());
    for (Index k = begin; k < end; k += piece_size_for(end - begin)) piece_begin.push_back(k);
    long_row.pieces_end[side] = static_cast<Index>(piece_begin.size());
  }
};

template <class Scalar, class Memory, class Space, class Ordinal, class Offset>
auto upload_long_rows(const Space& space, const LongRowLayout<Ordinal, Offset>& layout, Index first_slot) {
  return LongRows<Scalar, Ordinal, Offset, Memory>{
      first_slot,
      to_device<Memory>(space, "seidel::LongRows::rows", layout.rows),
      to_device<Memory>(space, "seidel::LongRows::piece_begin", layout.piece_begin),
      to_device<Memory>(space, "seidel::LongRows::columns", layout.columns),
      allocate<Scalar, Memory>(space, "seidel::LongRows::values", static_cast<Index>(layout.columns.size())),
      to_device<Memory>(space, "seidel::LongRows::sources", layout.sources)};
}

template <class Space, class Long, class Values>
void fill_long_rows(const Space& space, const Long& long_rows, const Values& input, bool rounds) {
  using Scalar = typename Values::non_const_value_type;
  const auto values = long_rows.values;
  const auto sources = long_rows.sources;
  for_each(
      space, "seidel::LongRows::fill", length(values), KOKKOS_LAMBDA(Index k) {
        const Scalar value = input(sources(k));
        values(k) = rounds ? Scalar(single_t<Scalar>(value)) : value;
      });
}

template <class Space, class Long, class X>
struct MultiplyPieces {
  using Value = typename X::value_type;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Value>;

  decltype(Long::piece_begin) piece_begin;
  decltype(Long::columns) columns;
  decltype(Long::values) values;
  X x;
  Index first_piece;
  Index first_slot;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(const Crew& crew, Index rank) const {
    const Index piece = first_piece + rank;
    const auto term = [&](Index k) { return values(k) * x(columns(k)); };
    const Value product = crew.fold(Sum<Value>{}, term, piece_begin(piece), piece_begin(piece + 1));
    if (crew.leads()) x(first_slot + piece) = product;
  }
};

template <class Space, class Long, class X>
void multiply_pieces(const Space& space, const Long& long_rows, Kokkos::pair<Index, Index> pieces,
                     const X& x) {
  static const std::string label = "seidel::LongRows::multiply";
  if (pieces.first == pieces.second) return;
  launch_crews(space, label, pieces.second - pieces.first, 0,
               MultiplyPieces<Space, Long, X>{long_rows.piece_begin, long_rows.columns, long_rows.values, x,
                                              pieces.first, long_rows.first_slot});
}

}  // namespace seidel::detail
