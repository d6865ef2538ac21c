// Asking Kokkos for the limits of a device and of a kernel on it.
#pragma once

#include <seidel/launch/decide.hpp>
#include <seidel/launch/detail/architecture_table.hpp>
#include <seidel/launch/detail/instance.hpp>
#include <seidel/launch/limits.hpp>
#include <stdexcept>

namespace seidel::detail {

template <class Space>
launch::Architecture architecture_of(const Space& /*space*/) {
  return launch::Architecture::unknown;
}
#ifdef KOKKOS_ENABLE_SERIAL
inline launch::Architecture architecture_of(const Kokkos::Serial&) { return launch::Architecture::serial; }
#endif
#ifdef KOKKOS_ENABLE_OPENMP
inline launch::Architecture architecture_of(const Kokkos::OpenMP&) { return launch::Architecture::openmp; }
#endif
#ifdef KOKKOS_ENABLE_THREADS
inline launch::Architecture architecture_of(const Kokkos::Threads&) { return launch::Architecture::threads; }
#endif
#ifdef KOKKOS_ENABLE_CUDA
inline launch::Architecture architecture_of(const Kokkos::Cuda& space) {
  return nvidia_architecture(space.cuda_device_prop().major, space.cuda_device_prop().minor);
}
#endif
#ifdef KOKKOS_ENABLE_HIP
inline launch::Architecture architecture_of(const HipSpace& space) {
  return space.hip_device_prop().warpSize == 32 ? launch::Architecture::hip_wave32
                                                : launch::Architecture::hip_wave64;
}
#endif
#ifdef KOKKOS_ENABLE_SYCL
inline launch::Architecture architecture_of(const SyclSpace&) { return launch::Architecture::sycl; }
#endif

template <class Space>
int longest_vector(const Space& /*space*/) {
  return Backend<Space>::subgroup_width == 1 ? 1 : Kokkos::TeamPolicy<Space>::vector_length_max();
}
#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40000
/// Kokkos answers with the device's largest sub-group, but a kernel may be compiled for its smallest.
inline int longest_vector(const SyclSpace& space) {
  const auto sizes = space.sycl_queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  return static_cast<int>(*std::min_element(sizes.begin(), sizes.end()));
}
#endif

/// Leaves the thread counts, which depend on the kernel, unrestricted.
template <class Space>
launch::Limits device_limits(const Space& space) {
  using Policy = Kokkos::TeamPolicy<Space>;
  launch::Limits limits;
  limits.architecture = architecture_of(space);
  limits.concurrency = space.concurrency();
  limits.max_vector_length = longest_vector(space);
  limits.level0_bytes = static_cast<std::size_t>(Policy::scratch_size_max(0));
  limits.level1_bytes = static_cast<std::size_t>(Policy::scratch_size_max(1));
  return limits;
}

/// Seidel's own functors may specialize this.
template <class Functor>
struct BoundsFor {
  using type = Kokkos::LaunchBounds<>;
};

/// Queries and launches both get their policy here: Kokkos' answers depend on its very type.
template <class Functor, class Space>
auto make_policy(const Space& space, const launch::Request& request, const launch::Shape& shape) {
  // Adding the hint with Kokkos' require() would lose the instance on the Serial backend.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::Experimental::WorkItemProperty::HintLightWeight_t,
                                    typename BoundsFor<Functor>::type>;
  const auto league_size = static_cast<int>(request.league_size);
  Policy policy = shape.source == launch::Source::kokkos_auto
                      ? Policy(space, league_size, Kokkos::AUTO, shape.vector_length)
                      : Policy(space, league_size, shape.team_size, shape.vector_length);
  if (shape.variant != launch::Variant::no_scratch) {
    // Kokkos 3 takes an int, and no level that a plan uses is larger.
    policy.set_scratch_size(scratch_level(shape.variant),
                            Kokkos::PerTeam(static_cast<int>(request.scratch_per_team)),
                            Kokkos::PerThread(static_cast<int>(request.scratch_per_thread)));
  }
  return policy;
}

template <launch::Pattern pattern, class Space, class Kernel>
launch::ThreadCounts query_threads(const Space& space, const launch::Limits& device,
                                   const launch::Request& request, launch::Variant variant, int vector,
                                   const Kernel& kernel) {
  // Debug builds of Kokkos abort in a query whose scratch does not fit even one warp.
  if (variant == launch::Variant::level0_scratch &&
      team_size_within(request, device.level0_bytes) <
          larger(1, facts_of(device.architecture).warp_size / vector)) {
    return {0, 0};
  }
  // Level-1 scratch has no bearing on the answers.
  if (variant == launch::Variant::level1_scratch) variant = launch::Variant::no_scratch;
  using Tag = std::conditional_t<pattern == launch::Pattern::parallel_for, Kokkos::ParallelForTag,
                                 Kokkos::ParallelReduceTag>;
  // Only without level-0 scratch can a shorter vector help.
  const int shortest = variant == launch::Variant::level0_scratch ? vector : 1;
  for (; vector >= shortest; vector /= 2) {
    const auto policy =
        make_policy<decltype(Kernel::functor)>(space, request, {1, vector, launch::Source::user, variant});
    try {
      const int most = policy.team_size_max(kernel, Tag());
      if (most > 0) return {most * vector, policy.team_size_recommended(kernel, Tag()) * vector};
    } catch (const std::runtime_error&) {
      // HIP throws where a kernel's own shared memory leaves too little for the scratch.
      if (variant != launch::Variant::level0_scratch) throw;
    }
  }
  return {0, 0};
}

}  // namespace seidel::detail
