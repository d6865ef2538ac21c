// A level is a run of positions whose rows do not read each other. A chain is a run of levels that must be
// taken in turn. A stage is a run of chains that do not read each other.
#pragma once

#include <seidel/ordering/detail/groups.hpp>
#include <seidel/support/detail/arrays.hpp>

namespace seidel::detail {

enum class StageKind {
  level,   // a single level, with a thread for each row
  chains,  // a team for each chain, with a barrier after each level
  tiles,   // a thread for each tile, which counts as a chain of one level but is taken slice by slice
  bundles  // a single chain of thin levels, with several lanes for each row
};

struct Stage {
  StageKind kind;
  Index begin, end;                // positions
  Index chains_begin, chains_end;  // in the schedule
  Index bundled = 0;               // the number of earlier stages of bundles
};

/// How a tile takes the rows of a slice.
enum class SliceKind : char { row_by_row, at_once, with_long_rows };

struct Schedule {
  std::vector<Index> level_begin{0};   // positions
  std::vector<Index> chain_begin{0};   // levels
  std::vector<SliceKind> slice_kinds;  // only if there are tiles
  std::vector<Stage> stages;
  Index num_levels = 0;  // those that must follow one another

  /// Each ends one at the given position, the last level, or the last chain.
  void close_level(Index end) { level_begin.push_back(end); }
  void close_chain() { chain_begin.push_back(static_cast<Index>(level_begin.size()) - 1); }
  void close_stage(StageKind kind) {
    const Stage before = stages.empty() ? Stage{} : stages.back();
    stages.push_back({kind, before.end, level_begin.back(), before.chains_end,
                      static_cast<Index>(chain_begin.size()) - 1,
                      before.bundled + (before.kind == StageKind::bundles ? 1 : 0)});
  }

  void close_tile(Index end) {
    close_level(end);
    close_chain();
  }

  bool has(StageKind kind) const {
    return std::any_of(stages.begin(), stages.end(), [&](const Stage& stage) { return stage.kind == kind; });
  }
};

/// The rows of a matrix as a sweep takes them.
template <class Ordinal, class Memory = Kokkos::HostSpace>
struct RowOrder {
  Array<Ordinal, Memory> reported;     // the order that a sweep equals
  Array<Ordinal, Memory> by_position;  // may be the same array; it ends with the rows that are not swept
  std::vector<Index> color_offsets;    // in `reported`
  Schedule schedule;
};

/// Appends levels, whose offsets begin where the schedule ends. One that `stands_alone` is a stage. Each run
/// of others is one stage of the kind `thin`: a chain of bundles, or a tile with slices of that height.
template <class StandsAlone>
void add_levels(Schedule& schedule, const std::vector<Index>& offsets, StageKind thin, int height,
                const StandsAlone& stands_alone) {
  const auto count = static_cast<Index>(offsets.size()) - 1;
  std::vector<char> is_alone(count + 1, 1);
  for (Index level = 0; level < count; ++level) is_alone[level] = stands_alone(level) ? 1 : 0;
  for (Index level = 0; level < count; ++level) {
    const StageKind kind = is_alone[level] != 0 ? StageKind::level : thin;
    const bool ends_stage = is_alone[level] != 0 || is_alone[level + 1] != 0;
    if (kind == StageKind::tiles) {
      schedule.slice_kinds.resize(offsets.back() / height + 1, SliceKind::row_by_row);
      for (Index slice = divide_up(offsets[level], height); slice < offsets[level + 1] / height; ++slice)
        schedule.slice_kinds[slice] = SliceKind::at_once;
    }
    if (kind != StageKind::tiles || ends_stage) schedule.close_level(offsets[level + 1]);
    if (ends_stage) {
      schedule.close_chain();
      schedule.close_stage(kind);
    }
  }
  schedule.num_levels += count;
}

/// The levels of all colors, if the rows of each cluster follow one another.
template <class Ordinal>
Index count_cluster_levels(const Groups<Ordinal>& clusters, const Groups<Ordinal>& colors) {
  Index levels = 0;
  for (Index color = 0; color < colors.count(); ++color) {
    Index longest = 0;
    std::for_each(colors.begin(color), colors.end(color),
                  [&](Index c) { longest = larger(longest, clusters.size(c)); });
    levels += longest;
  }
  return levels;
}

/// A stage for each color. A chain has `width` clusters, and its level k has row k of each, which it writes
/// to `rows`.
template <class Ordinal>
Schedule chain_clusters(const Groups<Ordinal>& clusters, const Groups<Ordinal>& colors, Index width,
                        Ordinal* rows) {
  Schedule schedule;
  Index next = 0;
  for (Index color = 0; color < colors.count(); ++color) {
    const Index end = colors.offsets[color + 1];
    bool has_chains = false;
    for (Index first = colors.offsets[color]; first < end; first += width) {
      std::vector<Ordinal> unfinished(colors.members.begin() + first,
                                      colors.members.begin() + smaller(first + width, end));
      for (Index k = 0; !unfinished.empty(); ++k) {
        for (const Ordinal c : unfinished) rows[next++] = clusters.begin(c)[k];
        schedule.close_level(next);
        has_chains = has_chains || k > 0;
        const auto ends_here = [&](Ordinal c) { return clusters.size(c) == k + 1; };
        unfinished.erase(std::remove_if(unfinished.begin(), unfinished.end(), ends_here), unfinished.end());
      }
      schedule.close_chain();
    }
    schedule.close_stage(has_chains ? StageKind::chains : StageKind::level);
  }
  return schedule;
}

}  // namespace seidel::detail
