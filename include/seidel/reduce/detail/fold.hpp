// One team's reduction of a range, in an order that does not depend on the size of the team.
#pragma once

#include <seidel/launch/detail/backend.hpp>
#include <seidel/support/detail/integers.hpp>

namespace seidel::detail {

/// Term i of the range goes to lane i % lanes, and lane l to group l % groups. Each lane adds its
/// terms in order, each group joins its lanes in order, and the groups are joined in order.
template <int groups, int group_size>
struct Fold {
  static constexpr int lanes = groups * group_size;

  /// With a longer `stride`, a range is only the chunks that start that far apart.
  static constexpr Index chunk = Index{8} * lanes;

  /// The lanes of one group, in the hands of one thread.
  template <class Value>
  struct Group {
    Value lane[group_size];

    template <class Reducer>
    KOKKOS_FUNCTION explicit Group(const Reducer& reducer) {
      for (Value& value : lane) value = reducer.identity();
    }

    /// Term `first` goes to the group's first lane. With a single group, the loop vectorizes.
    template <class Reducer, class Term>
    KOKKOS_FORCEINLINE_FUNCTION void add(const Reducer& reducer, const Term& term, Index first, Index end) {
      Index i = first;
      for (; i + (lanes - groups) < end; i += lanes) {
        for (int k = 0; k < group_size; ++k) reducer.add(lane[k], term(i + Index{k} * groups));
      }
      for (int k = 0; k < group_size; ++k) {
        if (i + Index{k} * groups < end) reducer.add(lane[k], term(i + Index{k} * groups));
      }
    }

    template <class Reducer>
    KOKKOS_FUNCTION void join_into(const Reducer& reducer, Value& total) {
      for (int k = 1; k < group_size; ++k) reducer.join(lane[0], lane[k]);
      reducer.join(total, lane[0]);
    }
  };

  /// Needs no scratch.
  template <class Reducer, class Term>
  KOKKOS_FUNCTION static auto alone(const Reducer& reducer, const Term& term, Index begin, Index end,
                                    Index stride = chunk) {
    const Index run = stride == chunk ? end - begin : Index{chunk};
    auto total = reducer.identity();
    for (int g = 0; g < groups; ++g) {
      Group<typename Reducer::value_type> group(reducer);
      for (Index i = begin; i < end; i += larger(run, stride))
        group.add(reducer, term, i + g, smaller(end, i + run));
      group.join_into(reducer, total);
    }
    return total;
  }

  /// The whole team calls this, and its thread 0 gets the result. `scratch` holds `lanes` values.
  template <class Team, class Reducer, class Term>
  KOKKOS_FUNCTION static auto together(const Team& team, typename Reducer::value_type* scratch,
                                       const Reducer& reducer, const Term& term, Index begin, Index end,
                                       Index stride = chunk) {
    const int thread = team.team_rank();
    for (int lane = thread; lane < lanes; lane += team.team_size()) {
      scratch[lane] = fold_lane(reducer, term, begin + lane, end, stride);
    }
    team.team_barrier();
    for (int group = thread; group < groups; group += team.team_size()) {
      auto value = scratch[group];
      SEIDEL_UNROLL(group_size)
      for (int k = 1; k < group_size; ++k) reducer.join(value, scratch[group + k * groups]);
      scratch[group] = value;
    }
    team.team_barrier();
    auto total = reducer.identity();
    if (thread == 0) {
      SEIDEL_UNROLL(groups)
      for (int group = 0; group < groups; ++group) reducer.join(total, scratch[group]);
    }
    team.team_barrier();
    return total;
  }

 private:
  /// Loads several terms before adding any, to keep them in flight together.
  template <class Reducer, class Term>
  KOKKOS_FUNCTION static auto fold_lane(const Reducer& reducer, const Term& term, Index i, Index end,
                                        Index stride) {
    using Loaded = decltype(term(i));
    constexpr int unroll = sizeof(Loaded) <= 24 ? 8 : 4;
    constexpr Index gap = lanes;
    auto value = reducer.identity();
    for (; i + chunk - gap < end; i += stride) {
      for (Index first = 0; first < chunk; first += unroll * gap) {
        Loaded terms[unroll];
        SEIDEL_UNROLL(unroll)
        for (int k = 0; k < unroll; ++k) terms[k] = term(i + first + k * gap);
        SEIDEL_UNROLL(unroll)
        for (int k = 0; k < unroll; ++k) reducer.add(value, terms[k]);
      }
    }
    // Less than a chunk is left.
    for (; i < end; i += unroll * gap) {
      const auto left = static_cast<int>(end - i);
      Loaded terms[unroll] = {};
      SEIDEL_UNROLL(unroll)
      for (int k = 0; k < unroll; ++k) {
        if (k * lanes < left) terms[k] = term(i + k * gap);
      }
      SEIDEL_UNROLL(unroll)
      for (int k = 0; k < unroll; ++k) {
        if (k * lanes < left) reducer.add(value, terms[k]);
      }
    }
    return value;
  }
};

template <class Space>
using FoldFor = Fold<Backend<Space>::fold_groups, Backend<Space>::fold_group_size>;

}  // namespace seidel::detail
