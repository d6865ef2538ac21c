// The schedule for work that reads whole earlier rows, such as a factorization.
#pragma once

#include <seidel/prepared/detail/layout.hpp>

namespace seidel::detail {

/// Runs of positions that do not read each other. The rows of a run must follow one another.
struct Runs {
  Index count;
  Index first, size;                       // in nodes, if the runs are of equal size
  const Index *level_begin, *chain_begin;  // else the schedule's, from the first run; a tile has no chain
  Index node_size;

  KOKKOS_FUNCTION Index begin(Index run) const {
    if (level_begin == nullptr) return (first + run * size) * node_size;
    return level_begin[chain_begin == nullptr ? run : chain_begin[run]] * node_size;
  }
};

/// Calls launch(runs) for one set after another, along a forward sweep.
template <class Space, class SomeLayout, class Launch>
void for_each_set_of_runs(const Space& space, const SomeLayout& layout, const Launch& launch) {
  const Index node_size = layout.format.node_size;
  const auto level_begin = to_host(space, layout.level_begin);
  // Levels so thin that a launch takes longer than their rows form a single run.
  Index done = 0;
  const auto launch_thin = [&](Index end) {
    if (end > done) launch(Runs{1, done, end - done, nullptr, nullptr, node_size});
  };
  const auto launch_wide = [&](Index begin, Index end, const Runs& runs) {
    launch_thin(begin);
    launch(runs);
    done = end;
  };
  const auto launch_level = [&](Index begin, Index end) {
    if (end - begin > 2) launch_wide(begin, end, {end - begin, begin, 1, nullptr, nullptr, node_size});
  };
  for (const Stage& stage : layout.stages) {
    const Index chains = stage.chains_end - stage.chains_begin;
    if (stage.kind == StageKind::level) {
      launch_level(stage.begin, stage.end);
    } else if (stage.kind == StageKind::bundles) {
      const Index* level =
          std::lower_bound(level_begin.data(), level_begin.data() + length(level_begin), stage.begin);
      for (; *level < stage.end; ++level) launch_level(level[0], level[1]);
    } else {
      const bool are_tiles = stage.kind == StageKind::tiles;
      launch_wide(stage.begin, stage.end,
                  {chains, 0, 0, layout.level_begin.data() + (are_tiles ? stage.chains_begin : 0),
                   are_tiles ? nullptr : layout.chain_begin.data() + stage.chains_begin, node_size});
    }
  }
  launch_thin(layout.num_rows / node_size);
}

}  // namespace seidel::detail
