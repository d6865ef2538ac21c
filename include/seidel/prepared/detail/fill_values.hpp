// Copying the caller's values into a layout's places, as often as they change.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>

namespace seidel::detail {

template <class Stored>
struct FillTriangles {
  using Scalar = typename Stored::scalar_type;
  using Triangle = typename Stored::Triangle;
  InputReader<Stored> reader;
  Triangle triangle[2];

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = static_cast<Index>(reader.pattern.order(p));
    reader.prefetch_after(p, reader.A.values.data());
    if (!reader.has_sources(row)) return fill_in_order(p, row);
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side)
      fill_from_sources(triangle[side], reader.pattern.triangle[side].sources.data(), p, reader.begin(row));
  }

  KOKKOS_FUNCTION void fill_from_sources(const Triangle& to, const std::uint8_t* sources, Index p,
                                         Index first) const {
    constexpr int unroll = InputReader<Stored>::unroll;
    constexpr Index height = Triangle::height;
    const Index end = to.row_end(p);
    for (Index k = to.row_begin(p); k < end; k += unroll * height) {
      int source[unroll];
      Scalar value[unroll];
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j)
        source[j] = k + j * height < end ? sources[k + j * height] : std::uint8_t{no_source};
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j)
        value[j] = source[j] == no_source ? Scalar(0) : reader.A.values(first + source[j]);
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (k + j * height < end) to.set_value(k + j * height, value[j]);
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
  for_each(space, "seidel::Values::fill", A.num_rows,
           FillTriangles<Stored>{{*matrix.layout, A}, {matrix.triangle(lower), matrix.triangle(upper)}});
  const auto& values = matrix.values;
  for_each(space, "seidel::LongRows::fill", length(values.long_rows),
           FillLongRows<Stored>{A.values.data(), matrix.layout->long_rows.sources.data(),
                                values.long_rows.data(), values.are_rounded});
}

}  // namespace seidel::detail
