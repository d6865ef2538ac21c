// A layout for rows that do not wait for each other, and so can lie in the order that needs the least
// padding.
#pragma once

#include <seidel/prepared/detail/lay_out.hpp>
#include <seidel/sparse/detail/entries.hpp>

namespace seidel::detail {

/// A long row has few entries in the slices, or none.
template <class Offset>
struct SlicedLength {
  RowLength<Offset> length_of;
  Index rows, threshold;

  KOKKOS_FUNCTION Index operator()(Index row) const {
    return length_of(row) > threshold ? 0 : length_of(row);
  }
};

template <class Offset, int height>
struct PaddingOfSlice {
  SlicedLength<Offset> length_of;

  KOKKOS_FUNCTION Index operator()(Index slice) const {
    Index longest = 0, total = 0;
    for (Index row = slice * height; row < smaller(length_of.rows, (slice + 1) * height); ++row) {
      longest = larger(longest, length_of(row));
      total += length_of(row);
    }
    return longest * height - total;
  }
};

/// Sorts by length within windows, which are small so that neighbors still read the same part of x.
template <class Ordinal, class Offset, int window>
struct PlaceByLength {
  SlicedLength<Offset> length_of;
  Ordinal* order;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index first = row - row % window, mine = length_of(row);
    Index p = first;
    for (Index other = first; other < smaller(length_of.rows, first + window); ++other)
      p += length_of(other) + (other < row ? 1 : 0) > mine ? 1 : 0;
    order[p] = static_cast<Ordinal>(row);
  }
};

template <class Stored, class Space>
typename Stored::Layout lay_out_by_length(const char* call, const Space& space, const typename Stored::Csr& A,
                                          const StorageFormat& format) {
  using Ordinal = typename Stored::ordinal_type;
  using Offset = typename Stored::offset_type;
  constexpr int height = Stored::Pattern::height;
  static const std::string label = "seidel::Layout::sort_by_length";
  const SlicedLength<Offset> length_of{{A.row_map.data()}, A.num_rows, format.long_row_threshold};
  const auto padding = static_cast<Index>(
      sum_integers(space, label, divide_up(A.num_rows, height), PaddingOfSlice<Offset, height>{length_of}));
  // A row's number is as large as a third of an entry.
  const bool sorts = padding > A.num_rows / 2 + length(A.entries) / 32;
  const auto order = identity_order<Ordinal, typename Stored::memory_space>(space, A.num_rows);
  if (sorts)
    for_each(space, label, A.num_rows, PlaceByLength<Ordinal, Offset, 8 * height>{length_of, order.data()});
  auto layout = lay_out<Stored>(call, space, A, order, format);
  layout.keeps_numbering = !sorts;
  if (sorts && !format.is_whole())
    layout.sweep_order = identity_order<Ordinal, typename Stored::memory_space>(space, A.num_rows);
  fence(space, label.c_str());
  if (format.is_whole()) layout.diagonal_sources = {};
  return layout;
}

}  // namespace seidel::detail
