// The few operations that treat real and complex scalars alike.
#pragma once

#include <cstdint>
#include <cstring>
#include <seidel/support/detail/float_order.hpp>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/kokkos_bridge.hpp>
#include <type_traits>

namespace seidel::detail {

template <class Scalar>
struct RealOf {
  using type = Scalar;
};
template <class Real>
struct RealOf<Kokkos::complex<Real>> {
  using type = Real;
};

template <class Scalar>
using real_t = typename RealOf<std::remove_const_t<Scalar>>::type;

template <class Scalar>
inline constexpr bool is_complex = !std::is_same_v<std::remove_const_t<Scalar>, real_t<Scalar>>;

template <class Scalar>
using single_t = std::conditional_t<is_complex<Scalar>, Kokkos::complex<float>, float>;

template <class Scalar>
inline constexpr bool is_supported_scalar =
    std::is_same_v<real_t<Scalar>, float> || std::is_same_v<real_t<Scalar>, double>;

/// sum += term, in its turn even under flags that let a compiler regroup a run of such additions.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_in_turn(Value& sum, const Value& term) {
  SEIDEL_KEEP_ORDER
  if constexpr (is_complex<Value>) {
    sum = Value(sum.real() + term.real(), sum.imag() + term.imag());
  } else {
    sum += term;
  }
}

template <class Scalar>
KOKKOS_FUNCTION Scalar conjugate(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return Scalar(x.real(), -x.imag());
  } else {
    return x;
  }
}

template <class Scalar>
KOKKOS_FUNCTION real_t<Scalar> real_part(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return x.real();
  } else {
    return x;
  }
}

template <class Real>
using bits_t = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class To, class From>
KOKKOS_FUNCTION To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <class Real>
inline constexpr auto infinity_bits = static_cast<bits_t<Real>>(sizeof(Real) == 4 ? 0x7f800000
                                                                                  : 0x7ff0000000000000);

// These two read bits, because -ffast-math folds std::isfinite and std::isnan to constants.
template <class Scalar>
KOKKOS_FUNCTION bool is_finite(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return is_finite(x.real()) && is_finite(x.imag());
  } else {
    return (bit_cast<bits_t<Scalar>>(x) & infinity_bits<Scalar>) != infinity_bits<Scalar>;
  }
}

template <class Real>
KOKKOS_FUNCTION bool is_nan(Real x) {
  return bit_cast<bits_t<Real>>(x) << 1 > infinity_bits<Real> << 1;
}

/// NaN if either part is, even beside an infinity.
template <class Scalar>
KOKKOS_FUNCTION real_t<Scalar> magnitude(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    if (is_nan(x.real()) || is_nan(x.imag())) return x.real() + x.imag();
    return math::hypot(x.real(), x.imag());
  } else {
    return math::fabs(x);
  }
}

/// Divides part by part, so that a tiny divisor is never inverted.
template <class Scalar>
KOKKOS_FUNCTION Scalar divided(const Scalar& x, real_t<Scalar> divisor) {
  SEIDEL_KEEP_ORDER
  if constexpr (is_complex<Scalar>) {
    return Scalar(settled(x.real() / divisor), settled(x.imag() / divisor));
  } else {
    return x / divisor;
  }
}

/// Through a volatile, since GCC 12's vectorizer drops a pair of conversions to float and back.
template <class Scalar>
KOKKOS_FUNCTION Scalar rounded_to_single(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return Scalar(rounded_to_single(x.real()), rounded_to_single(x.imag()));
  } else {
    const volatile auto single = static_cast<float>(x);
    return single;
  }
}

/// 1 / x, without squaring the parts of a complex x, which could overflow.
template <class Scalar>
KOKKOS_FUNCTION Scalar reciprocal(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    const auto size = magnitude(x);
    return divided(divided(conjugate(x), size), size);
  } else {
    return 1 / x;
  }
}

}  // namespace seidel::detail
