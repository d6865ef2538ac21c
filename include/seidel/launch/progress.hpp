#pragma once

#include <seidel/launch/plan_cache.hpp>
#include <seidel/launch/query.hpp>
#include <seidel/support/intrinsics.hpp>

namespace seidel::detail {

/// Whether a thread may spin until another that has started, even in its own warp, writes a value. NVIDIA
/// guarantees that progress from Volta on. A pretended device must guarantee it too.
template <class Space>
bool threads_may_wait(const Space& space) {
  const auto guarantees = [](launch::Architecture architecture) {
    return architecture >= launch::Architecture::volta && architecture <= launch::Architecture::blackwell;
  };
  const launch::Settings settings = launch::settings();
  return can_wait<Space> && guarantees(architecture_of(space)) &&
         (!settings.limits || guarantees(settings.limits->architecture));
}

/// The first of the team's next items, one for each thread. Since items are dealt in order, and only to teams
/// that run, an item may wait for any earlier one. The whole team calls this, from one place, at the top of
/// its loop: nvcc 12.9 makes much slower code for a second call at the bottom.
template <class Team>
KOKKOS_FUNCTION Index draw(const Team& team, Index* drawn) {
  Index first = 0;
  if (team.team_rank() == 0) first = Kokkos::atomic_fetch_add(drawn, Index{team.team_size()});
  team.team_broadcast(first, 0);
  return first;
}

}  // namespace seidel::detail
