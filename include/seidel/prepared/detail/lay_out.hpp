// Building a layout. Nothing here reads a value.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>
#include <seidel/prepared/detail/long_row_layout.hpp>

namespace seidel::detail {

template <class Stored>
struct CountTriangles {
  InputReader<Stored> reader;
  Array<typename Stored::offset_type, typename Stored::memory_space> lower_lengths, upper_lengths;

  KOKKOS_FUNCTION void operator()(Index p) const {
    Index seen = 0, below = 0, sum_of_places = 0;
    reader.for_each_entry(p, [&](Side side, Index /*slot*/, Index k) {
      ++seen;
      below += side == lower ? 1 : 0;
      sum_of_places += k;
    });
    lower_lengths(p) = static_cast<typename Stored::offset_type>(below);
    upper_lengths(p) = static_cast<typename Stored::offset_type>(seen - below);

    // If the triangles lack just one entry, that is the diagonal, and its place is what their sum lacks.
    const auto row = static_cast<Index>(reader.pattern.order(p));
    const bool is_single = reader.pattern.format.block_size == 1 && reader.has_sources(row) &&
                           seen + 1 == reader.begin(row + 1) - reader.begin(row);
    reader.pattern.diagonal_sources(p) =
        is_single ? static_cast<std::uint8_t>(seen * (seen + 1) / 2 - sum_of_places)
                  : std::uint8_t{no_source};
  }
};

/// Writes the columns and the sources. Near entries fill a row from its front, the others from its back, and
/// the padding lies between them.
template <class Stored>
struct LayOutTriangles {
  static constexpr int height = Stored::Pattern::height;
  InputReader<Stored> reader;

  KOKKOS_FUNCTION void operator()(Index p) const {
    using Ordinal = typename Stored::ordinal_type;
    const auto &below = reader.pattern.triangle[lower], &above = reader.pattern.triangle[upper];
    Ordinal *const columns_below = below.columns.data(), *const columns_above = above.columns.data();
    std::uint8_t *const sources_below = below.sources.data(), *const sources_above = above.sources.data();
    Index front_below = below.row_begin(p), back_below = front_below + height * below.width(p);
    Index front_above = above.row_begin(p), back_above = front_above + height * above.width(p);
    const auto put = [&](Side side, Index slot, Index source, bool at_front) {
      const bool is_below = side == lower;
      const Index k =
          at_front ? (is_below ? front_below : front_above) : (is_below ? back_below : back_above) - height;
      (is_below ? columns_below : columns_above)[k] = static_cast<Ordinal>(slot);
      (is_below ? sources_below : sources_above)[k] =
          source < 0 ? std::uint8_t{no_source} : static_cast<std::uint8_t>(source);
      front_below += is_below && at_front ? height : 0;
      front_above += !is_below && at_front ? height : 0;
      back_below -= is_below && !at_front ? height : 0;
      back_above -= !is_below && !at_front ? height : 0;
    };
    // A row without sources is filled in the order of the input.
    const Index near = reader.pattern.format.near;
    if (!Backend<typename Stored::execution_space>::sweeps_tiles && near > 0 &&
        reader.has_sources(static_cast<Index>(reader.pattern.order(p)))) {
      reader.for_each_entry(
          p, [&](Side side, Index slot, Index k) { put(side, slot, k, larger(slot - p, p - slot) < near); });
    } else {
      reader.for_each_entry(p, [&](Side side, Index slot, Index k) { put(side, slot, k, true); });
    }
    Index padding = reader.pattern.zero_slot();
    if (reader.pattern.format.is_whole())
      padding =
          front_above == above.row_begin(p) ? 0 : static_cast<Index>(columns_above[front_above - height]);
    for (Index left = back_below - front_below; left > 0; left -= height) put(lower, padding, -1, true);
    for (Index left = back_above - front_above; left > 0; left -= height) put(upper, padding, -1, true);
  }
};

template <class Ordinal>
struct Invert {
  const Ordinal* order;
  Ordinal* position;
  KOKKOS_FUNCTION void operator()(Index p) const { position[order[p]] = static_cast<Ordinal>(p); }
};

template <class Space, class Ordinal, class Memory>
Array<Ordinal, Memory> positions_in(const Space& space, const Array<Ordinal, Memory>& order) {
  auto position = allocate<Ordinal, Memory>(space, "seidel::Layout::position", length(order));
  for_each(space, "seidel::Layout::invert", length(order), Invert<Ordinal>{order.data(), position.data()});
  return position;
}

/// Lays out both triangles for a row order, and lists the long rows. The rows form one level until
/// add_schedule says otherwise.
template <class Stored, class Space, class Ordinal, class Memory>
typename Stored::Layout lay_out(const char* call, const Space& space, const typename Stored::Csr& A,
                                const Array<Ordinal, Memory>& order, const StorageFormat& format) {
  using Offset = typename Stored::offset_type;
  constexpr int height = Stored::Pattern::height;
  typename Stored::Layout layout;
  layout.num_rows = A.num_rows;
  layout.num_cols = A.num_cols;
  layout.format = format;
  layout.sweep_order = layout.order = order;
  if (!format.is_whole()) layout.position = positions_in(space, order);
  layout.color_offsets = single_group(A.num_rows);
  layout.num_levels = smaller<Index>(A.num_rows, 1);

  const LongRowLayout<Ordinal, Offset> long_rows(space, A, order, layout.position, format);
  layout.long_rows =
      upload_long_rows<Memory>(space, long_rows, format.is_whole() ? 0 : layout.zero_slot() + 1);
  layout.long_rows_on_host = long_rows.rows;
  require_fit<Ordinal>(call, layout.slots(), "columns and pieces of long rows", "Ordinal");

  layout.diagonal_sources =
      allocate<std::uint8_t, Memory>(space, "seidel::Layout::diagonal_sources", A.num_rows);
  const CountTriangles<Stored> count{
      {layout, A},
      allocate<Offset, Memory>(space, "seidel::Layout::lower_lengths", A.num_rows),
      allocate<Offset, Memory>(space, "seidel::Layout::upper_lengths", A.num_rows)};
  for_each(space, "seidel::Layout::count", A.num_rows, count);
  layout.triangle[lower] = allocate_slices<Ordinal, Memory, height>(space, count.lower_lengths);
  layout.triangle[upper] = allocate_slices<Ordinal, Memory, height>(space, count.upper_lengths);
  for_each(space, "seidel::Layout::lay_out", A.num_rows, LayOutTriangles<Stored>{{layout, A}});
  return layout;
}

template <class Ordinal>
struct Enumerate {
  Ordinal* order;
  KOKKOS_FUNCTION void operator()(Index row) const { order[row] = static_cast<Ordinal>(row); }
};

template <class Ordinal, class Memory, class Space>
Array<Ordinal, Memory> identity_order(const Space& space, Index rows) {
  auto order = allocate<Ordinal, Memory>(space, "seidel::Layout::order", rows);
  for_each(space, "seidel::identity_order", rows, Enumerate<Ordinal>{order.data()});
  return order;
}

}  // namespace seidel::detail
