// What an execution space instance says about its device and its queue.
#pragma once

#include <cstdint>
#include <seidel/launch/detail/backend.hpp>

namespace seidel::detail {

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

template <class Space>
bool host_may_overtake(const Space& /*space*/) {
  return false;
}

/// Whether an instance can run on another library's stream, to which `on` gets a pointer.
template <class Space>
struct ForeignStream {
  static constexpr bool is_possible = false;
};

/// Sets the flag, after all that this thread has written or seen.
KOKKOS_INLINE_FUNCTION void signal_host(volatile int* flag) {
#ifdef __CUDA_ARCH__
  __threadfence_system();
#endif
  *flag = 1;
}

#ifdef KOKKOS_ENABLE_CUDA
/// Before Pascal, and on Windows, the host must not touch managed memory until a kernel has ended.
inline bool host_may_overtake(const Kokkos::Cuda& space) {
  return space.cuda_device_prop().concurrentManagedAccess != 0;
}
inline int device_id(const Kokkos::Cuda& space) { return space.cuda_device(); }
inline std::uintptr_t queue_id(const Kokkos::Cuda& space) {
  return reinterpret_cast<std::uintptr_t>(space.cuda_stream());
}

template <>
struct ForeignStream<Kokkos::Cuda> {
  static constexpr bool is_possible = true;
  static Kokkos::Cuda on(void* stream) { return Kokkos::Cuda(*static_cast<cudaStream_t*>(stream)); }
};
#endif

#ifdef KOKKOS_ENABLE_HIP
inline int device_id(const HipSpace& space) { return space.hip_device(); }
inline std::uintptr_t queue_id(const HipSpace& space) {
  return reinterpret_cast<std::uintptr_t>(space.hip_stream());
}

template <>
struct ForeignStream<HipSpace> {
  static constexpr bool is_possible = true;
  static HipSpace on(void* stream) { return HipSpace(*static_cast<hipStream_t*>(stream)); }
};
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40000
inline int device_id(const SyclSpace& space) {
  return static_cast<int>(mix(std::hash<sycl::device>()(space.sycl_queue().get_device()),
                              std::hash<sycl::context>()(space.sycl_queue().get_context())));
}
#endif

}  // namespace seidel::detail
