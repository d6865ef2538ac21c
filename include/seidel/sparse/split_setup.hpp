// Building a split matrix: its pattern once, and its values as often as they change.
#pragma once

#include <seidel/sparse/split_matrix.hpp>

namespace seidel::detail {

template <class Split>
struct CountTriangles {
  SplitReader<Split> reader;
  Array<typename Split::offset_type, typename Split::memory_space> lower_lengths, upper_lengths;

  KOKKOS_FUNCTION void operator()(Index p) const {
    typename Split::offset_type below = 0, above = 0;
    reader.for_each_entry(p,
                          [&](Side side, Index /*slot*/, Index /*k*/) { ++(side == lower ? below : above); });
    lower_lengths(p) = below;
    upper_lengths(p) = above;
  }
};

/// Writes the columns and the sources.
template <class Split>
struct LayOutTriangles {
  using Triangle = typename Split::Triangle;
  SplitReader<Split> reader;

  /// Appends to the part of a row that ends at `next`.
  template <Side side>
  KOKKOS_FUNCTION void put(Index p, Index& next, Index slot, Index source, bool sorts) const {
    const Triangle& triangle = reader.split.triangle[side];
    Index k = next;
    next += Split::height;
    for (const Index first = sorts ? triangle.row_begin(p) : k; k > first; k -= Split::height) {
      const auto before = triangle.columns(k - Split::height);
      if (side == lower ? static_cast<Index>(before) <= slot : static_cast<Index>(before) >= slot) break;
      triangle.columns(k) = before;
      triangle.sources(k) = triangle.sources(k - Split::height);
    }
    triangle.columns(k) = static_cast<typename Split::ordinal_type>(slot);
    triangle.sources(k) = source < 0 ? Triangle::no_source : static_cast<std::uint8_t>(source);
  }

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Split& split = reader.split;
    const bool sorts = split.format.nearest_last && reader.has_sources(split.order(p));
    Index below = split.triangle[lower].row_begin(p);
    Index above = split.triangle[upper].row_begin(p);
    reader.for_each_entry(p, [&](Side side, Index slot, Index k) {
      side == lower ? put<lower>(p, below, slot, k, sorts) : put<upper>(p, above, slot, k, sorts);
    });
    while (below < split.triangle[lower].row_end(p)) put<lower>(p, below, split.zero_slot(), -1, false);
    while (above < split.triangle[upper].row_end(p)) put<upper>(p, above, split.zero_slot(), -1, false);
  }
};

template <class Split>
struct FillTriangles {
  using Scalar = typename Split::scalar_type;
  using Triangle = typename Split::Triangle;
  SplitReader<Split> reader;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = static_cast<Index>(reader.split.order(p));
    if (!reader.has_sources(row)) return fill_in_order(p, row);
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side)
      fill_from_sources(reader.split.triangle[side], p, reader.begin(row));
  }

  KOKKOS_FUNCTION void fill_from_sources(const Triangle& triangle, Index p, Index first) const {
    constexpr int depth = SplitReader<Split>::depth;
    constexpr Index height = Split::height;
    const Index end = triangle.row_end(p);
    for (Index k = triangle.row_begin(p); k < end; k += depth * height) {
      int source[depth];
      Scalar value[depth];
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j)
        source[j] =
            k + j * height < end ? triangle.sources(k + j * height) : std::uint8_t{Triangle::no_source};
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j)
        value[j] = source[j] == Triangle::no_source ? Scalar(0) : reader.A.values(first + source[j]);
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (k + j * height < end) triangle.set_value(k + j * height, value[j]);
      }
    }
  }

  KOKKOS_FUNCTION void fill_in_order(Index p, Index row) const {
    const Triangle* const triangle = reader.split.triangle;
    Index below = triangle[lower].row_begin(p);
    Index above = triangle[upper].row_begin(p);
    const auto append = [](const Triangle& to, Index& next, const Scalar& value) {
      to.set_value(next, value);
      next += Split::height;
    };
    reader.for_each_entry(p, [&](Side side, Index /*slot*/, Index k) {
      const Scalar value = k < 0 ? Scalar(1) : reader.A.values(reader.begin(row) + k);
      side == lower ? append(triangle[lower], below, value) : append(triangle[upper], above, value);
    });
    while (below < triangle[lower].row_end(p)) append(triangle[lower], below, Scalar(0));
    while (above < triangle[upper].row_end(p)) append(triangle[upper], above, Scalar(0));
  }
};

template <class Space, class Ordinal, class Memory>
Array<Ordinal, Memory> positions_in(const Space& space, const Array<Ordinal, Memory>& order) {
  auto position = allocate<Ordinal, Memory>(space, "seidel::SplitMatrix::position", length(order));
  for_each(
      space, "seidel::SplitMatrix::invert", length(order),
      KOKKOS_LAMBDA(Index p) { position(order(p)) = static_cast<Ordinal>(p); });
  return position;
}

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
  const auto position = positions_in(space, order);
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
      allocate<typename Split::offset_type, Memory>(space, "seidel::SplitMatrix::lower_lengths", A.num_rows),
      allocate<typename Split::offset_type, Memory>(space, "seidel::SplitMatrix::upper_lengths", A.num_rows)};
  for_each(space, "seidel::SplitMatrix::count", A.num_rows, count);
  split.triangle[lower] = allocate_slices<Scalar, Ordinal, Memory>(space, count.lower_lengths, format.rounds);
  split.triangle[upper] = allocate_slices<Scalar, Ordinal, Memory>(space, count.upper_lengths, format.rounds);
  for_each(space, "seidel::SplitMatrix::lay_out", A.num_rows, LayOutTriangles<Split>{{split, A}});
  return split;
}

/// A must have the pattern that the split matrix was allocated for. Allocates nothing.
template <class Space, class Split>
void fill_split_matrix(const Space& space, const Split& split, const typename Split::Csr& A) {
  for_each(space, "seidel::SplitMatrix::fill", A.num_rows, FillTriangles<Split>{{split, A}});
  fill_long_rows(space, split.long_rows, A.values, split.format.rounds);
}

}  // namespace seidel::detail
