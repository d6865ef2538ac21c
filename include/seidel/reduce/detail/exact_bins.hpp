// A CPU thread's exact sum in its cache: an integer for each exponent and sign, to which mantissas
// add with no shift (after R. M. Neal's large superaccumulator). A full bin goes to the digits.
#pragma once

#include <seidel/reduce/detail/exact_digits.hpp>

namespace seidel::detail::exact {

/// Takes 128 KiB of stack for products, and 32 KiB otherwise.
template <bool multiplies>
class Bins {
 public:
  /// Terms between two flushes: the 128 bits of a product's bin leave room for that many.
  static constexpr int capacity = 1 << 21;

  KOKKOS_FUNCTION explicit Bins(const SharedSum& shared) : shared_(shared) {}

  /// Adds x * y, or x.
  KOKKOS_FORCEINLINE_FUNCTION void add(double x, double y) {
    const auto a = bit_cast<Bits>(x);
    const auto b = bit_cast<Bits>(y);
    if (!is_normal(a) || (multiplies && !is_normal(b))) return add_rare(x, y);
    if constexpr (multiplies) {
      const Wide product = multiply({mantissa_of(a), 0, false}, {mantissa_of(b), 0, false});
      auto& bin = bins_[2 * (exponent_of(a) + exponent_of(b)) + ((a ^ b) >> 63)];
      bin[0] += product.low;
      bin[1] += product.high + (bin[0] < product.low ? 1 : 0);
    } else {
      const Bits bin = 2 * exponent_of(a) + (a >> 63);
      bins_[bin][0] += mantissa_of(a);
      if (bins_[bin][0] >= top_bit) empty_bin(bin);
    }
  }

  KOKKOS_FUNCTION void flush() {
    for (Bits first = 0; first < count; first += 32) {
      Bits any = 0;
      for (Bits k = 0; k < 32; ++k) {
        for (const Bits word : bins_[first + k]) any |= word;
      }
      for (Bits k = 0; any != 0 && k < 32; ++k) empty_bin(first + k);
    }
  }

 private:
  static constexpr int factors = multiplies ? 2 : 1;
  static constexpr Bits count = Bits{2} * 2048 * factors;
  static constexpr Bits top_bit = Bits{1} << 63;

  KOKKOS_FUNCTION static Bits exponent_of(Bits bits) { return bits << 1 >> 53; }
  KOKKOS_FUNCTION static Bits mantissa_of(Bits bits) { return (bits << 11 | top_bit) >> 11; }
  KOKKOS_FUNCTION static bool is_normal(Bits bits) { return exponent_of(bits) - 1 < 2046; }

  /// Zeros, which add nothing, subnormals, and terms that are not finite.
  KOKKOS_FUNCTION void add_rare(double x, double y) const {
    const bool has_zero = bit_cast<Bits>(x) << 1 == 0 || bit_cast<Bits>(y) << 1 == 0;
    if (!has_zero || !is_finite(x) || !is_finite(y)) shared_.add(x, y);
  }

  KOKKOS_FUNCTION void empty_bin(Bits bin) {
    const int position = static_cast<int>(bin / 2) - 1075 * factors - unit_exponent;
    shared_.add(Wide{bins_[bin][0], multiplies ? bins_[bin][factors - 1] : 0, position, bin % 2 == 1});
    for (Bits& word : bins_[bin]) word = 0;
  }

  SharedSum shared_;
  Bits bins_[count][factors] = {};
};

}  // namespace seidel::detail::exact
