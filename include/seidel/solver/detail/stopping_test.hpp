// Whether an x solves the system, by its true residual. docs/solving.md states the test.
#pragma once

#include <limits>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// A norm of b - A x and of its rounding errors, each over that norm of b.
struct RelativeResidual {
  double size = 0;
  double noise = 0;
};

struct Residuals {
  RelativeResidual plain;
  RelativeResidual scaled;  // each row over its scale
  double reported = 0;      // the plain size with its part along the null vectors

  bool are_finite() const { return is_finite(plain.size) && is_finite(scaled.size); }
};

/// The cycles work to lower the plain residual, until `scales_rows` is set.
struct StoppingTest {
  double tolerance;
  bool scales_rows = false;

  /// The leeway of 10 spares a matrix whose two residuals roughly agree any further iteration.
  bool is_met(const Residuals& x) const {
    if (x.plain.size <= tolerance) return x.scaled.size <= 10 * tolerance;
    return x.plain.noise > 10 * tolerance && x.plain.size <= 4 * x.plain.noise && x.scaled.size <= tolerance;
  }

  /// What the cycles must bring down to the tolerance.
  double distance(const Residuals& x) const {
    if (!x.are_finite()) return std::numeric_limits<double>::max();
    if (!scales_rows) return x.plain.size;
    return larger(x.scaled.size,
                  x.plain.noise > tolerance ? x.plain.size / x.plain.noise * tolerance : x.plain.size);
  }

  const RelativeResidual& in_use(const Residuals& x) const { return scales_rows ? x.scaled : x.plain; }

  /// For ranking iterates. A huge x can have a small residual by luck.
  double bound(const Residuals& x) const { return distance(x) + (x.are_finite() ? 10 * in_use(x).noise : 0); }

  /// Near its own rounding errors a residual is a random draw, and would meet a lower tolerance by luck.
  bool is_within_noise(const Residuals& x) const { return in_use(x).size <= 4 * in_use(x).noise; }
};

}  // namespace seidel::detail
