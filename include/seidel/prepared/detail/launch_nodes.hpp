// Launching the kernels of node_stage.hpp.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/prepared/detail/node_stage.hpp>

namespace seidel::detail {

/// A few lanes keep enough loads in flight on many nodes. Few nodes need more.
template <class Space, class Value>
int lanes_for_nodes(Index nodes, Index mean_blocks, int bands) {
  if (sizeof(Value) > 16 || nodes * bands >= Backend<Space>::bands_for_few_lanes) return band_height;
  const Index most = smaller(512 / (Backend<Space>::slice_height * bands), 8);
  return static_cast<int>(larger<Index>(smaller(mean_blocks, most), band_height));
}

/// The stage counts nodes. `first` multiplies the triangle on `side`, and `second` the other; either may be
/// empty.
template <class Space, class Stored, class Value, class Rows>
void launch_nodes(const Space& space, const std::string& label, const Stored& matrix, const Stage& stage,
                  Side side, const PermutedVector<Value>& first, const PermutedVector<Value>& second,
                  const Rows& rows) {
  using Triangle = typename Stored::Triangle;
  if (stage.begin == stage.end) return;
  const auto& layout = *matrix.layout;
  const Side leading = first ? side : opposite(side);
  const NodeFactors<Triangle, Value> factors{
      {matrix.node_triangle(leading), matrix.node_triangle(opposite(leading))},
      {first ? first : second, second},
      (first ? 1 : 0) + (second ? 1 : 0)};
  launch::Request request;
  if constexpr (Backend<Space>::sweeps_tiles) {
    using Nodes = WholeNodes<Triangle, Value, Rows>;
    if constexpr (Rows::has_block) {
      if (stage.kind == StageKind::tiles) {
        const NodeTiles<Space, Nodes> kernel{{factors, rows, side == upper},
                                             layout.level_begin.data() + stage.chains_begin,
                                             layout.slice_kinds.data(),
                                             layout.num_rows / factors.size()};
        request.league_size = stage.chains_end - stage.chains_begin;
        request.tuned_team_size = 1;
        if (request.league_size == 1 && may_run_alone<Space>()) return kernel.run_tile(0);
        return launch::parallel_for(space, label, request, kernel);
      }
    }
    launch_rows(space, label, stage.begin, stage.end, Nodes{factors, rows, false});
  } else {
    const Index blocks = length(layout.triangle[lower].columns) + length(layout.triangle[upper].columns);
    const Index mean = blocks * factors.size() / layout.num_rows;
    NodesInTeams<Space, Triangle, Value, Rows> kernel{
        factors, rows, stage.begin, stage.end,
        lanes_for_nodes<Space, Value>(stage.end - stage.begin, mean, factors.bands())};
    request.league_size = divide_up(stage.end, Triangle::height) - stage.begin / Triangle::height;
    // More would go to the second level of scratch, which allocates and cannot be part of a graph.
    constexpr std::size_t most_scratch = 45056;
    while (kernel.scratch_size() > most_scratch && kernel.lanes > band_height) --kernel.lanes;
    const bool fits = kernel.scratch_size() <= most_scratch;
    request.tuned_team_size = Backend<Space>::cooperating_team_size == 1 ? 1
                              : fits                                     ? kernel.threads()
                                                                         : Triangle::height;
    request.scratch_per_team = fits ? kernel.scratch_size() : 0;
    launch::parallel_for(space, label, request, kernel);
  }
}

}  // namespace seidel::detail
