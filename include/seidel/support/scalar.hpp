// The few operations that treat real and complex scalars alike.
#pragma once

#include <cstdint>
#include <cstring>
#include <seidel/support/integers.hpp>
#include <seidel/support/kokkos_bridge.hpp>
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
inline constexpr bool is_supported_scalar =
    std::is_same_v<real_t<Scalar>, float> || std::is_same_v<real_t<Scalar>, double>;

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

template <class Scalar>
KOKKOS_FUNCTION real_t<Scalar> magnitude(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return math::hypot(x.real(), x.imag());
  } else {
    return math::fabs(x);
  }
}

/// Reads the exponent's bits, because -ffast-math folds std::isfinite to true.
template <class Scalar>
KOKKOS_FUNCTION bool is_finite(const Scalar& x) {
  if constexpr (is_complex<Scalar>) {
    return is_finite(x.real()) && is_finite(x.imag());
  } else {
    using Bits = std::conditional_t<sizeof(Scalar) == 4, std::uint32_t, std::uint64_t>;
    constexpr auto exponent = static_cast<Bits>(sizeof(Scalar) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    Bits bits = 0;
    memcpy(&bits, &x, sizeof(bits));
    return (bits & exponent) != exponent;
  }
}

/// Divides part by part, so that a tiny divisor is never inverted.
template <class Scalar>
KOKKOS_FUNCTION Scalar divided(const Scalar& x, real_t<Scalar> divisor) {
  if constexpr (is_complex<Scalar>) {
    return Scalar(x.real() / divisor, x.imag() / divisor);
  } else {
    return x / divisor;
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
