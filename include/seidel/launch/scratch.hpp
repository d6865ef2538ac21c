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
  template <class Team, class... Scratch>
  KOKKOS_FUNCTION void operator()(const Team& /*team*/, Scratch... /*scratch*/) const {}
};

/// Host backends grow their scratch in the first launch that needs it. This makes them grow it now.
template <class Space>
void reserve_scratch([[maybe_unused]] const Space& space, [[maybe_unused]] std::size_t bytes_per_team) {
  if constexpr (is_host_space<Space>) {
    launch::Request request;
    request.league_size = 1;
    request.scratch_per_team = bytes_per_team;
    launch::parallel_for(space, "seidel::reserve_scratch", request, DoNothing{});
  }
}

}  // namespace seidel::detail
