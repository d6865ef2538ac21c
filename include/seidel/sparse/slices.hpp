// Sliced storage: rows in groups of one warp or SIMD register, each group stored column by column.
#pragma once

#include <seidel/support/arrays.hpp>
#include <seidel/support/loops.hpp>

namespace seidel::detail {

template <class Space>
inline constexpr int slice_height = is_host_space<Space> ? 4 : 32;

/// Every row of a slice is padded to the slice's longest.
template <class Scalar, class Ordinal, class Memory, int height>
struct Slices {
  Array<Index, Memory> slice_begin;  // 64 bits, since padding can pass 2^31 where the input does not
  Array<Ordinal, Memory> columns;
  Array<Scalar, Memory> values;

  /// A row's entries lie `height` apart, from row_begin up to row_end.
  KOKKOS_FUNCTION Index row_begin(Index row) const { return slice_begin(row / height) + row % height; }
  KOKKOS_FUNCTION Index row_end(Index row) const { return slice_begin(row / height + 1); }

  /// Adds to `sums` the products with x of `rows` rows of one slice, each in its stored order.
  template <int rows, int depth, class X>
  KOKKOS_FUNCTION void multiply(Index first_row, const X& x, typename X::value_type* sums) const {
    if constexpr (depth > 0) {
      for (int r = 0; r < rows; ++r) multiply_deeply<depth>(first_row + r, x, sums[r]);
    } else {
      const Index begin = row_begin(first_row);
      const auto width = static_cast<Ordinal>(divide_up(row_end(first_row) - begin, height));
      const Ordinal* column = columns.data() + begin;
      const Scalar* value = values.data() + begin;
      SEIDEL_UNROLL(4)
      for (Ordinal j = 0; j < width; ++j, column += height, value += height) {
        for (int r = 0; r < rows; ++r) sums[r] += value[r] * x(column[r]);
      }
    }
  }

  /// Issues the loads for `depth` entries before it uses any.
  template <int depth, class X>
  KOKKOS_FUNCTION void multiply_deeply(Index row, const X& x, typename X::value_type& sum) const {
    const Index end = row_end(row);
    for (Index k = row_begin(row); k < end; k += Index{depth} * height) {
      const auto span = static_cast<int>(smaller(end - k, Index{depth} * height));
      const Ordinal* const next_columns = &columns(k);
      const Scalar* const next_values = &values(k);
      Ordinal column[depth] = {};
      Scalar value[depth] = {};
      typename X::value_type operand[depth] = {};
      SEIDEL_UNROLL(depth)
      for (int j = 0, at = 0; j < depth; ++j, at += height) {
        if (at < span) {
          column[j] = next_columns[at];
          value[j] = next_values[at];
        }
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (j * height < span) operand[j] = x(column[j]);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) sum += value[j] * operand[j];
    }
  }

  std::size_t bytes() const { return bytes_of(slice_begin, columns, values); }
};

template <class Lengths, int height>
struct PaddedSliceSize {
  Lengths row_lengths;

  KOKKOS_FUNCTION Index operator()(Index slice) const {
    Index longest = 0;
    const Index end = smaller(length(row_lengths), (slice + 1) * height);
    for (Index row = slice * height; row < end; ++row) longest = larger<Index>(longest, row_lengths(row));
    return longest * height;
  }
};

/// Room for rows of the given lengths. The entries are not initialized.
template <class Scalar, class Ordinal, class Memory, class Space, class Lengths>
auto allocate_slices(const Space& space, const Lengths& row_lengths) {
  constexpr int height = slice_height<Space>;
  Slices<Scalar, Ordinal, Memory, height> slices;
  slices.slice_begin = allocate<Index, Memory>(space, "seidel::Slices::slice_begin",
                                               divide_up(length(row_lengths), height) + 1);
  const Index size = scan_counts(space, "seidel::Slices::scan", slices.slice_begin,
                                 PaddedSliceSize<Lengths, height>{row_lengths});
  slices.columns = allocate<Ordinal, Memory>(space, "seidel::Slices::columns", size);
  slices.values = allocate<Scalar, Memory>(space, "seidel::Slices::values", size);
  return slices;
}

}  // namespace seidel::detail
