// A benchmark's result counts only if it is right.
#pragma once

#include <algorithm>
#include <cmath>
#include <seidel/smoother/gauss_seidel.hpp>
#include <string>
#include "kokkos_kernels_peers.hpp"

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

/// One symmetric sweep from x, row by row in the smoother's order.
template <class HostVector>
void sweep_sequentially(const seidel::GaussSeidel<>& smoother, const HostVector& x,
                        const seidel::CsrMatrix<>& A, const Vector& device_b) {
  const auto row_map = on_host(A.row_map);
  const auto entries = on_host(A.entries);
  const auto values = on_host(A.values);
  const auto order = on_host(smoother.order());
  const auto b = on_host(device_b);
  for (std::int64_t step = 0; step < 2 * A.num_rows; ++step) {
    const int row = order(step < A.num_rows ? step : 2 * A.num_rows - 1 - step);
    double sum = 0;
    double diagonal = 0;
    for (int k = row_map(row); k < row_map(row + 1); ++k) {
      sum += values(k) * x(entries(k));
      if (entries(k) == row) diagonal += values(k);
    }
    x(row) += (b(row) - sum) / diagonal;
  }
}
