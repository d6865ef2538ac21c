// Where each row is stored, and which rows a launch takes.
//
// A step is a run of positions whose rows do not read each other. A strand is a run of steps that one team
// takes in turn. A stage is a run of strands that do not read each other, and one launch.
#pragma once

#include <seidel/ordering/groups.hpp>

namespace seidel::detail {

enum class Pace {
  at_once,   // a single step
  strands,   // a team for each strand, with a barrier after each step
  tiles,     // a thread for each strand, whose one "step" is taken slice by slice, or row by row
  wavefront  // a single strand on many teams, in which each row waits for those that it reads
};

struct Stage {
  Pace pace;
  Index begin, end;                  // positions
  Index strands_begin, strands_end;  // in the schedule
  Index widest_step;
};

template <class Ordinal>
struct Schedule {
  std::vector<Ordinal> rows;           // by position
  std::vector<Index> step_begin{0};    // positions
  std::vector<Index> strand_begin{0};  // steps
  std::vector<char> is_step;           // for each slice of the tiles: whether its rows can go at once
  std::vector<Stage> stages;
  Index depth = 0;  // the steps that must follow one another

  /// Ends the strand, and the stage, at the last step.
  void close_strand() { strand_begin.push_back(static_cast<Index>(step_begin.size()) - 1); }
  void close_stage(Pace pace) {
    const Index first = stages.empty() ? 0 : stages.back().strands_end;
    const Index last = static_cast<Index>(strand_begin.size()) - 1;
    Index widest = 0;
    Index longest = 0;
    for (Index s = first; s < last; ++s) longest = larger(longest, strand_begin[s + 1] - strand_begin[s]);
    for (Index step = strand_begin[first]; step < strand_begin[last]; ++step) {
      widest = larger(widest, step_begin[step + 1] - step_begin[step]);
    }
    stages.push_back({longest == 1 ? Pace::at_once : pace, step_begin[strand_begin[first]], step_begin.back(),
                      first, last, widest});
    depth += longest;
  }

  /// With rows of its own that do not read each other.
  template <class Rows>
  void add_stage(Rows first, Rows last) {
    rows.insert(rows.end(), first, last);
    step_begin.push_back(static_cast<Index>(rows.size()));
    close_strand();
    close_stage(Pace::at_once);
  }

  /// With a stage for each step of the wavefronts whose steps have thousands of rows.
  std::vector<Stage> stages_without_wide_wavefronts() const {
    std::vector<Stage> split;
    for (const Stage& stage : stages) {
      const Index first = strand_begin[stage.strands_begin];
      const Index last = strand_begin[stage.strands_end];
      if (stage.pace != Pace::wavefront || stage.end - stage.begin < 16384 * (last - first)) {
        split.push_back(stage);
        continue;
      }
      for (Index step = first; step < last; ++step)
        split.push_back({Pace::at_once, step_begin[step], step_begin[step + 1]});
    }
    return split;
  }

  bool has(Pace pace) const {
    return std::any_of(stages.begin(), stages.end(), [&](const Stage& stage) { return stage.pace == pace; });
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
    schedule.step_begin.push_back(levels.offsets[level + 1]);
    if (level + 1 == levels.count() || stands_alone(level) || stands_alone(level + 1)) {
      schedule.close_strand();
      schedule.close_stage(threads_wait ? Pace::wavefront : Pace::strands);
    }
  }
  return schedule;
}

/// A stage for each color. A strand has `width` clusters, and its step k has row k of each.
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
        schedule.step_begin.push_back(static_cast<Index>(schedule.rows.size()));
        const auto ends_here = [&](Ordinal c) { return clusters.size(c) == k + 1; };
        unfinished.erase(std::remove_if(unfinished.begin(), unfinished.end(), ends_here), unfinished.end());
      }
      schedule.close_strand();
    }
    schedule.close_stage(Pace::strands);
  }
  return schedule;
}

}  // namespace seidel::detail
