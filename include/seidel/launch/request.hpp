// What a kernel asks of the launch layer, and what it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <seidel/support/detail/kokkos_bridge.hpp>
#include <string>

namespace seidel::launch {

/// The first argument of a team functor.
template <class Space>
using Team = typename Kokkos::TeamPolicy<Space>::member_type;

enum class Pattern { parallel_for, parallel_reduce };

/// Sizes are wishes. A functor must be right for any team size and vector length.
struct Request {
  std::int64_t league_size = 0;  ///< the number of teams, which the layer never changes
  std::int64_t work = 0;         ///< items in all teams together; 0 if not known
  int team_size = 0;             ///< the user's choice, which comes first; 0 for none
  int tuned_team_size = 0;       ///< the kernel author's choice, which Settings can override; 0 for none
  int vector_length = 1;
  std::size_t scratch_per_team = 0;    ///< bytes
  std::size_t scratch_per_thread = 0;  ///< bytes
};

/// Where a plan's team size comes from.
enum class Source { user, tuned, kokkos_auto, recommended };

enum class Variant { level0_scratch, level1_scratch, no_scratch };

struct Shape {
  int team_size = 1;  ///< with Source::kokkos_auto, the size that Kokkos recommends
  int vector_length = 1;
  Source source = Source::recommended;
  Variant variant = Variant::no_scratch;
};

struct Plan {
  Shape shape;
  std::string explanation;
};

/// Passed to a functor's scratch variant: `team.team_scratch(scratch.level)` holds what it asked for.
struct Scratch {
  int level = 0;
};

}  // namespace seidel::launch

namespace seidel::detail {

inline int scratch_level(launch::Variant variant) {
  return variant == launch::Variant::level0_scratch ? 0 : 1;
}

inline bool wants_scratch(const launch::Request& request) {
  return request.scratch_per_team > 0 || request.scratch_per_thread > 0;
}

}  // namespace seidel::detail
