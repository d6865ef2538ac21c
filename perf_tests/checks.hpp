// A benchmark's result counts only if it is right.
#pragma once

#include <algorithm>
#include <cmath>
#include <seidel/support/error.hpp>
#include <string>
#include "types.hpp"

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class Actual, class Expected>
void require_close(const std::string& what, const Actual& actual, const Expected& expected) {
  const auto a = on_host(actual);
  const auto e = on_host(expected);
  double scale = 0;
  for (std::size_t i = 0; i < e.size(); ++i) scale = std::max(scale, std::abs(e(i)));
  for (std::size_t i = 0; i < e.size(); ++i) {
    const bool is_close = std::abs(a(i) - e(i)) <= 1e-11 * scale;
    if (!is_close) throw seidel::Error(what + " is wrong in row " + std::to_string(i));
  }
}
