#include "exact_reference.hpp"
#include <cmath>
#include <cstdlib>

namespace test {

void ExactReference::add(double x, double y) {
  int x_exponent = 0;
  int y_exponent = 0;
  const auto a = static_cast<std::int64_t>(std::ldexp(std::frexp(x, &x_exponent), 53));
  const auto b = static_cast<std::int64_t>(std::ldexp(std::frexp(y, &y_exponent), 53));
  const int place = x_exponent + y_exponent - 106 - lowest_place;
  const std::int64_t sign = (a < 0) == (b < 0) ? 1 : -1;
  for (int i = 0; i < 53; i += 14) {
    for (int j = 0; j < 53; j += 14) {
      counts_.at(place + i + j) += sign * (std::abs(a) >> i & 0x3fff) * (std::abs(b) >> j & 0x3fff);
    }
  }
}

std::string ExactReference::hexadecimal() const {
  for (const int sign : {1, -1}) {
    std::vector<int> nibbles(counts_.size() / 4);
    std::int64_t carry = 0;
    for (std::size_t place = 0; place < counts_.size(); ++place) {
      carry += sign * counts_[place];
      nibbles[place / 4] += static_cast<int>(carry & 1) << place % 4;
      carry = (carry - (carry & 1)) / 2;
    }
    if (carry < 0) continue;
    std::string text = sign > 0 ? "0x" : "-0x";
    for (auto nibble = nibbles.rbegin(); nibble != nibbles.rend(); ++nibble)
      text += "0123456789abcdef"[*nibble];
    return text + "p" + std::to_string(lowest_place);
  }
  return "nan";
}

double ExactReference::to_double() const { return std::strtod(hexadecimal().c_str(), nullptr); }
float ExactReference::to_float() const { return std::strtof(hexadecimal().c_str(), nullptr); }

}  // namespace test
