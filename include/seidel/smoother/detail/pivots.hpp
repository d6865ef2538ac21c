// Which pivots of a factorization are too small, and what becomes of them.
#pragma once

#include <limits>
#include <seidel/prepared/detail/vectors.hpp>
#include <seidel/smoother/factor_options.hpp>

namespace seidel::detail {

template <class Real>
struct PivotPolicy {
  Real tolerance, shift;  // a shift of 0 refuses a small pivot
};

template <class Real, class Options>
PivotPolicy<Real> pivot_policy(const char* call, const Options& options) {
  const auto shift = static_cast<Real>(options.pivot_shift);
  if (!is_finite(options.pivot_tolerance) || options.pivot_tolerance < 0 || options.pivot_tolerance >= 1)
    fail(call, "pivot_tolerance is ", options.pivot_tolerance, "; it must be below 1, and positive or 0");
  if (options.small_pivot == SmallPivot::error && options.pivot_shift != 1)
    fail(call, "pivot_shift needs small_pivot = SmallPivot::shift");
  if (!is_finite(shift) || shift <= 0)
    fail(call, "pivot_shift is ", options.pivot_shift, "; it must be positive and finite");
  return {options.pivot_tolerance == 0 ? 256 * std::numeric_limits<Real>::epsilon()
                                       : static_cast<Real>(options.pivot_tolerance),
          options.small_pivot == SmallPivot::shift ? shift : 0};
}

/// A row's largest magnitude over its diagonal's, or 0 without a diagonal.
template <class Rows, class Scalar>
struct RowSpread {
  Rows rows;
  PermutedVector<Scalar> diagonal;

  KOKKOS_FUNCTION double operator()(Index p) const {
    const auto row = rows.whole(p);
    real_t<Scalar> largest = 0;
    for (Index k = 0; k < row.count; ++k) largest = larger(largest, magnitude(row.values[k]));
    return diagonal(p) == Scalar(0) ? 0 : static_cast<double>(largest) / magnitude(diagonal(p));
  }
};

/// A pivot is tiny if cancellation has left only rounding errors of a_pp. It is also tiny if it vanishes
/// beside its row's largest entry, and dividing by it would leave only rounding errors of a later a_jj.
template <class Rows, class Scalar>
struct Pivots {
  using Real = real_t<Scalar>;

  Rows rows;
  PermutedVector<Scalar> diagonal;  // the matrix's own
  PermutedVector<Scalar> inverses;  // 0 for a pivot that is too small
  Index num_rows;
  PivotPolicy<Real> policy;
  double spread;  // the largest RowSpread, which bounds a scale over |a_pp|

  KOKKOS_FUNCTION void accept(Index p, Scalar pivot) const {
    const Real size = magnitude(pivot), own = magnitude(diagonal(p));
    if (own == 0 || size / spread <= 2 * policy.tolerance * own) {
      const Real scale = scale_of(p);
      const Scalar sign = size == 0 ? Scalar(1) : divided(pivot, size);
      if (size <= policy.tolerance * scale)
        pivot = policy.shift == 0 ? Scalar(0) : pivot + sign * (policy.shift * scale);
    }
    const Scalar inverse = pivot == Scalar(0) ? Scalar(0) : reciprocal(pivot);
    inverses(p) = is_finite(inverse) ? inverse : Scalar(0);
  }

  /// Where the scale would be 0, the row's largest entry stands in, or 1.
  KOKKOS_FUNCTION Real scale_of(Index p) const {
    const auto above = rows.above(p), whole = rows.whole(p);
    Real growth = 0, largest = 0;
    for (Index k = 0; k < above.count && static_cast<Index>(above.slots[k]) < num_rows; ++k) {
      const auto later = static_cast<Index>(above.slots[k]);
      const auto its = rows.below(later);
      const Index back = its.first_from(p);
      if (!its.has(back, p) || diagonal(later) == Scalar(0)) continue;
      growth = larger(growth, magnitude(rows.given(above, k)) *
                                  (magnitude(rows.given(its, back)) / magnitude(diagonal(later))));
    }
    for (Index k = 0; k < whole.count; ++k) largest = larger(largest, magnitude(rows.given(whole, k)));
    const Real scale = larger(magnitude(diagonal(p)), smaller(growth, largest));
    return scale > 0 ? scale : largest > 0 ? largest : 1;
  }
};

}  // namespace seidel::detail
