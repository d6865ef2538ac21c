// One team's reduction of a range, in an order that does not depend on the size of the team.
#pragma once

#include <seidel/launch/scratch.hpp>
#include <seidel/reduce/reducers.hpp>
#include <seidel/support/integers.hpp>

namespace seidel::detail {

/// Term i of the range goes to lane i % lanes, and lane l to group l % groups. Each lane adds its
/// terms in order, each group joins its lanes in order, and the groups are joined in order.
template <int groups, int group_size>
struct Fold {
  static constexpr int lanes = groups * group_size;

  /// Needs no scratch. Consecutive terms of a single group vectorize.
  template <class Reducer, class Term>
  KOKKOS_FUNCTION static auto alone(const Reducer& reducer, const Term& term, Index begin, Index end) {
    auto total = reducer.identity();
    for (int group = 0; group < groups; ++group) {
      typename Reducer::value_type lane[group_size];
      for (auto& value : lane) value = reducer.identity();
      Index i = begin + group;
      for (; i + (lanes - groups) < end; i += lanes) {
        for (int k = 0; k < group_size; ++k) reducer.add(lane[k], term(i + Index{k} * groups));
      }
      for (int k = 0; k < group_size; ++k) {
        if (i + Index{k} * groups < end) reducer.add(lane[k], term(i + Index{k} * groups));
      }
      for (int k = 1; k < group_size; ++k) reducer.join(lane[0], lane[k]);
      reducer.join(total, lane[0]);
    }
    return total;
  }

  /// The whole team calls this, and its thread 0 gets the result. `scratch` holds `lanes` values.
  template <class Team, class Reducer, class Term>
  KOKKOS_FUNCTION static auto together(const Team& team, typename Reducer::value_type* scratch,
                                       const Reducer& reducer, const Term& term, Index begin, Index end) {
    if (groups == 1 && team.team_size() == 1) return alone(reducer, term, begin, end);
    const int thread = team.team_rank();
    for (int lane = thread; lane < lanes; lane += team.team_size()) {
      scratch[lane] = fold_lane(reducer, term, begin + lane, end);
    }
    team.team_barrier();
    for (int group = thread; group < groups; group += team.team_size()) {
      auto value = scratch[group];
      for (int lane = group + groups; lane < lanes; lane += groups) reducer.join(value, scratch[lane]);
      scratch[group] = value;
    }
    team.team_barrier();
    auto total = reducer.identity();
    if (thread == 0) {
      for (int group = 0; group < groups; ++group) reducer.join(total, scratch[group]);
    }
    team.team_barrier();
    return total;
  }

 private:
  /// Loads four terms before adding any, to keep them in flight together.
  template <class Reducer, class Term>
  KOKKOS_FUNCTION static auto fold_lane(const Reducer& reducer, const Term& term, Index i, Index end) {
    constexpr Index step = lanes;
    auto value = reducer.identity();
    for (; i + 3 * step < end; i += 4 * step) {
      const decltype(term(i)) terms[] = {term(i), term(i + step), term(i + 2 * step), term(i + 3 * step)};
      for (const auto& next : terms) reducer.add(value, next);
    }
    for (; i < end; i += step) reducer.add(value, term(i));
    return value;
  }
};

template <class Space>
using FoldFor = std::conditional_t<is_host_space<Space>, Fold<1, 8>, Fold<16, 16>>;

/// One team for each range. A job has `reducer`, `term(i)`, `range(k)` and `store(k, value)`.
template <class Space, class Job>
struct FoldRanges {
  using Tree = FoldFor<Space>;
  using Value = typename decltype(Job::reducer)::value_type;
  static constexpr std::size_t scratch_size = scratch_bytes<Value>(Tree::lanes);

  Job job;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    const Kokkos::pair<Index, Index> range = job.range(team.league_rank());
    if (range.first > range.second) return;
    auto* lanes = take_scratch<Value>(team, scratch, Tree::lanes);
    const Value value = Tree::together(team, lanes, job.reducer, job.term, range.first, range.second);
    if (team.team_rank() == 0) job.store(team.league_rank(), value);
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Kokkos::pair<Index, Index> range = job.range(team.league_rank());
    if (range.first > range.second || team.team_rank() != 0) return;
    job.store(team.league_rank(), Tree::alone(job.reducer, job.term, range.first, range.second));
  }
};

/// Folds and stores `count` ranges, skipping any that ends before it begins. `work` is 0 if not known.
template <class Space, class Job>
void fold_ranges(const Space& space, const std::string& label, Index count, Index work, const Job& job) {
  launch::Request request;
  request.league_size = count;
  request.work = work;
  request.tuned_team_size = reducing_team_size<Space>;
  request.scratch_per_team = FoldRanges<Space, Job>::scratch_size;
  launch::parallel_for(space, label, request, FoldRanges<Space, Job>{job});
}

/// The term that reads an array.
template <class T>
struct Load {
  const T* data;
  KOKKOS_FUNCTION T operator()(Index i) const { return data[i]; }
};

}  // namespace seidel::detail
