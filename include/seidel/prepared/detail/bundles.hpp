// How a GPU takes thin levels. A bundle is the consecutive rows of one team, with several lanes for each row:
// a part of one level, or several whole levels.
#pragma once

#include <seidel/launch/detail/backend.hpp>
#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/prepared/detail/long_rows.hpp>
#include <seidel/prepared/detail/panels.hpp>

namespace seidel::detail {

/// The entries that a lane holds at once.
inline constexpr int entries_per_lane = 8;

/// A level with a long row above this gets launches of its own, in which whole teams share the row.
inline constexpr Index longest_bundled_row = 4096;

struct Bundle {
  Index begin;          // a position
  int rows, lane_bits;  // a row has 2^lane_bits lanes
  Index gate;           // a row that is done a little before this bundle can begin, or -1
  Index first_level;    // in the schedule
  int levels;
  int panel;                            // the one that it lies in, or -1
  Index first_long_row, last_long_row;  // those that lie in it
};

/// Consecutive bundles: with a team each, or as a chain for a single team.
struct BundleLaunch {
  Index first, count;
  bool is_chain;
  int panel;  // the one that they all lie in, or -1
};

struct BundledStage {
  /// For teams that may not wait for each other: by the Side behind, in the order of that pass. The bundles
  /// of the upper side follow those of the lower.
  std::vector<BundleLaunch> launches[2];
  Index rows, rows_before;  // its own, and those of the earlier stages of bundles
  bool is_deep;             // whether it may have panels, chains or bundles of several levels
};

/// As add_levels, for a GPU.
template <class Space, class HasHugeRow>
void add_levels_in_bundles(Schedule& schedule, const std::vector<Index>& offsets,
                           const HasHugeRow& has_huge_row) {
  add_levels(schedule, offsets, StageKind::bundles, Backend<Space>::slice_height, [&](Index level) {
    return offsets[level + 1] - offsets[level] >= Backend<Space>::rows_for_a_launch || has_huge_row(level);
  });
}

/// About how far back a row reads the level just before its own, or 0 unless all stages are bundles.
inline Index reach_of_one_level(const Schedule& schedule) {
  if (schedule.stages.size() != 1 || !schedule.has(StageKind::bundles)) return 0;
  Index widest = 0;
  for (std::size_t k = 1; k < schedule.level_begin.size(); ++k)
    widest = larger(widest, schedule.level_begin[k] - schedule.level_begin[k - 1]);
  return widest + widest / 2;
}

}  // namespace seidel::detail
