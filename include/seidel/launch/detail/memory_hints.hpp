// Hints to the caches and the compiler. None changes a result.
#pragma once

#include <cstdint>
#include <seidel/launch/detail/backend.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// Loads a value that nothing will read again soon, so that the cache drops it before the vectors.
template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION T load_once(const T* address) {
#ifdef SEIDEL_IN_DEVICE_CODE
  if constexpr (Backend<Space>::streams_loads && std::is_arithmetic_v<T>) {
#ifdef __CUDA_ARCH__
    return __ldcs(address);
#else
    return __builtin_nontemporal_load(address);
#endif
  } else {
    return *address;
  }
#else
  return *address;
#endif
}

/// Has a value computed by this point. A GPU's compiler would rather do that at its first use, even after a
/// wait.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T computed_now(const T& value) {
#ifdef __CUDA_ARCH__
  struct Words {
    unsigned word[sizeof(T) / sizeof(unsigned)];
  };
  auto words = detail::bit_cast<Words>(value);
  for (unsigned& word : words.word) asm volatile("" : "+r"(word));
  return detail::bit_cast<T>(words);
#else
  return value;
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

/// Has an NVIDIA GPU fetch the element into its shared cache, which costs no register.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_on_gpu([[maybe_unused]] const T* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// As `prefetch`, for `count` elements from there on.
template <int count, class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_run(const T* address, int distance = 0) {
  constexpr int in_a_line = larger<int>(64 / sizeof(T), 1);
  for (int k = 0; k < count; k += in_a_line) prefetch(address, distance + k);
}

}  // namespace seidel::detail
