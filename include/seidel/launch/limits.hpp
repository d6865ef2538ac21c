#pragma once

#include <Kokkos_Macros.hpp>
#include <algorithm>
#include <cstddef>
#include <limits>

namespace seidel::launch {

/// `blackwell` also stands for NVIDIA generations after it.
enum class Architecture {
  serial,
  openmp,
  threads,
  kepler,
  maxwell,
  pascal,
  volta,
  turing,
  ampere,
  ada,
  hopper,
  blackwell,
  hip_wave32,
  hip_wave64,
  sycl,
  unknown
};

/// Kokkos' answers for one variant of a functor, in threads: team size times vector length.
struct ThreadCounts {
  int maximum = 1024;  ///< 0 if the variant cannot run
  int recommended = 1024;
};

/// All that bounds a launch of one functor on one device. The defaults restrict nothing.
struct Limits {
  Architecture architecture = Architecture::unknown;
  int kokkos_version = KOKKOS_VERSION;
  int concurrency = 1;  ///< threads resident at once
  int max_vector_length = 1024;
  std::size_t level0_bytes = std::numeric_limits<std::size_t>::max();  ///< for one team
  std::size_t level1_bytes = std::numeric_limits<std::size_t>::max();  ///< for one team
  ThreadCounts with_level0;
  ThreadCounts with_level1;
  ThreadCounts without_scratch;
};

}  // namespace seidel::launch

namespace seidel::detail {

/// The architecture and version of `injected`, with the tighter of each two capacities, so that a
/// plan for the result is also valid on the real device.
inline launch::Limits tighten(const launch::Limits& real, const launch::Limits& injected) {
  const auto fewer = [](launch::ThreadCounts a, launch::ThreadCounts b) {
    return launch::ThreadCounts{std::min(a.maximum, b.maximum), std::min(a.recommended, b.recommended)};
  };
  return {injected.architecture,
          injected.kokkos_version,
          std::max(real.concurrency, injected.concurrency),
          std::min(real.max_vector_length, injected.max_vector_length),
          std::min(real.level0_bytes, injected.level0_bytes),
          std::min(real.level1_bytes, injected.level1_bytes),
          fewer(real.with_level0, injected.with_level0),
          fewer(real.with_level1, injected.with_level1),
          fewer(real.without_scratch, injected.without_scratch)};
}

}  // namespace seidel::detail
