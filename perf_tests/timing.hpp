#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <vector>

template <class Work>
double milliseconds(const Work& work) {
  const Kokkos::DefaultExecutionSpace space;
  space.fence();
  const Kokkos::Timer timer;
  work();
  space.fence();
  return 1e3 * timer.seconds();
}

/// The median of at least 11 fenced runs after one to warm up. Quick work runs more often, up to 0.2 s.
template <class Work>
double median_milliseconds(const Work& work) {
  work();
  std::vector<double> times;
  for (double total = 0; times.size() < 11 || (total < 200 && times.size() < 1001); total += times.back()) {
    times.push_back(milliseconds(work));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}
