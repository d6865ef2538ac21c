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

  /// Calls visit(side, slot, value) for each entry that the slices hold at position p.
  template <bool reads_values, class Visit>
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
    const DiagonalBlock block = split.format.block_of(p);
    for (Index k = begin(row), end = begin(row + 1); k < end; k += depth) {
      typename Split::ordinal_type slots[depth] = {};
      Scalar values[depth] = {};
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (k + j < end) slots[j] = A.entries(k + j);
        if (k + j < end && reads_values) values[j] = A.values(k + j);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (static_cast<Index>(slots[j]) < split.num_rows) slots[j] = split.position(slots[j]);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        const auto slot = static_cast<Index>(slots[j]);
        if (k + j < end && (slot < block.begin || slot >= block.end))
          visit(slot < p ? lower : upper, slot, values[j]);
      }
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
    for (; k < end; k += depth) {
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

template <class Split>
struct CountTriangles {
  SplitReader<Split> reader;
  Array<Index, typename Split::memory_space> lower_lengths, upper_lengths;

  KOKKOS_FUNCTION void operator()(Index p) const {
    Index below = 0;
    Index above = 0;
    reader.template for_each_entry<false>(
        p, [&](Side side, Index /*slot*/, const typename Split::scalar_type& /*value*/) {
          ++(side == lower ? below : above);
        });
    lower_lengths(p) = below;
    upper_lengths(p) = above;
  }
};

template <class Split>
struct FillTriangles {
  using Scalar = typename Split::scalar_type;
  SplitReader<Split> reader;

  /// Appends to the part of a row that ends at `next`.
  template <Side side>
  KOKKOS_FUNCTION void put(Index p, Index& next, Index slot, const Scalar& value) const {
    const auto& triangle = reader.split.triangle[side];
    Index k = next;
    next += Split::height;
    // The order is only for speed, and not worth a quadratic cost.
    if (reader.split.format.nearest_last && triangle.width(p) <= 256) {
      for (const Index first = triangle.row_begin(p); k > first; k -= Split::height) {
        const auto before = static_cast<Index>(triangle.columns(k - Split::height));
        if (side == lower ? before <= slot : before >= slot) break;
        triangle.move(k, k - Split::height);
      }
    }
    triangle.set(k, slot, value);
  }

  template <Side side>
  KOKKOS_FUNCTION void pad(Index p, Index next) const {
    const auto& triangle = reader.split.triangle[side];
    for (; next < triangle.row_end(p); next += Split::height) {
      triangle.set(next, reader.split.zero_slot(), Scalar(0));
    }
  }

  KOKKOS_FUNCTION void operator()(Index p) const {
    Index next_below = reader.split.triangle[lower].row_begin(p);
    Index next_above = reader.split.triangle[upper].row_begin(p);
    reader.template for_each_entry<true>(p, [&](Side side, Index slot, const Scalar& value) {
      if (side == lower) {
        put<lower>(p, next_below, slot, value);
      } else {
        put<upper>(p, next_above, slot, value);
      }
    });
    pad<lower>(p, next_below);
    pad<upper>(p, next_above);
  }
};

/// Lays out both triangles for a row order, and lists the long rows. Reads no values: fill_split_matrix
/// comes next.
template <class Split>
Split allocate_split_matrix(const char* call, const typename Split::execution_space& space,
                            const typename Split::Csr& A,
                            const Array<typename Split::ordinal_type, typename Split::memory_space>& order,
                            const SplitFormat& format, std::vector<LongRow>& long_rows) {
  using Scalar = typename Split::scalar_type;
  using Ordinal = typename Split::ordinal_type;
  using Memory = typename Split::memory_space;
  const auto position = allocate<Ordinal, Memory>(space, "seidel::SplitMatrix::position", A.num_rows);
  for_each(
      space, "seidel::SplitMatrix::invert", A.num_rows,
      KOKKOS_LAMBDA(Index p) { position(order(p)) = static_cast<Ordinal>(p); });

  Split split;
  split.num_rows = A.num_rows;
  split.num_cols = A.num_cols;
  split.format = format;
  split.order = order;
  split.position = position;
  const LongRowLayout<Ordinal, typename Split::offset_type> layout(space, A, order, position, format);
  split.long_rows = upload_long_rows<Scalar, Memory>(space, layout, split.zero_slot() + 1);
  long_rows = layout.rows;
  require_fit<Ordinal>(call, split.slots(), "columns and pieces of long rows", "Ordinal");

  const CountTriangles<Split> count{
      {split, A},
      allocate<Index, Memory>(space, "seidel::SplitMatrix::lower_lengths", A.num_rows),
      allocate<Index, Memory>(space, "seidel::SplitMatrix::upper_lengths", A.num_rows)};
  for_each(space, "seidel::SplitMatrix::count", A.num_rows, count);
  split.triangle[lower] = allocate_slices<Scalar, Ordinal, Memory>(space, count.lower_lengths, format.rounds);
  split.triangle[upper] = allocate_slices<Scalar, Ordinal, Memory>(space, count.upper_lengths, format.rounds);
  return split;
}

/// A must have the pattern that the split matrix was allocated for. Allocates nothing.
template <class Space, class Split>
void fill_split_matrix(const Space& space, const Split& split, const typename Split::Csr& A) {
  for_each(space, "seidel::SplitMatrix::fill", A.num_rows, FillTriangles<Split>{{split, A}});
  fill_long_rows(space, split.long_rows, A.values, split.format.rounds);
}

}  // namespace seidel::detail
