// Everything that differs between the supported Kokkos versions, 3.4 to 5.2.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <string>
#include <type_traits>

#if KOKKOS_VERSION < 30400
#error "Seidel needs Kokkos 3.4 or later."
#endif

// Declares the volatile join that Kokkos before 3.7 calls, in terms of the class's plain join.
#if KOKKOS_VERSION < 30700
#define SEIDEL_VOLATILE_JOIN()                                                                  \
  KOKKOS_FUNCTION void join(volatile value_type& into, const volatile value_type& from) const { \
    value_type left, right;                                                                     \
    ::seidel::detail::copy_volatile(left, into);                                                \
    ::seidel::detail::copy_volatile(right, from);                                               \
    join(left, right);                                                                          \
    ::seidel::detail::copy_volatile(into, left);                                                \
  }
#else
#define SEIDEL_VOLATILE_JOIN()
#endif

namespace seidel::detail {

#if KOKKOS_VERSION < 30700
namespace math = Kokkos::Experimental;

template <class To, class From>
KOKKOS_FUNCTION void copy_volatile(To& to, const From& from) {
  for (std::size_t i = 0; i < sizeof(To); ++i) {
    reinterpret_cast<volatile char*>(&to)[i] = reinterpret_cast<const volatile char*>(&from)[i];
  }
}
#else
namespace math = Kokkos;
#endif

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION < 40000
using HipSpace = Kokkos::Experimental::HIP;
inline constexpr int hip_wavefront_width = Kokkos::Experimental::Impl::HIPTraits::WarpSize;
#elif defined(KOKKOS_ENABLE_HIP)
using HipSpace = Kokkos::HIP;
inline constexpr int hip_wavefront_width = Kokkos::Impl::HIPTraits::WarpSize;
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION < 40500
using SyclSpace = Kokkos::Experimental::SYCL;
#elif defined(KOKKOS_ENABLE_SYCL)
using SyclSpace = Kokkos::SYCL;
#endif

template <class Space, class Memory>
inline constexpr bool can_access = Kokkos::SpaceAccessibility<Space, Memory>::accessible;

/// Without one, a slow warp can read the result of the next reduction.
inline constexpr bool team_reduction_ends_in_barrier = KOKKOS_VERSION >= 30700;

// Memory that a device writes and the host reads with no copy between them.
#if defined(KOKKOS_HAS_SHARED_HOST_PINNED_SPACE)
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_SYCL)
using PinnedSpace = Kokkos::Experimental::SYCLSharedUSMSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

template <class Space>
void fence(const Space& space, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION < 30500
  space.fence();
#else
  space.fence(label);
#endif
}

/// A Kokkos Tools region that lasts as long as this object.
class Region {
 public:
  explicit Region(const std::string& label) { Kokkos::Profiling::pushRegion(label); }
  ~Region() { Kokkos::Profiling::popRegion(); }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
};

/// View::rank is an enumerator before 4.1 and a function object after it.
template <class View>
inline constexpr int rank_of = static_cast<int>(View::traits::rank);

}  // namespace seidel::detail
