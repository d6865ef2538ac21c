// For arithmetic whose order matters, under flags that let a compiler regroup it: -ffast-math and its parts,
// and icpx's default.
#pragma once

#include <Kokkos_Macros.hpp>

// The first statement of a block. Clang's compilers do not all tell by a macro that they regroup.
#if defined(__clang__) && __clang_major__ >= 12 && !defined(__NVCC__)
#define SEIDEL_KEEP_ORDER _Pragma("clang fp reassociate(off)")
#else
#define SEIDEL_KEEP_ORDER
#endif

namespace seidel::detail {

/// The same for GCC, which has no such pragma: the result is computed before it is used.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real settled(Real x) {
#if defined(__ASSOCIATIVE_MATH__) || defined(__FAST_MATH__)
  const volatile Real stored = x;
  return stored;
#else
  return x;
#endif
}

}  // namespace seidel::detail
