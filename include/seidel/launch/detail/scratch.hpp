// Typed team scratch for Seidel's own kernels.
#pragma once

#include <cstddef>
#include <seidel/launch/launch.hpp>

namespace seidel::detail {

/// Kokkos aligns scratch to 8 bytes only, hence the slack.
template <class T>
constexpr std::size_t scratch_bytes(std::size_t count) {
  return (count * sizeof(T) + alignof(T) + 15) / 8 * 8;
}

template <class T, class Team>
KOKKOS_FUNCTION T* take_scratch(const Team& team, launch::Scratch scratch, std::size_t count) {
  return static_cast<T*>(team.team_scratch(scratch.level).get_shmem_aligned(count * sizeof(T), alignof(T)));
}

struct DoNothing {
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& /*team*/) const {}
};

/// Gets Kokkos' own allocations for team launches on this instance over with. A host backend grows its
/// scratch in the first launch that needs it. On a GPU, every team launch calls the allocator, for 0
/// bytes, until one has used level-1 scratch.
template <class Space>
void reserve_scratch(const Space& space, std::size_t bytes_per_team) {
  launch::Request request;
  request.league_size = 1;
  request.scratch_per_team = bytes_per_team;
  const launch::Shape one_thread{1, 1, launch::Source::user, launch::Variant::level1_scratch};
  const std::string label = "seidel::reserve_scratch";
  const AllThreads threads(space, label);
  Kokkos::parallel_for(label, make_policy<DoNothing>(space, request, one_thread), DoNothing{});
}

}  // namespace seidel::detail
