// Team launches that cannot fail for their size or scratch. docs/launch.md is the guide.
#pragma once

#include <seidel/launch/decide.hpp>
#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/launch/detail/kernels.hpp>
#include <seidel/launch/detail/query.hpp>
#include <seidel/launch/plan_cache.hpp>
#include <seidel/support/detail/openmp_threads.hpp>
#include <string>
#include <type_traits>

namespace seidel::detail {

template <class Space, class Functor>
struct ForLaunch {
  using Team = const launch::Team<Space>&;
  static constexpr launch::Pattern pattern = launch::Pattern::parallel_for;
  static constexpr bool has_plain = std::is_invocable_v<const Functor&, Team>;
  static constexpr bool has_scratch = std::is_invocable_v<const Functor&, Team, launch::Scratch>;

  const Functor& functor;

  template <bool with_scratch>
  ForKernel<Space, Functor, with_scratch> kernel(int level) const {
    return {functor, {level}};
  }

  template <class Policy, class Kernel>
  void run(const std::string& label, const Policy& policy, const Kernel& kernel) const {
    const AllThreads threads(policy.space(), label);
    Kokkos::parallel_for(label, policy, kernel);
  }
};

/// For a functor with `run_alone(league_rank)`. Where a host plan comes to a single thread, that is the
/// calling one, and no pool is woken, unless a tool is listening for kernels.
template <class Space, class Functor>
struct LoneForLaunch : ForLaunch<Space, Functor> {
  template <class Policy, class Kernel>
  void run(const std::string& label, const Policy& policy, const Kernel& kernel) const {
    if constexpr (Backend<Space>::is_synchronous) {
      if (policy.league_size() == 1 && policy.team_size() == 1 && may_run_alone<Space>()) {
        return this->functor.run_alone(0);
      }
    }
    ForLaunch<Space, Functor>::run(label, policy, kernel);
  }
};

template <class Space, class Functor, class Reducer, class Value, class Result>
struct ReduceLaunch {
  using Team = const launch::Team<Space>&;
  static constexpr launch::Pattern pattern = launch::Pattern::parallel_reduce;
  static constexpr bool has_plain = std::is_invocable_v<const Functor&, Team, Value&>;
  static constexpr bool has_scratch = std::is_invocable_v<const Functor&, Team, launch::Scratch, Value&>;
  static_assert(!std::is_array_v<Value> && !std::is_pointer_v<Value>,
                "seidel::launch::parallel_reduce takes no array-valued reduction; use a fixed-size struct.");

  const Functor& functor;
  Reducer reducer;
  Result& result;

  template <bool with_scratch>
  ReduceKernel<Space, Functor, Reducer, Value, with_scratch> kernel(int level) const {
    return {functor, reducer, {level}};
  }

  template <class Policy, class Kernel>
  void run(const std::string& label, const Policy& policy, const Kernel& kernel) const {
    const AllThreads threads(policy.space(), label);
    Kokkos::parallel_reduce(label, policy, kernel, result);
  }
};

template <class Space, class Launch>
launch::CachedPlan make_plan(const Space& space, const std::string& label, const launch::Request& request,
                             const Launch& launcher, const launch::Settings& settings) {
  using launch::Variant;
  const auto restricted = [&](const launch::Limits& real) {
    return settings.limits ? tighten(real, *settings.limits) : real;
  };
  const launch::Limits device = device_limits(space);
  const int vector = fit_vector_length(request, restricted(device));
  const auto query = [&](Variant variant, const auto& kernel) {
    return query_threads<Launch::pattern>(space, device, request, variant, vector, kernel);
  };

  launch::Limits limits = device;
  limits.with_level0 = limits.with_level1 = limits.without_scratch = {0, 0};
  if constexpr (Launch::has_plain) {
    limits.without_scratch = query(Variant::no_scratch, launcher.template kernel<false>(0));
  }
  if constexpr (Launch::has_scratch) {
    limits.with_level0 = query(Variant::level0_scratch, launcher.template kernel<true>(0));
    limits.with_level1 = query(Variant::level1_scratch, launcher.template kernel<true>(1));
  }
  return {label, ceil_power_of_two(request.work > 0 ? request.work : request.league_size),
          decide(label, Launch::pattern, request, restricted(limits), settings)};
}

template <class Space, class Launch>
launch::Shape shape_for(const Space& space, const std::string& label, const launch::Request& request,
                        const Launch& launcher) {
  static_assert(
      Launch::has_plain || Launch::has_scratch,
      "seidel::launch needs a const operator() that takes the team, then a seidel::launch::Scratch if "
      "it uses scratch, then the value if it reduces.");
  static_assert(
      !is_valid<ShmemSizeCall, std::decay_t<decltype(launcher.functor)>>,
      "seidel::launch takes scratch sizes from the Request, not from the functor's team_shmem_size.");
  check_request(label, request);
  if (wants_scratch(request) && !Launch::has_scratch) {
    fail(label,
         "the request asks for scratch, but no operator() of the functor takes a seidel::launch::Scratch");
  }
  if (!wants_scratch(request) && !Launch::has_plain) {
    fail(label, "the functor needs a seidel::launch::Scratch, but the request asks for no scratch");
  }

  const PlanKey key(&type_token<Launch>, label, request, device_id(space), space.concurrency());
  return PlanCache::instance().find_or_make(key, [&](const launch::Settings& settings) {
    return make_plan(space, label, request, launcher, settings);
  });
}

template <class Space, class Launch>
void run_planned(const Space& space, const std::string& label, const launch::Request& request,
                 const Launch& launcher, const launch::Shape& shape) {
  const auto policy = make_policy<std::decay_t<decltype(launcher.functor)>>(space, request, shape);
  if (shape.variant == launch::Variant::no_scratch) {
    if constexpr (Launch::has_plain) launcher.run(label, policy, launcher.template kernel<false>(0));
  } else if constexpr (Launch::has_scratch) {
    launcher.run(label, policy, launcher.template kernel<true>(scratch_level(shape.variant)));
  }
}

template <class Space, class Launch>
void plan_and_run(const Space& space, const std::string& label, const launch::Request& request,
                  const Launch& launcher) {
  run_planned(space, label, request, launcher, shape_for(space, label, request, launcher));
}

/// For a functor that is right only with its tuned team size. Runs nothing, and returns false, if the plan
/// has another, or if there is none.
template <class Space, class Functor>
bool try_with_tuned_team(const Space& space, const std::string& label, const launch::Request& request,
                         const Functor& functor) {
  const ForLaunch<Space, Functor> launcher{functor};
  launch::Shape shape;
  try {
    shape = shape_for(space, label, request, launcher);
  } catch (const Error&) {
    return false;
  }
  if (shape.source == launch::Source::kokkos_auto || shape.team_size != request.tuned_team_size) return false;
  run_planned(space, label, request, launcher, shape);
  return true;
}

}  // namespace seidel::detail

namespace seidel::launch {

/// Runs `functor(team)`, or `functor(team, Scratch)` if the request asks for scratch and it fits.
template <class Space, class Functor>
void parallel_for(const Space& space, const std::string& label, const Request& request,
                  const Functor& functor) {
  detail::plan_and_run(space, label, request, detail::ForLaunch<Space, Functor>{functor});
}

/// Like parallel_for, with the thread's partial value as the functor's last argument. As in Kokkos,
/// `result` is a variable, a View of rank 0 or a reducer, and the order of the joins is not fixed.
template <class Space, class Functor, class Result>
void parallel_reduce(const Space& space, const std::string& label, const Request& request,
                     const Functor& functor, Result&& result) {
  using Plain = std::remove_cv_t<std::remove_reference_t<Result>>;
  if constexpr (detail::is_valid<detail::ReducerMember, Plain>) {
    const auto view = result.view();
    using Launch = detail::ReduceLaunch<Space, Functor, Plain, typename Plain::value_type, decltype(view)>;
    detail::plan_and_run(space, label, request, Launch{functor, result, view});
    if (std::is_same_v<typename decltype(view)::memory_space, Kokkos::HostSpace>) {
      detail::fence(space, "seidel::launch::parallel_reduce");
    }
  } else if constexpr (Kokkos::is_view<Plain>::value) {
    static_assert(detail::rank_of<Plain> == 0,
                  "seidel::launch::parallel_reduce needs a result View of rank 0.");
    using Launch =
        detail::ReduceLaunch<Space, Functor, detail::NoReducer, typename Plain::value_type, const Plain>;
    detail::plan_and_run(space, label, request, Launch{functor, {}, result});
  } else {
    using Launch = detail::ReduceLaunch<Space, Functor, detail::NoReducer, Plain, Plain>;
    detail::plan_and_run(space, label, request, Launch{functor, {}, result});
  }
}

}  // namespace seidel::launch
