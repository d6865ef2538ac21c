// What kernels and caches need to know about an execution space.
#pragma once

#include <cstdint>
#include <seidel/support/integers.hpp>
#include <seidel/support/kokkos_bridge.hpp>
#include <type_traits>

// GPUs hide latency by having several loads in flight; host compilers choose for themselves.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define SEIDEL_IN_DEVICE_CODE
#define SEIDEL_PRAGMA(text) _Pragma(#text)
#define SEIDEL_UNROLL(count) SEIDEL_PRAGMA(unroll count)
#else
#define SEIDEL_UNROLL(count)
#endif

// For a host loop in which an iteration may overwrite what it reads, but nothing that another does.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define SEIDEL_INDEPENDENT _Pragma("GCC ivdep")
#else
#define SEIDEL_INDEPENDENT
#endif

namespace seidel::detail {

template <class Space>
inline constexpr bool is_host_space = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Space>
inline constexpr bool is_serial = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_serial<Kokkos::Serial> = true;
#endif

template <class Space, class Memory>
inline constexpr bool can_access = Kokkos::SpaceAccessibility<Space, Memory>::accessible;

/// The team size that Seidel's own kernels ask for; 0 leaves it to the launch layer's table.
template <class Space>
inline constexpr int tuned_team_size = is_host_space<Space> ? 0 : 256;

/// The same for kernels that add across a team. On a host, the table's size can follow the thread
/// count, and a compiler may fuse multiplies and adds differently for one thread and for several.
template <class Space>
inline constexpr int reducing_team_size = is_host_space<Space> ? 1 : 256;

/// Launch bounds that hold a kernel to the registers with which it fills a core, where that takes 2048
/// threads.
template <class Space>
struct FullOccupancy {
  using type = Kokkos::LaunchBounds<>;
};
#if defined(KOKKOS_ENABLE_CUDA) &&                                                                     \
    (defined(KOKKOS_ARCH_VOLTA70) || defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_HOPPER90) || \
     defined(KOKKOS_ARCH_BLACKWELL100) || defined(KOKKOS_ARCH_BLACKWELL103))
template <>
struct FullOccupancy<Kokkos::Cuda> {
  using type = Kokkos::LaunchBounds<1024, 2>;
};
#endif

/// Which of a backend's devices an instance runs on.
template <class Space>
int device_id(const Space& /*space*/) {
  return 0;
}

/// Equal for instances whose kernels run in the order of their submission.
template <class Space>
std::uintptr_t queue_id(const Space& space) {
  return space.impl_instance_id();
}

/// Whether a kernel has finished when its launch returns.
template <class Space>
inline constexpr bool is_synchronous = false;
#ifdef KOKKOS_ENABLE_OPENMP
template <>
inline constexpr bool is_synchronous<Kokkos::OpenMP> = true;
#endif
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_synchronous<Kokkos::Serial> = true;
#endif

/// Whether the host can watch pinned memory for a running kernel's `signal_host`.
template <class Space>
inline constexpr bool can_signal_host = false;

template <class Space>
bool host_may_overtake(const Space& /*space*/) {
  return false;
}

/// Sets the flag, after all that this thread has written or seen.
KOKKOS_INLINE_FUNCTION void signal_host(volatile int* flag) {
#ifdef __CUDA_ARCH__
  __threadfence_system();
#endif
  *flag = 1;
}

/// Whether some devices of this backend keep every started thread running while others wait for it.
template <class Space>
inline constexpr bool can_wait = false;

#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr bool can_wait<Kokkos::Cuda> = true;
template <>
inline constexpr bool can_signal_host<Kokkos::Cuda> = true;
/// Before Pascal, and on Windows, the host must not touch managed memory until a kernel has ended.
inline bool host_may_overtake(const Kokkos::Cuda& space) {
  return space.cuda_device_prop().concurrentManagedAccess != 0;
}
inline int device_id(const Kokkos::Cuda& space) { return space.cuda_device(); }
inline std::uintptr_t queue_id(const Kokkos::Cuda& space) {
  return reinterpret_cast<std::uintptr_t>(space.cuda_stream());
}
#endif

#ifdef KOKKOS_ENABLE_HIP
inline int device_id(const HipSpace& space) { return space.hip_device(); }
inline std::uintptr_t queue_id(const HipSpace& space) {
  return reinterpret_cast<std::uintptr_t>(space.hip_stream());
}
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40000
inline int device_id(const SyclSpace& space) {
  return static_cast<int>(mix(std::hash<sycl::device>()(space.sycl_queue().get_device()),
                              std::hash<sycl::context>()(space.sycl_queue().get_context())));
}
#endif

}  // namespace seidel::detail
