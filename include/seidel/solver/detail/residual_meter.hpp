// The residuals that the stopping test judges.
#pragma once

#include <seidel/solver/detail/equation_scales.hpp>
#include <seidel/solver/detail/stopping_test.hpp>
#include <seidel/solver/detail/system.hpp>

namespace seidel::detail {

/// How many times a row's terms exceed what b accounts for.
template <class Reals>
struct Growth {
  Reals terms, scales_of_b;
  KOKKOS_FUNCTION double operator()(Index i) const { return static_cast<double>(terms(i)) / scales_of_b(i); }
};

/// Gives the other rows an infinite scale, and keeps only their x.
template <class Vector, class Reals>
struct SetGrownRowsApart {
  Growth<Reals> growth;
  double least_growth;
  Vector x, other_x;
  Reals scales, grown_scales;
  typename Reals::value_type infinity = std::numeric_limits<typename Reals::value_type>::infinity();

  KOKKOS_FUNCTION void operator()(Index i) const {
    const bool has_grown = growth(i) >= least_growth;
    other_x(i) = has_grown ? typename Vector::value_type(0) : x(i);
    grown_scales(i) = has_grown ? scales(i) : infinity;
  }
};

/// Measures one x at a time, and holds the vectors of the last.
template <class Sys>
class ResidualMeter {
 public:
  using Vector = typename Sys::Vector;
  using Reals = typename Sys::Reals;

  ResidualMeter(const Sys& system, const Vector& b, double tolerance)
      : r(system.new_vector("seidel::solver::r")),
        terms(system.new_reals("seidel::solver::terms")),
        scales(system.row_scales.are_even() ? Reals() : system.new_reals("seidel::solver::scales")),
        b_norm(system.norm(b)),
        system_(system),
        b_(b),
        suspect_growth_(std::clamp(1e-4 / larger(tolerance, 1e-16), 10.0, 1e6)),
        scales_of_b_(length(scales) == 0 ? Reals() : system.new_reals(label)) {
    if (length(scales) > 0) store_scales_of_b(system.space, scales_of_b_, system.row_scales, b);
  }

  const Vector r;      // P (b - A x)
  const Reals terms;   // |A| |x|
  const Reals scales;  // empty if the rows are even
  const double b_norm;

  Residuals measure(const Vector& x) const {
    const auto& space = system_.space;
    if (std::exchange(is_first_, false) && seidel::norm_inf(space, x) == 0) {
      set_zero(space, r);
      set_zero(space, terms);
    } else {
      system_.product_with_terms(r, terms, x);
    }
    add_scaled(space, r, b_, typename Sys::Real{-1}, r);
    Residuals found;
    found.reported = system_.norm(r) / b_norm;
    system_.project_residual(r);
    found.scaled = found.plain = {system_.remove_null_vectors ? system_.norm(r) / b_norm : found.reported,
                                  roundoff * system_.norm(terms) / b_norm};
    if (length(scales) == 0) return found;
    store_equation_scales(space, scales, system_.A, system_.row_scales, x, terms, b_);
    const double scaled_b = system_.norm(b_, scales);
    const RelativeResidual grown = among_grown_rows(x);
    found.scaled = {larger(system_.norm(r, scales) / scaled_b, grown.size),
                    larger(roundoff * system_.norm(terms, scales) / scaled_b, grown.noise)};
    return found;
  }

  /// Whether a few rows would decide the plain residual, as far as can be told before the first iteration.
  bool sees_heavy_rows() const {
    if (length(scales) == 0 || !system_.row_scales.are_known_early()) return false;
    const auto [least, most] = seidel::reduce(system_.space, op::min(scales), op::max(scales));
    return most / 1000 > least;
  }

 private:
  static constexpr const char* label = "seidel::solver::grown_rows";
  static constexpr double roundoff = std::numeric_limits<typename Sys::Real>::epsilon() / 2;

  /// Huge terms can hide any residual, as in a part of the system that nothing holds in place. So the rows
  /// whose terms have grown most must also pass as a system of their own, which b and the other unknowns
  /// drive.
  RelativeResidual among_grown_rows(const Vector& x) const {
    const auto& space = system_.space;
    const Growth<Reals> growth{terms, scales_of_b_};
    const double most = seidel::transform_reduce(space, length(x), 0.0, Larger{}, growth);
    if (most < suspect_growth_) return {};
    const Vector other_x = system_.new_vector(label), force = system_.new_vector(label);
    const Reals grown = system_.new_reals(label);
    for_each(space, label, length(x),
             SetGrownRowsApart<Vector, Reals>{growth, std::sqrt(most), x, other_x, scales, grown});
    system_.product(force, other_x);
    add_scaled(space, force, b_, typename Sys::Real{-1}, force);
    const double left = system_.norm(r, grown), whole = larger(system_.norm(force, grown), left);
    if (whole == 0) return {};
    // Rounding can make such a residual exactly 0.
    const double noise = roundoff * system_.norm(terms, grown) / whole;
    return {larger(left / whole, noise), noise};
  }

  const Sys& system_;
  Vector b_;
  double suspect_growth_;  // far below the 1 / tolerance at which terms hide all of b
  Reals scales_of_b_;
  mutable bool is_first_ = true;  // only the guess is often zero
};

}  // namespace seidel::detail
