#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace seidel::detail {

/// The type of index arithmetic, whatever the types in which indices are stored.
using Index = std::int64_t;

// std::min and std::max are not callable on every device, and Kokkos has its own only from 3.6.
template <class T>
KOKKOS_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

struct Larger {
  KOKKOS_FUNCTION double operator()(double a, double b) const { return larger(a, b); }
};

KOKKOS_INLINE_FUNCTION constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

/// The least k with 2^k >= n, at most 62.
constexpr int ceil_log2(Index n) {
  if (n <= 1) return 0;
  int k = 0;
  for (int step = 32; step > 0; step /= 2) {
    if ((n - 1) >> (k + step) != 0) k += step;
  }
  return k < 62 ? k + 1 : 62;
}

constexpr Index ceil_power_of_two(Index n) { return Index{1} << ceil_log2(n); }

/// For n >= 1.
constexpr int floor_power_of_two(int n) { return static_cast<int>(ceil_power_of_two(Index{n} + 1) / 2); }

/// The first i in [begin, end) for which `reached(i)` holds, or end. `reached` must be monotone.
template <class Predicate>
KOKKOS_FUNCTION Index first_where(Index begin, Index end, const Predicate& reached) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    if (reached(middle)) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return begin;
}

/// The same, in steps that grow with the logarithm of the answer's distance from a guess in [begin, end].
template <class Predicate>
KOKKOS_FUNCTION Index first_where_near(Index guess, Index begin, Index end, const Predicate& reached) {
  Index low = guess, high = guess;
  for (Index step = 1; low > begin && reached(low - 1); step *= 2) {
    high = low - 1;
    low = larger(begin, low - step);
  }
  for (Index step = 1; high < end && !reached(high); step *= 2) {
    low = high + 1;
    high = smaller(end, high + step);
  }
  return first_where(low, high, reached);
}

/// A well-mixed hash of two integers, built on the SplitMix64 finalizer.
KOKKOS_INLINE_FUNCTION constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t h = a;
  for (int round = 0; round < 2; ++round) {
    h += 0x9e3779b97f4a7c15;
    h = (h ^ (h >> 30)) * 0xbf58476d1ce4e5b9;
    h = (h ^ (h >> 27)) * 0x94d049bb133111eb;
    h = (h ^ (h >> 31)) + b;
  }
  return h;
}

}  // namespace seidel::detail
