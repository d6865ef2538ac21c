// Sliced storage: rows in groups of one subgroup or SIMD register, each group stored column by column.
#pragma once

#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// Where the entries of each row lie. Every row of a slice is padded to the slice's longest.
template <int slice_height>
struct SliceOffsets {
  static constexpr int height = slice_height;

  const Index* slice_begin = nullptr;  // 64 bits, since padding can pass 2^31 where the input does not

  /// A row's entries lie `height` apart, from row_begin up to row_end.
  KOKKOS_FORCEINLINE_FUNCTION Index row_begin(Index row) const {
    return slice_begin[slice_of(row)] + (row & (height - 1));
  }
  KOKKOS_FORCEINLINE_FUNCTION Index row_end(Index row) const { return slice_begin[slice_of(row) + 1]; }
  KOKKOS_FORCEINLINE_FUNCTION Index width(Index row) const {
    return slice_of(row_end(row) - slice_begin[slice_of(row)]);
  }

  /// Unsigned, the division is one shift.
  KOKKOS_FORCEINLINE_FUNCTION static Index slice_of(Index row) {
    return static_cast<Index>(static_cast<std::uint64_t>(row) / height);
  }
};

/// Marks padding, and the entries that stand for a long row's pieces.
inline constexpr std::uint8_t no_source = 255;

/// The pattern of a triangle.
template <class Ordinal, class Memory, int height>
struct Slices : SliceOffsets<height> {
  Array<Index, Memory> offsets;  // owns slice_begin
  Array<Ordinal, Memory> columns;
  Array<std::uint8_t, Memory> sources;  // where each value lies in its row of the input

  std::size_t bytes() const { return bytes_of(offsets, columns, sources); }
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
template <class Ordinal, class Memory, int height, class Space, class Lengths>
Slices<Ordinal, Memory, height> allocate_slices(const Space& space, const Lengths& row_lengths) {
  const auto offsets =
      allocate<Index, Memory>(space, "seidel::Slices::offsets", divide_up(length(row_lengths), height) + 1);
  const Index size =
      scan_counts(space, "seidel::Slices::scan", offsets, PaddedSliceSize<Lengths, height>{row_lengths});
  return {{offsets.data()},
          offsets,
          allocate<Ordinal, Memory>(space, "seidel::Slices::columns", size),
          allocate<std::uint8_t, Memory>(space, "seidel::Slices::sources", size)};
}

}  // namespace seidel::detail
