// A fixed-point number wide enough for any sum of products of doubles (Kulisch's accumulator).
//
// It has digits of 32 bits in words of 64, so 2^31 additions can be made, in any order and by integer
// atomics, before a carry must be passed on. Three more words count the terms that were not finite.
#pragma once

#include <cstdint>
#include <limits>
#include <seidel/support/detail/compiler.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail::exact {

using Word = std::int64_t;
using Bits = std::uint64_t;

inline constexpr int unit_exponent = -2148;  // of the lowest bit: the square of the least double
inline constexpr int digits = 134;           // up to 2^64 times the square of the greatest
inline constexpr int nans = digits;
inline constexpr int positive_infinities = digits + 1;
inline constexpr int negative_infinities = digits + 2;
inline constexpr int words = digits + 3;
inline constexpr Bits digit_mask = 0xffffffff;

/// A finite double as mantissa * 2^(exponent - 1075).
struct Unpacked {
  Bits mantissa;
  int exponent;
  bool negative;
};

KOKKOS_INLINE_FUNCTION Unpacked unpack(double x) {
  constexpr Bits implicit_one = Bits{1} << 52;
  const auto bits = bit_cast<Bits>(x);
  const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
  return {(bits & (implicit_one - 1)) | (exponent > 0 ? implicit_one : 0), larger(exponent, 1),
          bits >> 63 != 0};
}

/// What `bits << shift` pushes out of the word, for a shift from 0 to 63.
KOKKOS_INLINE_FUNCTION Bits shifted_out(Bits bits, int shift) { return bits >> 1 >> (63 - shift); }

/// An exact term, or a sum of some: (high * 2^64 + low) * 2^(position + unit_exponent).
struct Wide {
  Bits low, high;
  int position;
  bool negative;
};

KOKKOS_INLINE_FUNCTION int position_of(const Unpacked& a) { return a.exponent - 1075 - unit_exponent; }

KOKKOS_INLINE_FUNCTION Wide multiply(const Unpacked& a, const Unpacked& b) {
#if defined(__SIZEOF_INT128__) && !defined(SEIDEL_IN_DEVICE_CODE)
  const auto product = static_cast<__uint128_t>(a.mantissa) * b.mantissa;
  const auto low = static_cast<Bits>(product), high = static_cast<Bits>(product >> 64);
#else
  const Bits a0 = a.mantissa & digit_mask, a1 = a.mantissa >> 32;
  const Bits b0 = b.mantissa & digit_mask, b1 = b.mantissa >> 32;
  const Bits low = a.mantissa * b.mantissa;
  const Bits middle = a1 * b0 + (a0 * b0 >> 32);
  const Bits high = a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & digit_mask)) >> 32);
#endif
  return {low, high, position_of(a) + b.exponent - 1075, a.negative != b.negative};
}

/// Adds to an accumulator that other threads add to as well.
struct SharedSum {
  Word* sum;

  KOKKOS_FUNCTION void add(const Wide& term) const {
    const int digit = term.position >> 5;
    const int shift = term.position & 31;
    const Bits middle = term.high << shift | shifted_out(term.low, shift);
    const Bits amounts[] = {term.low << shift & digit_mask, term.low << shift >> 32, middle & digit_mask,
                            middle >> 32, shifted_out(term.high, shift)};
    for (int d = 0; d < 5; ++d) {
      const auto amount = static_cast<Word>(amounts[d]);
      if (amount != 0) Kokkos::atomic_add(sum + digit + d, term.negative ? -amount : amount);
    }
  }

  KOKKOS_FUNCTION void add(double x, double y) const {
    if (is_finite(x) && is_finite(y)) return add(multiply(unpack(x), unpack(y)));
    Kokkos::atomic_add(sum + (is_nan(x * y) ? nans : (x * y > 0 ? positive_infinities : negative_infinities)),
                       Word{1});
  }

  KOKKOS_FUNCTION void add(double x) const {
    if (!is_finite(x)) return add(x, 1);
    const Unpacked a = unpack(x);
    add(Wide{a.mantissa, 0, position_of(a), a.negative});
  }
};

/// A word after one round of carrying, which leaves it small enough to be added to many others.
KOKKOS_INLINE_FUNCTION Word carried(const Word* sum, int word) {
  if (word >= digits) return sum[word];
  const Word own = word == digits - 1 ? sum[word] : sum[word] & Word{digit_mask};
  return word == 0 ? own : own + (sum[word - 1] >> 32);
}

/// Brings every digit into [0, 2^32), but for the last, which holds the sign.
KOKKOS_INLINE_FUNCTION void normalize(Word* sum) {
  Word carry = 0;
  for (int d = 0; d < digits - 1; ++d) {
    carry += sum[d];
    sum[d] = carry & Word{digit_mask};
    carry >>= 32;
  }
  sum[digits - 1] += carry;
}

/// The nearest Real to a normalized sum that is not negative; ties go to even.
template <class Real>
KOKKOS_FUNCTION Real round_magnitude(const Word* sum) {
  using Limits = std::numeric_limits<Real>;
  constexpr int precision = Limits::digits;
  constexpr int least_position = Limits::min_exponent - precision - unit_exponent;  // of the least Real
  const auto bit = [&](int position) { return static_cast<Bits>(sum[position >> 5] >> (position & 31) & 1); };

  int top_digit = digits - 1;
  while (top_digit > 0 && sum[top_digit] == 0) --top_digit;
  int top = 32 * top_digit + 31;
  while (top > 0 && bit(top) == 0) --top;
  if (top >= Limits::max_exponent - unit_exponent) return bit_cast<Real>(bits_t<Real>{infinity_bits<Real>});

  const int last = larger(top - precision + 1, least_position);
  Bits mantissa = 0;
  for (int position = top; position >= last; --position) mantissa = mantissa << 1 | bit(position);
  const int half = last - 1;
  bool beyond_half = (sum[half >> 5] & ((Word{1} << (half & 31)) - 1)) != 0;
  for (int d = 0; d < half >> 5; ++d) beyond_half = beyond_half || sum[d] != 0;
  if (bit(half) != 0 && (beyond_half || (mantissa & 1) != 0)) ++mantissa;

  // The mantissa's leading one, and any carry out of it, add to the exponent field; so may infinity arise.
  const Bits exponent_field = static_cast<Bits>(last - least_position) << (precision - 1);
  return bit_cast<Real>(static_cast<bits_t<Real>>(exponent_field + mantissa));
}

/// The sum, correctly rounded. Destroys it.
template <class Real>
KOKKOS_FUNCTION Real round(Word* sum) {
  const auto infinity = bit_cast<Real>(bits_t<Real>{infinity_bits<Real>});
  if (sum[nans] > 0 || (sum[positive_infinities] > 0 && sum[negative_infinities] > 0)) {
    constexpr bits_t<Real> quiet = bits_t<Real>{1} << (std::numeric_limits<Real>::digits - 2);
    return bit_cast<Real>(infinity_bits<Real> | quiet);
  }
  if (sum[positive_infinities] > 0) return infinity;
  if (sum[negative_infinities] > 0) return -infinity;
  normalize(sum);
  if (sum[digits - 1] >= 0) return round_magnitude<Real>(sum);
  for (int d = 0; d < digits; ++d) sum[d] = -sum[d];
  normalize(sum);
  return -round_magnitude<Real>(sum);
}

}  // namespace seidel::detail::exact
