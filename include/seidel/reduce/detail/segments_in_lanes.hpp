// Sums of short segments by the lanes of a subgroup, with no scratch and no barrier.
#pragma once

#include <seidel/launch/detail/subgroup.hpp>
#include <seidel/launch/request.hpp>
#include <seidel/reduce/detail/reducers.hpp>

namespace seidel::detail {

/// Whether a segment's terms may be added in any fixed order.
template <class Term>
inline constexpr bool may_regroup = false;

template <class Space, class Reducer, class Term>
inline constexpr bool adds_in_lanes =
    std::is_same_v<Reducer, Sum<typename Reducer::value_type>>&& may_regroup<Term>&&
        Backend<Space>::shuffles&& Backend<Space>::subgroup_width > 1;

template <class Space, class Offsets, class Term>
struct SegmentsInLanes {
  using Value = decltype(std::declval<Term>()(0));
  static constexpr int unroll = sizeof(Value) <= 16 ? 4 : 2;

  const Offsets& offsets;
  const Term& term;

  /// The whole team calls it. Each of the segments [first, last) gets as many lanes as suit their mean.
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void sum(const launch::Team<Space>& team, Index first, Index last,
                                       const Put& put) const {
    const Subgroup<Space> subgroup(team);
    const int most = smaller(team.team_size() & -team.team_size(), int{Subgroup<Space>::width});
    const auto origin = static_cast<Index>(offsets(first));
    const auto count = static_cast<int>(last - first);
    const auto start = [&](int s) {
      return static_cast<int>(static_cast<Index>(offsets(first + s)) - origin);
    };
    int lanes = 1;
    for (const int terms = start(count); lanes < most && 4 * lanes * count < terms;) lanes *= 2;

    const int lane = team.team_rank() & (lanes - 1), step = team.team_size() / lanes;
    int s = team.team_rank() / lanes;
    int next_begin = start(smaller(s, count)), next_end = start(smaller(s + 1, count));
    for (int done = 0; done < count; done += step, s += step) {
      const int begin = next_begin, end = next_end;
      next_begin = start(smaller(s + step, count));
      next_end = start(smaller(s + step + 1, count));
      const bool stands_out = end - begin > 16 * lanes;
      Value total = subgroup.sum(share(origin, begin + lane, stands_out ? begin : end, lanes), lanes);
      if (subgroup.any(stands_out)) {
        const int wide_lane = subgroup.lane() & (most - 1);
        for (int owner = 0; owner < most; owner += lanes) {
          const int from = subgroup.lane() - wide_lane + owner;
          const int its_begin = subgroup.read(begin, from),
                    its_end = subgroup.read(stands_out ? end : 0, from);
          if (!subgroup.any(its_end > 0)) continue;
          const Value wide = subgroup.sum(share(origin, its_begin + wide_lane, its_end, most), most);
          if (wide_lane == owner && stands_out) total = wide;
        }
      }
      if (lane == 0 && s < count) put(first + s, total);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Value share(Index origin, int begin, int end, int stride) const {
    Value total{};
    SEIDEL_UNROLL(1)
    for (int k = begin; k < end; k += unroll * stride) {
      Value terms[unroll];
      // A lane past the end reads its first term again, since a branch would keep the loads apart.
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) terms[j] = term(origin + (k + j * stride < end ? k + j * stride : k));
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) total += k + j * stride < end ? terms[j] : Value{};
    }
    return total;
  }
};

}  // namespace seidel::detail
