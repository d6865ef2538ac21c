// A GPU thread's exact sum in registers, for terms within about 100 bits of the largest so far.
//
// Each accumulator is a double that starts at 1.5 * 2^t. Adding a far smaller number to it rounds that
// number to a multiple of 2^(t - 52), and what the rounding left goes, exactly, to the next accumulator.
// Terms outside the window, and the accumulators in the end, go to the digits.
#pragma once

#include <cmath>
#include <seidel/reduce/detail/exact_digits.hpp>

namespace seidel::detail::exact {

template <bool multiplies>
class Window {
 public:
  /// Terms between two flushes, so that no accumulator leaves its binade.
  static constexpr int capacity = 256;

  KOKKOS_FUNCTION explicit Window(const SharedSum& shared) : shared_(shared) {}

  /// Adds x * y, or x.
  KOKKOS_FUNCTION void add(double x, double y) {
    SEIDEL_KEEP_ORDER
    // As an fma, the product cannot be fused into the additions that follow.
    const double rounded = multiplies ? std::fma(x, y, 0.0) : x;
    const double size = math::fabs(rounded);
    if (!(size >= lowest_ && size < highest_) && !move_up_to(size)) {
      return multiplies ? shared_.add(x, y) : shared_.add(x);
    }
    spread<0>(rounded);
    if constexpr (multiplies) spread<1>(std::fma(x, y, -rounded));
  }

  KOKKOS_FUNCTION void flush() {
    SEIDEL_KEEP_ORDER
    if (highest_ == 0) return;
    for (int k = 0; k < accumulators; ++k) {
      shared_.add(accumulator_[k] - origin(k));
      accumulator_[k] = origin(k);
    }
  }

 private:
  static constexpr int accumulators = multiplies ? 5 : 4;
  static constexpr int headroom = 11;          // bits between the largest term and the first accumulator
  static constexpr int width = 53 - headroom;  // bits between two accumulators
  static constexpr int margin = 12;  // bits by which later terms may exceed the one that set the window

  KOKKOS_FUNCTION static double power_of_two(int exponent) {
    return bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52);
  }
  KOKKOS_FUNCTION double origin(int k) const {
    SEIDEL_KEEP_ORDER
    return 1.5 * highest_ * power_of_two(headroom - k * width);
  }

  template <int first>
  KOKKOS_FUNCTION void spread(double x) {
    SEIDEL_KEEP_ORDER
    for (int k = first; k < first + 3; ++k) {
      const double sum = accumulator_[k] + x;
      x -= sum - accumulator_[k];
      accumulator_[k] = sum;
    }
    accumulator_[first + 3] += x;
  }

  /// False for a size below the window, or too near overflow or underflow to have one.
  KOKKOS_FUNCTION bool move_up_to(double size) {
    if (!(size >= highest_ && size >= 0x1p-700 && size < 0x1p+900)) return false;
    flush();
    const int top = unpack(size).exponent - 1023 + margin;
    highest_ = power_of_two(top);
    // The last accumulator must hold the last of a term's 53 bits, or of a product's 106.
    lowest_ = power_of_two(top + headroom - (accumulators - 1) * width + (multiplies ? 54 : 0));
    for (int k = 0; k < accumulators; ++k) accumulator_[k] = origin(k);
    return true;
  }

  SharedSum shared_;
  double lowest_ = 0;
  double highest_ = 0;  // 0 until there is a window
  double accumulator_[accumulators] = {};
};

}  // namespace seidel::detail::exact
