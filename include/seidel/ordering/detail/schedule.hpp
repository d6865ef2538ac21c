// Where each row is stored, and which rows a launch takes.
//
// A level is a run of positions whose rows do not read each other. A chain is a run of levels that one team
// takes in turn. A stage is a run of chains that do not read each other, and one launch.
#pragma once

#include <seidel/ordering/detail/groups.hpp>

namespace seidel::detail {

enum class StageKind {
  level,     // a single level
  chains,    // a team for each chain, with a barrier after each level
  tiles,     // a thread for each tile, which counts as a chain of one level but is taken slice by slice
  sync_free  // a single chain on many teams, in which each row waits for those that it reads
};

struct Stage {
  StageKind kind;
  Index begin, end;                // positions
  Index chains_begin, chains_end;  // in the schedule
  Index widest_level;
};

inline Index rows_of_largest_sync_free(const std::vector<Stage>& stages) {
  Index rows = 0;
  for (const Stage& stage : stages) {
    if (stage.kind == StageKind::sync_free) rows = larger(rows, stage.end - stage.begin);
  }
  return rows;
}

template <class Ordinal>
struct Schedule {
  std::vector<Ordinal> rows;          // by position
  std::vector<Index> level_begin{0};  // positions
  std::vector<Index> chain_begin{0};  // levels
  std::vector<char> is_level;         // for each slice of the tiles: whether its rows can go at once
  std::vector<Stage> stages;
  Index num_levels = 0;  // those that must follow one another

  /// Ends the chain, and the stage, at the last level.
  void close_chain() { chain_begin.push_back(static_cast<Index>(level_begin.size()) - 1); }
  void close_stage(StageKind kind) {
    const Index first = stages.empty() ? 0 : stages.back().chains_end;
    const Index last = static_cast<Index>(chain_begin.size()) - 1;
    Index widest = 0;
    Index longest = 0;
    for (Index s = first; s < last; ++s) longest = larger(longest, chain_begin[s + 1] - chain_begin[s]);
    for (Index level = chain_begin[first]; level < chain_begin[last]; ++level) {
      widest = larger(widest, level_begin[level + 1] - level_begin[level]);
    }
    stages.push_back({longest == 1 ? StageKind::level : kind, level_begin[chain_begin[first]],
                      level_begin.back(), first, last, widest});
    num_levels += longest;
  }

  /// With rows of its own that do not read each other.
  template <class Rows>
  void add_stage(Rows first, Rows last) {
    rows.insert(rows.end(), first, last);
    level_begin.push_back(static_cast<Index>(rows.size()));
    close_chain();
    close_stage(StageKind::level);
  }

  /// With a stage for each level of the sync-free stages whose levels have thousands of rows.
  std::vector<Stage> stages_without_wide_sync_free() const {
    std::vector<Stage> split;
    for (const Stage& stage : stages) {
      const Index first = chain_begin[stage.chains_begin];
      const Index last = chain_begin[stage.chains_end];
      if (stage.kind != StageKind::sync_free || stage.end - stage.begin < 16384 * (last - first)) {
        split.push_back(stage);
        continue;
      }
      for (Index level = first; level < last; ++level)
        split.push_back({StageKind::level, level_begin[level], level_begin[level + 1]});
    }
    return split;
  }

  bool has(StageKind kind) const {
    return std::any_of(stages.begin(), stages.end(), [&](const Stage& stage) { return stage.kind == kind; });
  }
};

/// A level is a stage if it is wide enough to repay a launch, or `needs_a_launch`. Each run of other levels
/// is one.
template <class Ordinal, class NeedsALaunch>
Schedule<Ordinal> schedule_levels(const Groups<Ordinal>& levels, bool threads_wait,
                                  const NeedsALaunch& needs_a_launch) {
  const Index wide = threads_wait ? Index{1} << 17 : 512;
  const auto stands_alone = [&](Index level) { return levels.size(level) >= wide || needs_a_launch(level); };
  Schedule<Ordinal> schedule{levels.members};
  for (Index level = 0; level < levels.count(); ++level) {
    schedule.level_begin.push_back(levels.offsets[level + 1]);
    if (level + 1 == levels.count() || stands_alone(level) || stands_alone(level + 1)) {
      schedule.close_chain();
      schedule.close_stage(threads_wait ? StageKind::sync_free : StageKind::chains);
    }
  }
  return schedule;
}

/// A stage for each color. A chain has `width` clusters, and its level k has row k of each.
template <class Ordinal>
Schedule<Ordinal> schedule_clusters(const Groups<Ordinal>& clusters, const Groups<Ordinal>& colors,
                                    Index width) {
  Schedule<Ordinal> schedule;
  schedule.rows.reserve(clusters.members.size());
  for (Index color = 0; color < colors.count(); ++color) {
    const Index end = colors.offsets[color + 1];
    for (Index first = colors.offsets[color]; first < end; first += width) {
      std::vector<Ordinal> unfinished(colors.members.begin() + first,
                                      colors.members.begin() + smaller(first + width, end));
      for (Index k = 0; !unfinished.empty(); ++k) {
        for (const Ordinal c : unfinished) schedule.rows.push_back(clusters.members[clusters.offsets[c] + k]);
        schedule.level_begin.push_back(static_cast<Index>(schedule.rows.size()));
        const auto ends_here = [&](Ordinal c) { return clusters.size(c) == k + 1; };
        unfinished.erase(std::remove_if(unfinished.begin(), unfinished.end(), ends_here), unfinished.end());
      }
      schedule.close_chain();
    }
    schedule.close_stage(StageKind::chains);
  }
  return schedule;
}

}  // namespace seidel::detail
