// A reducing kernel is written once, as a job for some threads: a whole team with scratch, or one thread.
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/reduce/detail/fold.hpp>
#include <seidel/reduce/detail/reducers.hpp>
#include <string>

namespace seidel::detail {

/// Counts one more of `expected` teams as done, and tells the last that it is. What each wrote before
/// is then visible to the last, which also puts the counter back to 0.
KOKKOS_INLINE_FUNCTION bool is_last_to_arrive(int* counter, Index expected) {
  Kokkos::memory_fence();
  if (Kokkos::atomic_fetch_add(counter, 1) + 1 < expected) return false;
  Kokkos::memory_fence();
  *counter = 0;
  return true;
}

template <class Space>
struct OneThread {
  static constexpr bool is_team = false;

  KOKKOS_FUNCTION int rank() const { return 0; }
  KOKKOS_FUNCTION int size() const { return 1; }
  KOKKOS_FUNCTION bool leads() const { return true; }
  KOKKOS_FUNCTION void sync() const {}
  KOKKOS_FUNCTION bool agree(bool leaders_answer) const { return leaders_answer; }

  template <class Reducer, class Term>
  KOKKOS_FUNCTION auto fold(const Reducer& reducer, const Term& term, Index begin, Index end,
                            Index stride = FoldFor<Space>::chunk) const {
    return FoldFor<Space>::alone(reducer, term, begin, end, stride);
  }

  template <class Reducer, class Value>
  KOKKOS_FUNCTION Value join_threads(const Reducer& /*reducer*/, const Value& mine) const {
    return mine;
  }
};

template <class Space>
struct WholeTeam {
  static constexpr bool is_team = true;
  const launch::Team<Space>& team;
  void* scratch;

  KOKKOS_FUNCTION int rank() const { return team.team_rank(); }
  KOKKOS_FUNCTION int size() const { return team.team_size(); }
  KOKKOS_FUNCTION bool leads() const { return rank() == 0; }
  KOKKOS_FUNCTION void sync() const { team.team_barrier(); }

  KOKKOS_FUNCTION bool agree(bool leaders_answer) const {
    int answer = leaders_answer ? 1 : 0;
    team.team_broadcast(answer, 0);
    if (!Backend<Space>::broadcast_is_barrier) sync();
    return answer != 0;
  }

  /// Only the leader gets the result. Overwrites the scratch.
  template <class Reducer, class Term>
  KOKKOS_FUNCTION auto fold(const Reducer& reducer, const Term& term, Index begin, Index end,
                            Index stride = FoldFor<Space>::chunk) const {
    return FoldFor<Space>::together(team, static_cast<typename Reducer::value_type*>(scratch), reducer, term,
                                    begin, end, stride);
  }

  /// The leader gets the join of every thread's value, in an order that depends on the team's size.
  template <class Reducer, class Value>
  KOKKOS_FUNCTION Value join_threads(const Reducer& reducer, const Value& mine) const {
    constexpr int lanes = FoldFor<Space>::lanes;
    auto* const values = static_cast<Value*>(scratch);
    Value total = reducer.identity();
    for (int first = 0; first < size(); first += lanes) {
      const int lane = rank() - first;
      if (lane >= 0 && lane < lanes) values[lane] = mine;
      sync();
      // Each lane of the fold reads its own value before it writes there.
      reducer.join(
          total, fold(Joiner<Reducer>{reducer}, Load<Value>{values}, 0, smaller(int{lanes}, size() - first)));
    }
    return total;
  }
};

/// The scratch that a team needs to fold values of this type.
template <class Space, class Value>
inline constexpr std::size_t fold_bytes = FoldFor<Space>::lanes * sizeof(Value);

/// Scratch comes in these, to align it for any value.
struct alignas(16) ScratchUnit {
  char bytes[16];
};

constexpr std::size_t scratch_units(std::size_t bytes) {
  return (bytes + sizeof(ScratchUnit) - 1) / sizeof(ScratchUnit);
}

/// What the launch asks for, when a job needs `bytes`.
constexpr std::size_t job_scratch_bytes(std::size_t bytes) {
  return scratch_bytes<ScratchUnit>(scratch_units(bytes));
}

/// A job has `operator()(threads, league_rank)`, and says how much scratch a team needs in `scratch_size`.
template <class Space, class Job>
struct JobKernel {
  // A constant, since the SpMV is slower with a variable. A job may ask the launch for more, which follows.
  static constexpr std::size_t units = scratch_units(Job::scratch_size);

  Job job;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    if constexpr (Backend<Space>::cooperating_team_size == 1) {
      if (team.team_size() == 1) return (*this)(team);
    }
    job(WholeTeam<Space>{team, take_scratch<ScratchUnit>(team, scratch, units)}, team.league_rank());
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    if (team.team_rank() == 0) run_alone(team.league_rank());
  }

  KOKKOS_FUNCTION void run_alone(Index league_rank) const { job(OneThread<Space>{}, league_rank); }
};

/// `work` is 0 if not known. A team gets `least_scratch` bytes, if that is more than the job always needs.
template <class Space, class Job>
void launch_job(const Space& space, const std::string& label, Index teams, Index work, const Job& job,
                std::size_t least_scratch = 0) {
  const std::size_t scratch = larger(std::size_t{Job::scratch_size}, least_scratch);
  using Kernel = JobKernel<Space, Job>;
  launch::Request request;
  request.league_size = teams;
  request.work = work;
  request.tuned_team_size = Backend<Space>::cooperating_team_size;
  request.scratch_per_team = job_scratch_bytes(scratch);
  const Kernel kernel{job};
  plan_and_run(space, label, request, LoneForLaunch<Space, Kernel>{{kernel}});
}

}  // namespace seidel::detail
