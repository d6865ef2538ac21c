// The instructions of particular backends that the sweeps use. Each has a plain fallback.
#pragma once

#include <memory>
#include <seidel/support/backend.hpp>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace seidel::detail {

/// Loads a value that nothing will read again soon, so that the cache drops it before the vectors.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_once(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_arithmetic_v<T>) {
    return __ldcs(address);
  } else {
    return *address;
  }
#else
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

/// Asks Linux to back the untouched host memory with large pages, across which a CPU prefetches further.
inline void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21;
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes - bytes % page, MADV_HUGEPAGE);
#endif
}

/// For a thread that waits for another.
KOKKOS_INLINE_FUNCTION void pause_briefly() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  __nanosleep(500);
#endif
}

/// The threads that execute in step with this one.
class Lockstep {
 public:
  KOKKOS_FUNCTION Lockstep() {  // NOLINT(modernize-use-equals-default)
#ifdef __CUDA_ARCH__
    threads_ = __activemask();
#endif
  }

  /// All of them must call this together.
  KOKKOS_FUNCTION bool any(bool holds) const {
#ifdef __CUDA_ARCH__
    return __any_sync(threads_, holds) != 0;
#else
    return threads_ != 0 && holds;
#endif
  }

 private:
  unsigned threads_ = 1;
};

}  // namespace seidel::detail
