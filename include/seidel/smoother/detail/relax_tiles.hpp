// A stage in which each CPU thread sweeps whole tiles, slice by slice.
#pragma once

#include <seidel/smoother/detail/strands.hpp>

namespace seidel::detail {

template <class Space, class Split, class Value>
struct RelaxTiles {
  static constexpr int height = Split::height;

  Relaxation<Split, Value> on;
  Strands<typename Split::memory_space> tiles;
  Index first_tile;

  void operator()(const launch::Team<Space>& team) const {
    if (team.team_rank() != 0) return;
    const Index begin = tiles.step_begin(first_tile + team.league_rank());
    const Index end = tiles.step_begin(first_tile + team.league_rank() + 1);
    // A short row spends more on the update's choices than on its entries. So the halves of a symmetric
    // sweep, from zero and from x, are compiled knowing theirs.
    if constexpr (sizeof(Value) <= 8) {
      if (try_as<Ahead::zero, false, false>(begin, end) || try_as<Ahead::implied, false, true>(begin, end) ||
          try_as<Ahead::multiply, true, false>(begin, end) || try_as<Ahead::kept, true, false>(begin, end) ||
          try_as<Ahead::kept, false, true>(begin, end)) {
        return;
      }
    }
    sweep(begin, end);
  }

  /// Inlined, the compiler would merge the copies again.
  template <Ahead ahead, bool keeps, bool scatters>
  [[gnu::noinline]] bool try_as(Index begin, Index end) const {
    if (on.half.ahead != ahead || on.half.keeps != keeps || on.scatters != scatters) return false;
    if (!on.diagonal.are_reciprocal || on.diagonal.may_skip || on.half.turns) return false;
    if (ahead != Ahead::zero && on.b_is_kept) return false;
    sweep(begin, end);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void sweep(Index begin, Index end) const {
    const bool descends = on.half.behind == upper;
    const Index low = begin / height, high = divide_up(end, height);
    for (Index k = 0; k < high - low; ++k) {
      const Index slice = descends ? high - 1 - k : low + k;
      if (tiles.is_step(slice) != 0) {
        on.template relax<height, 0>(slice * height, descends);
      } else {
        row_by_row(larger(begin, slice * height), smaller(end, (slice + 1) * height), descends);
      }
    }
  }

  void row_by_row(Index begin, Index end, bool descends) const {
    for (Index k = 0; k < end - begin; ++k)
      on.template relax<1, 0>(descends ? end - 1 - k : begin + k, descends);
  }
};

template <class Space, class Split, class Value>
void relax_tiles(const Space& space, const Relaxation<Split, Value>& on, const Stage& stage,
                 const Strands<typename Split::memory_space>& tiles) {
  static const std::string label = "seidel::GaussSeidel::tiles";
  launch::parallel_for(space, label, a_team_for_each_strand(stage, 1),
                       RelaxTiles<Space, Split, Value>{on, tiles, stage.strands_begin});
}

}  // namespace seidel::detail
