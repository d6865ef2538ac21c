// Each execution space's entry in the table of traits, or another's that is injected in its place.
#pragma once

#include <seidel/launch/detail/backend_table.hpp>

namespace seidel::detail {

template <class Space>
struct OwnBackend : std::conditional_t<std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>,
                                       CpuBackend, GpuBackend> {};

#ifdef KOKKOS_ENABLE_SERIAL
template <>
struct OwnBackend<Kokkos::Serial> : CpuBackend {
  static constexpr bool has_one_thread = true;
  static constexpr bool is_synchronous = true;
};
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template <>
struct OwnBackend<Kokkos::OpenMP> : CpuBackend {
  static constexpr bool is_synchronous = true;
};
#endif

#ifdef KOKKOS_ENABLE_THREADS
template <>
struct OwnBackend<Kokkos::Threads> : CpuBackend {
  static constexpr bool is_synchronous = true;
};
#endif

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct OwnBackend<Kokkos::Cuda> : CudaBackend {};
#endif

#ifdef KOKKOS_ENABLE_HIP
template <>
struct OwnBackend<HipSpace> : HipBackend<hip_wavefront_width> {};
#endif

#ifdef KOKKOS_ENABLE_SYCL
template <>
struct OwnBackend<SyclSpace> : SyclBackend {};
#endif

/// The guest's kernels and sizes on a machine that is not the guest's. What only hardware can give is the
/// machine's, and is used only if the guest has it too.
template <class Guest, class Machine>
struct StandIn : Guest {
  static constexpr int subgroup_width = Machine::subgroup_width;
  static constexpr bool shuffles =
      Guest::shuffles && Machine::shuffles && Guest::subgroup_width == subgroup_width;
  static constexpr bool streams_loads = Guest::streams_loads && Machine::streams_loads;
  static constexpr bool broadcast_is_barrier = Guest::broadcast_is_barrier && Machine::broadcast_is_barrier;
  static constexpr bool is_synchronous = Machine::is_synchronous;
  static constexpr bool grows_scratch = Machine::grows_scratch;
  static constexpr int team_size = Machine::team_size, cooperating_team_size = Machine::cooperating_team_size;
  static constexpr int wide_bundle_occupancy = Machine::wide_bundle_occupancy;
  using FullOccupancy =
      std::conditional_t<std::is_same_v<typename Guest::FullOccupancy, Kokkos::LaunchBounds<>>,
                         Kokkos::LaunchBounds<>, typename Machine::FullOccupancy>;
};

template <class Space>
struct Backend : OwnBackend<Space> {};

// Every file of a program must have the same SEIDEL_STAND_IN.
#ifdef SEIDEL_STAND_IN
namespace guests {
using hip64 = HipBackend<64>;
using hip32 = HipBackend<32>;
using sycl = SyclBackend;
}  // namespace guests

template <>
struct Backend<Kokkos::DefaultExecutionSpace>
    : StandIn<guests::SEIDEL_STAND_IN, OwnBackend<Kokkos::DefaultExecutionSpace>> {};
#endif

}  // namespace seidel::detail
