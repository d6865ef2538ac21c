// Whether an x solves the system, by its true residual. docs/solving.md states the test.
#pragma once

#include <limits>
#include <seidel/solver/system.hpp>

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
  double bound(const Residuals& x) const { return distance(x) + (x.are_finite() ? in_use(x).noise : 0); }

  /// Near its own rounding errors a residual is a random draw, and would meet a lower tolerance by luck.
  bool is_within_noise(const Residuals& x) const { return in_use(x).size <= 4 * in_use(x).noise; }
};

/// Measures one x at a time, and holds the vectors of the last.
template <class Sys>
class ResidualMeter {
 public:
  using Vector = typename Sys::Vector;
  using Reals = typename Sys::Reals;

  ResidualMeter(const Sys& system, const Vector& b)
      : r(system.new_vector("seidel::solver::r")),
        terms(system.new_reals("seidel::solver::terms")),
        scales(system.row_scales.are_even() ? Reals() : system.new_reals("seidel::solver::scales")),
        b_norm(system.norm(b)),
        system_(system),
        b_(b) {}

  const Vector r;      // P (b - A x)
  const Reals terms;   // |A| |x|
  const Reals scales;  // empty if the rows are even
  const double b_norm;

  Residuals measure(const Vector& x) const {
    constexpr double roundoff = std::numeric_limits<typename Sys::Real>::epsilon() / 2;
    const auto& space = system_.space;
    multiply_with_terms(space, r, terms, system_.A, x);
    add_scaled(space, r, b_, typename Sys::Real{-1}, r);
    Residuals found;
    found.reported = system_.norm(r) / b_norm;
    system_.project(r);
    found.scaled = found.plain = {system_.remove_null_vectors ? system_.norm(r) / b_norm : found.reported,
                                  roundoff * system_.norm(terms) / b_norm};
    if (length(scales) == 0) return found;
    system_.row_scales.store(space, scales, terms, b_);
    const double scaled_b = system_.norm(b_, scales);
    found.scaled = {system_.norm(r, scales) / scaled_b, roundoff * system_.norm(terms, scales) / scaled_b};
    return found;
  }

  /// Whether a few rows would decide the plain residual, as far as can be told before the first iteration.
  bool sees_heavy_rows() const {
    if (length(scales) == 0 || !system_.row_scales.are_known_early()) return false;
    const auto [least, most] = seidel::reduce(system_.space, op::min(scales), op::max(scales));
    return most / 1000 > least;
  }

 private:
  const Sys& system_;
  Vector b_;
};

}  // namespace seidel::detail
