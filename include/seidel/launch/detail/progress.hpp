// Kernels whose threads wait for each other.
#pragma once

#include <seidel/launch/detail/query.hpp>
#include <seidel/launch/detail/subgroup.hpp>
#include <seidel/launch/plan_cache.hpp>

namespace seidel::detail {

/// Whether such kernels are compiled at all.
template <class Space>
inline constexpr bool can_wait = Backend<Space>::teams_keep_running&& Backend<Space>::lanes_are_independent;

/// Whether a thread may spin until another that has started, even in its own subgroup, writes a value. A
/// pretended device must guarantee that too.
template <class Space>
bool threads_may_wait(const Space& space) {
  const launch::Settings settings = launch::settings();
  return can_wait<Space> && Backend<Space>::guarantees_progress(architecture_of(space)) &&
         (!settings.limits || Backend<Space>::guarantees_progress(settings.limits->architecture));
}

/// The first of the team's next items, one for each thread. Since items are dealt in order, and only to teams
/// that run, an item may wait for any earlier one. The whole team calls this, from one place, at the top of
/// its loop: nvcc 12.9 makes much slower code for a second call at the bottom.
template <class Team>
KOKKOS_FUNCTION Index take_next(const Team& team, Index* next) {
  Index first = 0;
  if (team.team_rank() == 0) first = Kokkos::atomic_fetch_add(next, Index{team.team_size()});
  team.team_broadcast(first, 0);
  return first;
}

/// For a thread that waits for another.
KOKKOS_INLINE_FUNCTION void pause_briefly() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  __nanosleep(500);
#endif
}

}  // namespace seidel::detail
