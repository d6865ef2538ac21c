// A reordered matrix as its two strict triangles.
//
// Its columns are slots of a work vector: the rows by position, then the ghosts, then one slot that
// stays zero for padding to read, then the long rows' pieces.
#pragma once

#include <seidel/sparse/long_rows.hpp>
#include <seidel/sparse/slices.hpp>
#include <vector>

namespace seidel::detail {

template <class Scalar, class Ordinal, class Offset, class Device>
struct SplitMatrix {
  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using memory_space = typename Device::memory_space;
  static constexpr int height = slice_height<typename Device::execution_space>;
  using Triangle = Slices<Scalar, Ordinal, memory_space, height>;

  Index num_rows = 0;
  Index num_cols = 0;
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
template <class Split, class Matrix>
struct SplitReader {
  using Scalar = typename Split::scalar_type;
  Split split;
  Matrix A;

  KOKKOS_FUNCTION Index begin(Index row) const { return static_cast<Index>(A.row_map(row)); }
  KOKKOS_FUNCTION bool is_long(Index row) const {
    return begin(row + 1) - begin(row) > split.long_rows.threshold;
  }

  /// Calls visit(side, slot, value) for each entry that the slices hold at position p.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_entry(Index p, const Visit& visit) const {
    const auto row = static_cast<Index>(split.order(p));
    if (is_long(row)) {
      const LongRow& long_row = split.long_rows.at(p);
      for (int side = lower; side <= upper; ++side) {
        for (Index piece = long_row.pieces_begin[side]; piece < long_row.pieces_end[side]; ++piece) {
          visit(static_cast<Side>(side), split.long_rows.first_slot + piece, Scalar(1));
        }
      }
      return;
    }
    for (Index k = begin(row), end = begin(row + 1); k < end; ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      const Index slot = column < split.num_rows ? static_cast<Index>(split.position(column)) : column;
      if (slot != p) visit(slot < p ? lower : upper, slot, A.values(k));
    }
  }

  KOKKOS_FUNCTION Scalar diagonal(Index p) const {
    const auto row = static_cast<Index>(split.order(p));
    Index k = begin(row);
    Index end = begin(row + 1);
    if (is_long(row)) {
      k = split.long_rows.at(p).diagonal_begin;
      end = split.long_rows.at(p).diagonal_end;
    }
    Scalar sum = 0;
    for (; k < end; ++k) {
      if (static_cast<Index>(A.entries(k)) == row) sum += A.values(k);
    }
    return sum;
  }
};

template <class Reader, class Lengths>
struct CountTriangles {
  Reader reader;
  Lengths lower_lengths, upper_lengths;

  KOKKOS_FUNCTION void operator()(Index p) const {
    Index below = 0;
    Index above = 0;
    reader.for_each_entry(p, [&](Side side, Index /*slot*/, const typename Reader::Scalar& /*value*/) {
      ++(side == lower ? below : above);
    });
    lower_lengths(p) = below;
    upper_lengths(p) = above;
  }
};

template <class Split, class Matrix>
struct FillTriangles {
  using Scalar = typename Split::scalar_type;
  using Triangle = typename Split::Triangle;
  SplitReader<Split, Matrix> reader;

  KOKKOS_FUNCTION static void put(const Triangle& triangle, Index& k, Index slot, const Scalar& value) {
    triangle.columns(k) = static_cast<typename Split::ordinal_type>(slot);
    triangle.values(k) = value;
    k += Split::height;
  }

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Triangle& below = reader.split.triangle[lower];
    const Triangle& above = reader.split.triangle[upper];
    Index next_below = below.row_begin(p);
    Index next_above = above.row_begin(p);
    reader.for_each_entry(p, [&](Side side, Index slot, const Scalar& value) {
      if (side == lower) {
        put(below, next_below, slot, value);
      } else {
        put(above, next_above, slot, value);
      }
    });
    while (next_below < below.row_end(p)) put(below, next_below, reader.split.zero_slot(), Scalar(0));
    while (next_above < above.row_end(p)) put(above, next_above, reader.split.zero_slot(), Scalar(0));
  }
};

/// Lays out both triangles for a row order, and lists the long rows. fill_split_matrix comes next.
template <class Split, class Space, class Matrix, class Pattern>
Split allocate_split_matrix(const char* call, const Space& space, const Matrix& A, const Pattern& pattern,
                            const std::vector<typename Split::ordinal_type>& order, Index long_row_threshold,
                            std::vector<LongRow>& long_rows) {
  using Scalar = typename Split::scalar_type;
  using Ordinal = typename Split::ordinal_type;
  using Memory = typename Split::memory_space;
  std::vector<Ordinal> position(order.size());
  for (std::size_t p = 0; p < order.size(); ++p) position[order[p]] = static_cast<Ordinal>(p);

  Split split;
  split.num_rows = A.num_rows;
  split.num_cols = A.num_cols;
  split.order = to_device<Memory>(space, "seidel::SplitMatrix::order", order);
  split.position = to_device<Memory>(space, "seidel::SplitMatrix::position", position);
  const LongRowLayout<Ordinal, typename Split::offset_type> layout(pattern, order, position,
                                                                   long_row_threshold);
  split.long_rows =
      upload_long_rows<Scalar, Memory>(space, layout, long_row_threshold, split.zero_slot() + 1);
  long_rows = layout.rows;
  require_fit<Ordinal>(call, split.slots(), "columns and pieces of long rows", "Ordinal");

  using Lengths = Array<Index, Memory>;
  const CountTriangles<SplitReader<Split, Matrix>, Lengths> count{
      {split, A},
      allocate<Index, Memory>(space, "seidel::SplitMatrix::lower_lengths", A.num_rows),
      allocate<Index, Memory>(space, "seidel::SplitMatrix::upper_lengths", A.num_rows)};
  for_each(space, "seidel::SplitMatrix::count", A.num_rows, count);
  split.triangle[lower] = allocate_slices<Scalar, Ordinal, Memory>(space, count.lower_lengths);
  split.triangle[upper] = allocate_slices<Scalar, Ordinal, Memory>(space, count.upper_lengths);
  return split;
}

/// A must have the pattern that the split matrix was allocated for. Allocates nothing.
template <class Space, class Split, class Matrix>
void fill_split_matrix(const Space& space, const Split& split, const Matrix& A) {
  for_each(space, "seidel::SplitMatrix::fill", A.num_rows, FillTriangles<Split, Matrix>{{split, A}});
  fill_long_rows(space, split.long_rows, A.values);
}

}  // namespace seidel::detail
