// A stage in which each team takes the steps of one strand in turn. Teams never wait for each other.
#pragma once

#include <seidel/smoother/detail/relax.hpp>

namespace seidel::detail {

/// A schedule's offsets, on the device.
template <class Memory>
struct Strands {
  Array<Index, Memory> step_begin, strand_begin;
  Array<char, Memory> is_step;
};

template <class Space, class Split, class Value>
struct RelaxStrands {
  RelaxRows<Split, Value, depth_for_few_rows<Space, Value>> rows;
  Strands<typename Split::memory_space> strands;
  Index first_strand;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index first = strands.strand_begin(first_strand + team.league_rank());
    const Index count = strands.strand_begin(first_strand + team.league_rank() + 1) - first;
    for (Index k = 0; k < count; ++k) {
      const Index step = first + (rows.on.half.behind == lower ? k : count - 1 - k);
      share_rows<Space>(team, rows, strands.step_begin(step), strands.step_begin(step + 1));
      if (team.team_size() > 1) team.team_barrier();
    }
  }
};

inline launch::Request a_team_for_each_strand(const Stage& stage, int team_size) {
  launch::Request request;
  request.league_size = stage.strands_end - stage.strands_begin;
  request.tuned_team_size = team_size;
  return request;
}

template <class Space, class Split, class Value>
void relax_strands(const Space& space, const Relaxation<Split, Value>& on, const Stage& stage,
                   const Strands<typename Split::memory_space>& strands) {
  static const std::string label = "seidel::GaussSeidel::strands";
  launch::parallel_for(space, label, a_team_for_each_strand(stage, reducing_team_size<Space>),
                       RelaxStrands<Space, Split, Value>{{on}, strands, stage.strands_begin});
}

}  // namespace seidel::detail
