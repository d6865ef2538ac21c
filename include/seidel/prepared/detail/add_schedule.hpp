// Gives a layout its schedule, with all that the stages' kernels read.
#pragma once

#include <seidel/launch/detail/progress.hpp>
#include <seidel/prepared/detail/cut_bundles.hpp>
#include <seidel/prepared/detail/layout.hpp>

namespace seidel::detail {

/// `panel_rows` is the most that all panels together may have.
template <class Space, class SomeLayout>
void add_bundles(const Space& space, SomeLayout& layout, const Schedule& schedule, const BundleShape& shape,
                 Index panel_rows) {
  using Memory = typename SomeLayout::Memory;
  const auto lower_offsets = to_host(space, layout.triangle[lower].offsets);
  const auto upper_offsets = to_host(space, layout.triangle[upper].offsets);
  std::vector<Bundle> bundles;
  Index rows = 0;
  for (const Stage& stage : schedule.stages) {
    if (stage.kind != StageKind::bundles) continue;
    const Index first = schedule.chain_begin[stage.chains_begin],
                last = schedule.chain_begin[stage.chains_end];
    const bool is_deep = stage.end - stage.begin < shape.rows_of_a_deep_level * (last - first);
    if (is_deep) find_panels(schedule.level_begin, first, last, panel_rows, layout.panels_on_host);
    const auto cut = [&](Side side, const Index* slice_begin) {
      return BundleCutter(layout, side, slice_begin, schedule.level_begin, shape)
          .cut(first, last, is_deep, bundles);
    };
    layout.bundled.push_back({{cut(lower, lower_offsets.data()), cut(upper, upper_offsets.data())},
                              stage.end - stage.begin,
                              rows,
                              is_deep});
    rows += stage.end - stage.begin;
  }
  layout.bundles = to_device<Memory>(space, "seidel::Layout::bundles", bundles);
  if (!layout.panels_on_host.empty())
    layout.panels = to_device<Memory>(space, "seidel::Layout::panels", layout.panels_on_host);
  layout.bundle_threads = shape.threads;
}

template <class Space, class SomeLayout>
void add_schedule(const Space& space, SomeLayout& layout, Schedule schedule) {
  using Memory = typename SomeLayout::Memory;
  if constexpr (!Backend<Space>::sweeps_tiles) {
    if (schedule.has(StageKind::bundles)) {
      using Table = Backend<Space>;
      add_bundles(space, layout, schedule,
                  {Table::bundle_team_size, Table::most_lanes_for_a_row, Table::threads_for_a_level,
                   Table::rows_of_a_deep_level},
                  layout.num_rows <= Table::rows_for_panels ? Table::rows_in_panels : 0);
      layout.is_sync_free = threads_may_wait(space);
    }
  }
  if (schedule.has(StageKind::tiles)) {
    for (const LongRow& row : layout.long_rows_on_host) {
      const auto slice = static_cast<std::size_t>(row.position / SomeLayout::height);
      if (slice < schedule.slice_kinds.size()) schedule.slice_kinds[slice] = SliceKind::with_long_rows;
    }
    layout.slice_kinds = to_device<Memory>(space, "seidel::Layout::slice_kinds", schedule.slice_kinds);
  }
  if (schedule.has(StageKind::chains))
    layout.chain_begin = to_device<Memory>(space, "seidel::Layout::chain_begin", schedule.chain_begin);
  if (schedule.has(StageKind::chains) || schedule.has(StageKind::tiles) || schedule.has(StageKind::bundles))
    layout.level_begin = to_device<Memory>(space, "seidel::Layout::level_begin", schedule.level_begin);
  layout.num_levels = schedule.num_levels;
  layout.stages = std::move(schedule.stages);
}

}  // namespace seidel::detail
