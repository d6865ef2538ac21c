#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <vector>
#include "types.hpp"

template <class Work>
double milliseconds(const Work& work) {
  const Space space;
  space.fence();
  const Kokkos::Timer timer;
  work();
  space.fence();
  return 1e3 * timer.seconds();
}

inline double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// For slow work that must be undone first.
template <class Undo, class Work>
double median_of_three(const Undo& undo, const Work& work) {
  std::vector<double> times(3);
  for (double& time : times) {
    undo();
    time = milliseconds(work);
  }
  return median(times);
}

/// Each run's median over at least 11 turns, after one to warm up. Quick runs get more turns, for up
/// to 0.2 s each. A run starts on an idle device, and must itself wait for its work.
inline std::vector<double> median_milliseconds_in_turns(const std::vector<std::function<void()>>& runs) {
  for (const auto& run : runs) run();
  std::vector<std::vector<double>> times(runs.size());
  std::vector<std::size_t> order(runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(1);
  const Kokkos::Timer total;
  for (int turn = 0; turn < 11 || (turn < 1001 && total.seconds() < 0.2 * static_cast<double>(runs.size()));
       ++turn) {
    // What ran last decides what is in the cache, so each turn has its own order.
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t k : order) {
      Space().fence();
      const Kokkos::Timer timer;
      runs[k]();
      times[k].push_back(1e3 * timer.seconds());
    }
  }
  std::vector<double> medians(runs.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

/// For work that does not wait: a fence follows it.
inline double median_milliseconds(const std::function<void()>& work) {
  const Space space;
  return median_milliseconds_in_turns({[&] {
    work();
    space.fence();
  }})[0];
}
