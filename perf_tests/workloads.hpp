#pragma once

#include <cmath>
#include <cstdint>
#include <iostream>
#include <seidel/support/detail/integers.hpp>
#include <string>
#include <vector>
#include "types.hpp"

inline constexpr bool runs_on_host = std::is_same_v<Space::memory_space, Kokkos::HostSpace>;

inline std::vector<std::string> standard_workloads() {
  if (runs_on_host) return {"hpcg:80", "poisson:128", "blocks:40", "mesh:96", "circuit:1000", "coarse:24"};
  return {"hpcg:160", "poisson:200", "blocks:80", "mesh:160", "circuit:2000", "coarse:24"};
}

/// Uniform in [-1, 1], each times a random power of two from 2^0 to 2^span.
inline Vector random_vector(std::int64_t n, std::uint64_t seed, int span = 0) {
  Vector vector("random", n);
  Kokkos::parallel_for(
      "random", Kokkos::RangePolicy<Space>(0, n), KOKKOS_LAMBDA(std::int64_t i) {
        const std::uint64_t bits = seidel::detail::mix(i, seed);
        const auto power = static_cast<int>(seidel::detail::mix(bits, seed) % (span + 1));
        vector(i) = std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)), power - 63);
      });
  return vector;
}

inline void print_machine() {
  std::cout << Space::name() << ", concurrency " << Space().concurrency() << ", Kokkos " << KOKKOS_VERSION
            << '\n';
}
