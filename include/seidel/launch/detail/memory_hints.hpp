// Hints to the caches. None changes a result.
#pragma once

#include <cstdint>
#include <seidel/launch/detail/backend.hpp>

namespace seidel::detail {

/// Loads a value that nothing will read again soon, so that the cache drops it before the vectors.
template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION T load_once(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (Backend<Space>::streams_loads && std::is_arithmetic_v<T>) {
    return __ldcs(address);
  } else {
    return *address;
  }
#else
#ifdef SEIDEL_IN_DEVICE_CODE
  static_assert(!Backend<Space>::streams_loads, "load_once has no instruction for this backend.");
#endif
  return *address;
#endif
}

/// Has a CPU fetch the element at that distance, which may lie outside the array.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const T* address, [[maybe_unused]] int distance) {
#if defined(__GNUC__) && !defined(SEIDEL_IN_DEVICE_CODE)
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(address) + distance * sizeof(T);
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
#endif
}

}  // namespace seidel::detail
