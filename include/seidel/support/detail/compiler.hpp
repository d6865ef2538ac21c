// Hints to the compiler about loops.
#pragma once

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
