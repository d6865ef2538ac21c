// Sums over runs of a team's consecutive threads: in registers where a backend shuffles, and else in scratch.
// Both add in the same order.
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/launch/detail/subgroup.hpp>

namespace seidel::detail {

/// It is built from the arguments that the team's functor gets.
template <class Space, class Value, int most_threads, bool shuffles = Backend<Space>::shuffles>
struct LaneSums : Subgroup<Space> {
  static constexpr std::size_t scratch_size = 0;
  using Subgroup<Space>::Subgroup;

  KOKKOS_FUNCTION bool can_sum() const { return true; }
};

template <class Space, class Value, int most_threads>
class LaneSums<Space, Value, most_threads, false> {
 public:
  static constexpr std::size_t scratch_size = scratch_bytes<Value>(most_threads);

  KOKKOS_FUNCTION LaneSums(const launch::Team<Space>& team, launch::Scratch scratch)
      : team_(team), values_(take_scratch<Value>(team, scratch, most_threads)) {}

  KOKKOS_FUNCTION explicit LaneSums(const launch::Team<Space>& team) : team_(team) {}

  /// Otherwise `lanes` must be 1.
  KOKKOS_FUNCTION bool can_sum() const { return values_ != nullptr && team_.team_size() <= most_threads; }

  /// As Subgroup's, but the whole team calls it, with the same `lanes`.
  KOKKOS_FUNCTION Value sum(Value value, int lanes) const {
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      values_[team_.team_rank()] = value;
      team_.team_barrier();
      value += values_[team_.team_rank() ^ distance];
      team_.team_barrier();
    }
    return value;
  }

 private:
  const launch::Team<Space>& team_;
  Value* values_ = nullptr;
};

}  // namespace seidel::detail
