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
    typename Stored::offset_type below = 0, above = 0;
    reader.for_each_entry(p,
                          [&](Side side, Index /*slot*/, Index /*k*/) { ++(side == lower ? below : above); });
    lower_lengths(p) = below;
    upper_lengths(p) = above;
  }
};

/// Writes the columns and the sources.
template <class Stored>
struct LayOutTriangles {
  static constexpr int height = Stored::Pattern::height;
  InputReader<Stored> reader;

  /// Appends to the part of a row that ends at `next`.
  template <Side side>
  KOKKOS_FUNCTION void put(Index p, Index& next, Index slot, Index source, bool sorts) const {
    const auto& triangle = reader.pattern.triangle[side];
    Index k = next;
    next += height;
    for (const Index first = sorts ? triangle.row_begin(p) : k; k > first; k -= height) {
      const auto before = triangle.columns(k - height);
      if (side == lower ? static_cast<Index>(before) <= slot : static_cast<Index>(before) >= slot) break;
      triangle.columns(k) = before;
      triangle.sources(k) = triangle.sources(k - height);
    }
    triangle.columns(k) = static_cast<typename Stored::ordinal_type>(slot);
    triangle.sources(k) = source < 0 ? std::uint8_t{no_source} : static_cast<std::uint8_t>(source);
  }

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto& pattern = reader.pattern;
    const bool sorts = pattern.format.nearest_last && reader.has_sources(pattern.order(p));
    Index below = pattern.triangle[lower].row_begin(p);
    Index above = pattern.triangle[upper].row_begin(p);
    reader.for_each_entry(p, [&](Side side, Index slot, Index k) {
      side == lower ? put<lower>(p, below, slot, k, sorts) : put<upper>(p, above, slot, k, sorts);
    });
    while (below < pattern.triangle[lower].row_end(p)) put<lower>(p, below, pattern.zero_slot(), -1, false);
    while (above < pattern.triangle[upper].row_end(p)) put<upper>(p, above, pattern.zero_slot(), -1, false);
  }
};

template <class Space, class Ordinal, class Memory>
Array<Ordinal, Memory> positions_in(const Space& space, const Array<Ordinal, Memory>& order) {
  auto position = allocate<Ordinal, Memory>(space, "seidel::Layout::position", length(order));
  for_each(
      space, "seidel::Layout::invert", length(order),
      KOKKOS_LAMBDA(Index p) { position(order(p)) = static_cast<Ordinal>(p); });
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
  layout.position = positions_in(space, order);
  layout.color_offsets = single_group(A.num_rows);
  layout.num_levels = smaller<Index>(A.num_rows, 1);

  const LongRowLayout<Ordinal, Offset> long_rows(space, A, order, layout.position, format);
  layout.long_rows = upload_long_rows<Memory>(space, long_rows, layout.zero_slot() + 1);
  layout.long_rows_on_host = long_rows.rows;
  require_fit<Ordinal>(call, layout.slots(), "columns and pieces of long rows", "Ordinal");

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

template <class Ordinal, class Memory, class Space>
Array<Ordinal, Memory> identity_order(const Space& space, Index rows) {
  auto order = allocate<Ordinal, Memory>(space, "seidel::Layout::order", rows);
  for_each(
      space, "seidel::identity_order", rows,
      KOKKOS_LAMBDA(Index row) { order(row) = static_cast<Ordinal>(row); });
  return order;
}

template <class Space, class Ordinal, class Offset, class Device>
void add_schedule(const Space& space, Layout<Ordinal, Offset, Device>& layout,
                  const Schedule<Ordinal>& schedule) {
  using Memory = typename Device::memory_space;
  layout.num_levels = schedule.num_levels;
  layout.stages = schedule.stages;
  layout.stages_for_wide_values = schedule.stages_without_wide_sync_free();
  if (!schedule.has(StageKind::chains) && !schedule.has(StageKind::tiles)) return;
  layout.level_begin = to_device<Memory>(space, "seidel::Layout::level_begin", schedule.level_begin);
  layout.chain_begin = to_device<Memory>(space, "seidel::Layout::chain_begin", schedule.chain_begin);
  layout.is_level = to_device<Memory>(space, "seidel::Layout::is_level", schedule.is_level);
}

}  // namespace seidel::detail
