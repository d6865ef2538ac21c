#pragma once

#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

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
    SEIDEL_KEEP_ORDER
    const Real size = math::fabs(term);
    if (size > large_above) {
      const Real scaled = settled(size * large_scale);
      sums.large += scaled * scaled;
    } else if (size < small_below) {
      const Real scaled = settled(size * small_scale);
      sums.small += scaled * scaled;
    } else {
      sums.medium += size * size;
    }
  }

  KOKKOS_FUNCTION void add(value_type& sums, const Kokkos::complex<Real>& term) const {
    add(sums, term.real());
    add(sums, term.imag());
  }

  KOKKOS_FUNCTION void join(value_type& sums, const value_type& other) const {
    SEIDEL_KEEP_ORDER
    sums.small += other.small;
    sums.medium += other.medium;
    sums.large += other.large;
  }

  /// A CPU first tries plain squares, which vectorize, and adds again with care if their sum shows the need.
  static constexpr bool has_quick_form = true;

  KOKKOS_FUNCTION void add_quickly(value_type& sums, Real term) const {
    add_in_turn(sums.medium, term * term);
  }

  KOKKOS_FUNCTION void add_quickly(value_type& sums, const Kokkos::complex<Real>& term) const {
    add_in_turn(sums.medium, term.real() * term.real() + term.imag() * term.imag());
  }

  /// Above the lower bound, squares that underflowed are far below the sum's last bit.
  KOKKOS_FUNCTION bool trusts(const value_type& sums) const {
    return sums.medium >= small_below && sums.medium <= large_above * large_above;
  }

  KOKKOS_FUNCTION Real result(const value_type& sums) const {
    if (!is_finite(sums.medium)) return sums.medium;
    const Real medium = math::sqrt(sums.medium);
    if (sums.large > 0) return math::hypot(math::sqrt(sums.large) / large_scale, medium);
    if (sums.small > 0) return math::hypot(math::sqrt(sums.small) / small_scale, medium);
    return medium;
  }
};

}  // namespace seidel::detail
