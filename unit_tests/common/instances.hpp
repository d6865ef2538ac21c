#pragma once

#include <vector>
#include "device.hpp"

// Earlier versions cannot partition a host backend, nor launch on it from a second thread.
#if KOKKOS_VERSION >= 40400
#define SEIDEL_TEST_INSTANCES

namespace test {

inline std::vector<Space> two_instances() {
  if (Space().concurrency() == 1) return std::vector<Space>(2);
  return Kokkos::Experimental::partition_space(Space(), std::vector<int>{1, 1});
}

}  // namespace test
#endif
