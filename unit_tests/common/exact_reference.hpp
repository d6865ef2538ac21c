#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace test {

/// Exact arithmetic by the schoolbook: a count for each binary place. The C library does the rounding.
class ExactReference {
 public:
  /// Adds x * y, for finite x and y.
  void add(double x, double y = 1);

  double to_double() const;
  float to_float() const;

 private:
  static constexpr int lowest_place = -2400;

  std::string hexadecimal() const;

  std::vector<std::int64_t> counts_ = std::vector<std::int64_t>(4800);
};

}  // namespace test
