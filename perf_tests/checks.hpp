// A benchmark's result counts only if it is right.
#pragma once

#include <algorithm>
#include <cmath>
#include <seidel/sparse/csr.hpp>
#include <string>
#include "types.hpp"

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

inline seidel::CsrMatrix<double, int, int, Kokkos::HostSpace> matrix_on_host(const seidel::CsrMatrix<>& A) {
  return seidel::csr(A.num_rows, A.num_cols, on_host(A.row_map), on_host(A.entries), on_host(A.values));
}

template <class T>
auto on_device(const std::vector<T>& host) {
  return seidel::detail::to_device<Space::memory_space>(Space(), "uploaded", host);
}

template <class Actual, class Expected>
void require_close(const std::string& what, const Actual& actual, const Expected& expected,
                   double tolerance = 1e-11) {
  const auto a = on_host(actual);
  const auto e = on_host(expected);
  double scale = 0;
  for (std::size_t i = 0; i < e.size(); ++i) scale = std::max(scale, std::abs(e(i)));
  for (std::size_t i = 0; i < e.size(); ++i) {
    const bool is_close = std::abs(a(i) - e(i)) <= tolerance * scale;
    if (!is_close) throw seidel::Error(what + " is wrong in row " + std::to_string(i));
  }
}
