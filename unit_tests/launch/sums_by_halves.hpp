#pragma once

#include <seidel/support/detail/float_order.hpp>
#include <vector>

namespace test {

/// Each value becomes the sum of its run of `lanes`, in which the upper half is added to the lower,
/// repeatedly.
inline std::vector<double> sums_by_halves(const std::vector<double>& values, int lanes) {
  SEIDEL_KEEP_ORDER
  std::vector<double> sums;
  for (auto first = values.begin(); first != values.end(); first += lanes) {
    std::vector<double> run(first, first + lanes);
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int k = 0; k < half; ++k) run[k] += run[k + half];
    }
    sums.insert(sums.end(), lanes, run[0]);
  }
  return sums;
}

}  // namespace test
