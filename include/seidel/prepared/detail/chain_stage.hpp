// A stage in which each team takes the levels of one chain in turn. Teams never wait for each other.
#pragma once

#include <seidel/prepared/detail/ordered_rows.hpp>

namespace seidel::detail {

template <class Space, class Rows>
struct ChainStage {
  Rows rows;
  const Index* level_begin;
  const Index* chain_begin;  // from the stage's first

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index first = chain_begin[team.league_rank()];
    const Index count = chain_begin[team.league_rank() + 1] - first;
    for (Index k = 0; k < count; ++k) {
      const Index level = first + (rows.operation.behind() == lower ? k : count - 1 - k);
      deal_rows<Space>(team, rows, level_begin[level], level_begin[level + 1]);
      if (team.team_size() > 1) team.team_barrier();
    }
  }
};

}  // namespace seidel::detail
