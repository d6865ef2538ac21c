// A reducer says how terms combine: `identity()`, `add(value, term)` and `join(value, value)`.
#pragma once

#include <seidel/support/scalar.hpp>

namespace seidel::detail {

template <class Value>
struct Sum {
  using value_type = Value;
  KOKKOS_FUNCTION Value identity() const { return Value{}; }
  KOKKOS_FUNCTION void add(Value& sum, const Value& term) const { sum += term; }
  KOKKOS_FUNCTION void join(Value& sum, const Value& other) const { sum += other; }
};

/// Combines the partial results of another reducer.
template <class Reducer>
struct Joiner : Reducer {
  using typename Reducer::value_type;
  KOKKOS_FUNCTION void add(value_type& value, const value_type& partial) const {
    Reducer::join(value, partial);
  }
};

/// Squares kept in three ranges, each scaled by a power of two so that none overflows or underflows
/// (J. L. Blue's method).
template <class Real>
struct SumOfSquares {
  static constexpr bool is_float = sizeof(Real) == 4;
  static constexpr auto small_below = static_cast<Real>(is_float ? 0x1p-63 : 0x1p-511);
  static constexpr auto large_above = static_cast<Real>(is_float ? 0x1p+40 : 0x1p+486);
  static constexpr auto small_scale = static_cast<Real>(is_float ? 0x1p+86 : 0x1p+563);
  static constexpr auto large_scale = static_cast<Real>(is_float ? 0x1p-88 : 0x1p-538);

  struct value_type {
    Real small, medium, large;
  };

  KOKKOS_FUNCTION value_type identity() const { return {0, 0, 0}; }

  /// A NaN fails both comparisons, so it lands in `medium`.
  KOKKOS_FUNCTION void add(value_type& sums, Real term) const {
    const Real size = math::fabs(term);
    if (size > large_above) {
      sums.large += (size * large_scale) * (size * large_scale);
    } else if (size < small_below) {
      sums.small += (size * small_scale) * (size * small_scale);
    } else {
      sums.medium += size * size;
    }
  }

  KOKKOS_FUNCTION void add(value_type& sums, const Kokkos::complex<Real>& term) const {
    add(sums, term.real());
    add(sums, term.imag());
  }

  KOKKOS_FUNCTION void join(value_type& sums, const value_type& other) const {
    sums.small += other.small;
    sums.medium += other.medium;
    sums.large += other.large;
  }

  KOKKOS_FUNCTION static Real root(const value_type& sums) {
    if (!is_finite(sums.medium)) return sums.medium;
    const Real medium = math::sqrt(sums.medium);
    if (sums.large > 0) return math::hypot(math::sqrt(sums.large) / large_scale, medium);
    if (sums.small > 0) return math::hypot(math::sqrt(sums.small) / small_scale, medium);
    return medium;
  }
};

}  // namespace seidel::detail
