// Copying the caller's values into a layout's places, as often as they change.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>

namespace seidel::detail {

template <class Stored>
struct FillTriangles {
  using Scalar = typename Stored::scalar_type;
  using Triangle = typename Stored::Triangle;
  static constexpr int rows = Backend<typename Stored::execution_space>::rows_per_thread;

  InputReader<Stored> reader;
  Triangle triangle[2];

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index begin = thread * rows, end = smaller(begin + rows, reader.pattern.num_rows);
    if constexpr (rows > 1) {
      bool are_plain = end - begin == rows;
      for (Index p = begin; p < end; ++p) {
        reader.prefetch_after(p, reader.A.values.data());
        are_plain = are_plain && reader.has_sources(row_at(p));
      }
      if (are_plain) return fill_from_sources<rows>(begin);
    }
    for (Index p = begin; p < end; ++p) {
      if (reader.has_sources(row_at(p))) {
        fill_from_sources<1>(p);
      } else {
        fill_in_order(p, row_at(p));
      }
    }
  }

  KOKKOS_FUNCTION Index row_at(Index p) const { return static_cast<Index>(reader.pattern.order(p)); }

  /// For `count` rows of one slice.
  template <int count>
  KOKKOS_FUNCTION void fill_from_sources(Index p) const {
    const Scalar* input[count];
    for (int r = 0; r < count; ++r) input[r] = reader.A.values.data() + reader.begin(row_at(p + r));
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side)
      fill_side<count>(triangle[side], reader.pattern.triangle[side].sources.data(), p, input);
  }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void fill_side(const Triangle& to, const std::uint8_t* sources, Index p,
                                             const Scalar* const* input) const {
    constexpr int unroll = InputReader<Stored>::unroll, size = unroll * count;
    const Index end = to.row_end(p);
    for (Index k = to.row_begin(p); k < end; k += unroll * Triangle::height) {
      const auto at = [k](int j) { return k + Index{j / count} * Triangle::height + j % count; };
      const auto exists = [&](int j) { return j < count || at(j) < end; };
      int source[size];
      Scalar value[size];
      SEIDEL_UNROLL(size)
      for (int j = 0; j < size; ++j) source[j] = exists(j) ? sources[at(j)] : std::uint8_t{no_source};
      SEIDEL_UNROLL(size)
      for (int j = 0; j < size; ++j)
        value[j] = source[j] == no_source ? Scalar(0) : input[j % count][source[j]];
      SEIDEL_UNROLL(size)
      for (int j = 0; j < size; ++j) {
        if (exists(j)) to.set_value(at(j), value[j]);
      }
    }
  }

  KOKKOS_FUNCTION void fill_in_order(Index p, Index row) const {
    Index below = triangle[lower].row_begin(p);
    Index above = triangle[upper].row_begin(p);
    const auto append = [](const Triangle& to, Index& next, const Scalar& value) {
      to.set_value(next, value);
      next += Triangle::height;
    };
    reader.for_each_entry(p, [&](Side side, Index /*slot*/, Index k) {
      const Scalar value = k < 0 ? Scalar(1) : reader.A.values(reader.begin(row) + k);
      side == lower ? append(triangle[lower], below, value) : append(triangle[upper], above, value);
    });
    while (below < triangle[lower].row_end(p)) append(triangle[lower], below, Scalar(0));
    while (above < triangle[upper].row_end(p)) append(triangle[upper], above, Scalar(0));
  }
};

/// A thread takes one row of a node, and its neighbors the same row of the slice's other nodes.
template <class Stored>
struct FillNodes {
  using Scalar = typename Stored::scalar_type;
  static constexpr int height = Stored::Pattern::height;

  InputReader<Stored> reader;
  NodeTriangle<typename Stored::Triangle> triangle[2];

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const int size = triangle[lower].size;
    const auto i = static_cast<int>(thread / height % size);
    const Index node = thread / height / size * height + thread % height;
    if (node * size >= reader.pattern.num_rows) return;
    const Scalar* const input =
        reader.A.values.data() + reader.begin(static_cast<Index>(reader.pattern.order(node * size + i)));
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side) {
      const auto& slices = triangle[side].slices;
      const std::uint8_t* const sources = reader.pattern.triangle[side].sources.data();
      const int stride = triangle[side].row_stride(i);
      Index at = triangle[side].row_begin(node, i);
      for (Index k = slices.row_begin(node), end = slices.row_end(node); k < end; k += height) {
        const int source = sources[k];
        for (int j = 0; j < size; ++j, at += stride)
          slices.set_value(at, source == no_source ? Scalar(0) : input[source * size + j]);
      }
    }
  }
};

template <class Stored>
struct FillDiagonalBlocks {
  using Scalar = typename Stored::scalar_type;

  InputReader<Stored> reader;
  DiagonalBlocks<Scalar> blocks;
  bool rounds;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = static_cast<Index>(reader.pattern.order(p));
    const Index size = blocks.size;
    Scalar* const values = blocks.row(p);
    for (Index j = 0; j < size; ++j) values[j * size] = 0;
    const auto range = reader.around_diagonal(p);
    for (Index k = range.first, first = row - row % size; k < range.second; ++k) {
      const Index j = static_cast<Index>(reader.A.entries(k)) - first;
      if (j >= 0 && j < size)
        values[j * size] +=
            rounds && first + j != row ? rounded_to_single(reader.A.values(k)) : reader.A.values(k);
    }
  }
};

template <class Stored, class Scalar = typename Stored::scalar_type>
struct FillLongRows {
  const Scalar* input;
  const typename Stored::offset_type* sources;
  Scalar* values;
  bool rounds;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Scalar value = input[sources[k]];
    values[k] = rounds ? rounded_to_single(value) : value;
  }
};

/// Sets all but the diagonal. A must have the layout's pattern. Allocates nothing.
template <class Space, class Stored>
void fill_values(const Space& space, const Stored& matrix, const typename Stored::Csr& A) {
  const auto& values = matrix.values;
  const Index node_size = matrix.layout->format.node_size;
  if (node_size > 1) {
    constexpr int height = Stored::Pattern::height;
    for_each(
        space, "seidel::Values::fill", divide_up(A.num_rows / node_size, height) * height * node_size,
        FillNodes<Stored>{{*matrix.layout, A}, {matrix.node_triangle(lower), matrix.node_triangle(upper)}});
    if (matrix.inside_nodes().values == nullptr) return;
    return for_each(
        space, "seidel::DiagonalBlocks::fill", A.num_rows,
        FillDiagonalBlocks<Stored>{{*matrix.layout, A}, matrix.inside_nodes(), values.are_rounded});
  }
  for_each(space, "seidel::Values::fill", divide_up(A.num_rows, FillTriangles<Stored>::rows),
           FillTriangles<Stored>{{*matrix.layout, A}, {matrix.triangle(lower), matrix.triangle(upper)}});
  for_each(space, "seidel::LongRows::fill", length(values.long_rows),
           FillLongRows<Stored>{A.values.data(), matrix.layout->long_rows.sources.data(),
                                values.long_rows.data(), values.are_rounded});
}

}  // namespace seidel::detail
