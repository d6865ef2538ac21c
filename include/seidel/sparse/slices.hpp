// Sliced storage: rows in groups of one warp or SIMD register, each group stored column by column.
#pragma once

#include <seidel/support/arrays.hpp>
#include <seidel/support/intrinsics.hpp>
#include <seidel/support/loops.hpp>
#include <seidel/support/scalar.hpp>

namespace seidel::detail {

template <class Space>
inline constexpr int slice_height = is_host_space<Space> ? 4 : 32;

/// Consecutive entries of one row, in registers. Those past the row's end have the value 0.
template <class Scalar, class Ordinal, int depth>
struct Chunk {
  Ordinal column[depth] = {};
  Scalar value[depth] = {};
};

/// Every row of a slice is padded to the slice's longest.
template <class Scalar, class Ordinal, class Memory, int height>
struct Slices {
  using Single = single_t<Scalar>;

  Array<Index, Memory> slice_begin;  // 64 bits, since padding can pass 2^31 where the input does not
  Array<Ordinal, Memory> columns;
  Array<Scalar, Memory> values;
  Array<Single, Memory> singles;        // in place of `values`, if they are rounded
  Array<std::uint8_t, Memory> sources;  // where each value lies in its row of the input
  static constexpr std::uint8_t no_source = 255;

  /// A row's entries lie `height` apart, from row_begin up to row_end.
  KOKKOS_FUNCTION Index row_begin(Index row) const {
    return slice_begin(slice_of(row)) + (row & (height - 1));
  }
  KOKKOS_FUNCTION Index row_end(Index row) const { return slice_begin(slice_of(row) + 1); }
  KOKKOS_FUNCTION Ordinal width(Index row) const {
    return static_cast<Ordinal>(slice_of(row_end(row) - slice_begin(slice_of(row))));
  }

  /// Unsigned, the division is one shift.
  KOKKOS_FUNCTION static Index slice_of(Index row) {
    return static_cast<Index>(static_cast<std::uint64_t>(row) / height);
  }

  /// Calls `use` with a pointer to the values, in whichever precision they have.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_values(const Use& use) const {
    if constexpr (!std::is_same_v<Single, Scalar>) {
      if (singles.data() != nullptr) return use(singles.data());
    }
    use(values.data());
  }

  /// Adds to `sums` the products with x of `rows` rows of one slice, each in its stored order, or
  /// in the reverse if it `descends`. A CPU prefetches well only where slices and entries go the same way.
  template <int rows, int depth, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Index first_row, const X& x, typename X::value_type* sums,
                                            [[maybe_unused]] bool descends = false) const {
    if constexpr (depth > 0) {
      for (int r = 0; r < rows; ++r) multiply_deeply<depth>(first_row + r, x, sums[r]);
    } else if (std::is_same_v<Single, Scalar> || singles.data() == nullptr) {
      multiply_with<rows>(values.data(), first_row, x, sums, descends);
    } else {
      multiply_with<rows>(singles.data(), first_row, x, sums, descends);
    }
  }

  // Not a lambda for with_values: GCC leaves that out of line, and the sums in memory.
  template <int rows, class Stored, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_with(const Stored* value, Index first_row, const X& x,
                                                 typename X::value_type* sums, bool descends) const {
    const Ordinal count = width(first_row);
    const int stride = descends ? -height : height;
    const Index begin = row_begin(first_row) + (descends && count > 0 ? Index{height} * (count - 1) : 0);
    const Ordinal* column = columns.data() + begin;
    value += begin;
    SEIDEL_UNROLL(4)
    for (Ordinal j = 0; j < count; ++j, column += stride, value += stride) {
      prefetch(column, 64 * stride);
      prefetch(value, 64 * stride);
      for (int r = 0; r < rows; ++r) sums[r] += Scalar(load_once(value + r)) * x(load_once(column + r));
    }
  }

  /// `count` entries of a row, from the one at k.
  template <int depth>
  KOKKOS_FORCEINLINE_FUNCTION Chunk<Scalar, Ordinal, depth> chunk(Index k, int count) const {
    Chunk<Scalar, Ordinal, depth> loaded;
    with_values([&](const auto* all_values) {
      const Ordinal* const next_columns = columns.data() + k;
      const auto* const next_values = all_values + k;
      SEIDEL_UNROLL(depth)
      for (int j = 0, at = 0; j < depth; ++j, at += height) {
        if (j < count) {
          loaded.column[j] = next_columns[at];
          loaded.value[j] = Scalar(next_values[at]);
        }
      }
    });
    return loaded;
  }

  /// Issues the loads for `depth` entries before it uses any.
  template <int depth, class X>
  KOKKOS_FUNCTION void multiply_deeply(Index row, const X& x, typename X::value_type& sum) const {
    const Index end = row_end(row);
    for (Index k = row_begin(row); k < end; k += Index{depth} * height) {
      const int count = (static_cast<int>(smaller(end - k, Index{depth} * height)) + height - 1) / height;
      const auto entries = chunk<depth>(k, count);
      typename X::value_type operand[depth] = {};
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (j < count) operand[j] = x(entries.column[j]);
      }
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) sum += entries.value[j] * operand[j];
    }
  }

  KOKKOS_FUNCTION void set_value(Index k, const Scalar& value) const {
    with_values([&](auto* stored) { stored[k] = std::remove_pointer_t<decltype(stored)>(value); });
  }

  std::size_t bytes() const { return bytes_of(slice_begin, columns, values, singles, sources); }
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
auto allocate_slices(const Space& space, const Lengths& row_lengths, bool rounds) {
  constexpr int height = slice_height<Space>;
  Slices<Scalar, Ordinal, Memory, height> slices;
  slices.slice_begin = allocate<Index, Memory>(space, "seidel::Slices::slice_begin",
                                               divide_up(length(row_lengths), height) + 1);
  const Index size = scan_counts(space, "seidel::Slices::scan", slices.slice_begin,
                                 PaddedSliceSize<Lengths, height>{row_lengths});
  slices.columns = allocate<Ordinal, Memory>(space, "seidel::Slices::columns", size);
  slices.sources = allocate<std::uint8_t, Memory>(space, "seidel::Slices::sources", size);
  if (rounds && !std::is_same_v<single_t<Scalar>, Scalar>) {
    slices.singles = allocate<single_t<Scalar>, Memory>(space, "seidel::Slices::singles", size);
  } else {
    slices.values = allocate<Scalar, Memory>(space, "seidel::Slices::values", size);
  }
  return slices;
}

}  // namespace seidel::detail
