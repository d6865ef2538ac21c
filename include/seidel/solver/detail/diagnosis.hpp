// Why a solve makes no progress. A cause is named only if a product with A or the preconditioner shows it.
#pragma once

#include <cmath>
#include <seidel/solver/detail/findings.hpp>
#include <seidel/solver/detail/residual_meter.hpp>

namespace seidel::detail {

/// Whether A, on u and on the vector that an iteration makes of it, is further from Hermitian than that many
/// iterations of CG can bear. So identity rows whose columns were left in place pass, if u is 0 in them.
template <class Sys>
bool is_too_far_from_hermitian(const Sys& system, const typename Sys::Vector& u, Index iterations) {
  const char* const label = "seidel::solver::probe";
  const auto v = system.new_vector(label), Au = system.new_vector(label), Av = system.new_vector(label);
  system.multiply(Au, u);
  system.precondition(v, Au);
  system.multiply(Av, v);
  const auto dot = [&](const auto& a, const auto& b) { return seidel::dot(system.space, a, b); };
  const double asymmetry = magnitude(dot(u, Av) - dot(Au, v));
  const double size = std::sqrt(magnitude(dot(u, Au))) * std::sqrt(magnitude(dot(v, Av)));
  const auto bearable = larger<double>(std::sqrt(std::numeric_limits<typename Sys::Real>::epsilon()),
                                       std::pow(static_cast<double>(larger<Index>(iterations, 32)), -2));
  return asymmetry > bearable * size;
}

template <class Vector, class Reals>
struct IsLeftOut {
  Vector z, r;
  Reals terms;
  typename Reals::value_type noise;
  KOKKOS_FUNCTION bool operator()(Index i) const {
    return magnitude(z(i)) == 0 && magnitude(r(i)) > noise * terms(i);
  }
};

template <class Vector, class Reals>
struct MagnitudeTimesTerms {
  Vector z;
  Reals terms;
  KOKKOS_FUNCTION void operator()(Index i) const { terms(i) *= magnitude(z(i)); }
};

/// Whether z . A z is within so many rounding errors of its terms.
template <class Sys>
bool has_no_energy(const Sys& system, const typename Sys::Vector& z, double roundings) {
  const char* const label = "seidel::solver::probe";
  const auto y = system.new_vector(label);
  const auto terms = system.new_reals(label);
  system.product_with_terms(y, terms, z);
  for_each(system.space, label, length(z),
           MagnitudeTimesTerms<typename Sys::Vector, typename Sys::Reals>{z, terms});
  return magnitude(seidel::dot(system.space, z, y)) <=
         roundings * std::numeric_limits<typename Sys::Real>::epsilon() * seidel::sum(system.space, terms);
}

/// `meter` has just measured the best iterate, which is `distance` from the solution.
template <class Sys>
class Diagnosis {
 public:
  using Vector = typename Sys::Vector;

  Diagnosis(const Sys& system, Krylov method, const ResidualMeter<Sys>& meter, double distance)
      : system_(system),
        method_(method),
        meter_(meter),
        distance_(distance),
        z_(system.new_vector(label)),
        y_(system.new_vector(label)),
        terms_(system.new_reals(label)) {}

  /// `drift` is the last iterate less the best.
  std::optional<Finding> find(const Vector& drift, Index iterations, bool has_stalled) const {
    if (auto found = probe_preconditioner()) return found;
    const bool has_drifted = system_.norm(drift) > 0;
    if (has_drifted && is_null_vector(drift)) return finding::inconsistent(distance_);
    if (method_ == Krylov::cg) {
      if (!has_drifted) system_.precondition(z_, meter_.r);
      if (is_too_far_from_hermitian(system_, has_drifted ? drift : z_, iterations))
        return finding::not_hermitian();
    }
    // The commonest null vector is tried too. On a Hermitian matrix, the residual shows whether it is to
    // blame.
    set_all(system_.space, z_, 1);
    const bool may_be_to_blame = method_ == Krylov::cg ? cosine(z_, meter_.r) > 0.1 : has_stalled;
    if (may_be_to_blame && !system_.remove_null_vectors && is_null_vector(z_))
      return finding::inconsistent(distance_);
    return std::nullopt;
  }

 private:
  static constexpr const char* label = "seidel::solver::probe";
  static constexpr double epsilon = std::numeric_limits<typename Sys::Real>::epsilon();

  double cosine(const Vector& x, const Vector& y) const {
    return magnitude(seidel::dot(system_.space, x, y)) / system_.norm(x) / system_.norm(y);
  }

  /// Preconditions a random residual.
  std::optional<Finding> probe_preconditioner() const {
    const auto& space = system_.space;
    set_random(space, y_);
    if (length(meter_.scales) > 0) multiply_entries(space, y_, y_, meter_.scales);
    const double before = system_.norm(y_, meter_.scales);
    system_.preconditioner(z_, y_);
    const IsLeftOut<Vector, typename Sys::Reals> is_left_out{z_, meter_.r, meter_.terms, 100 * epsilon};
    if (const Index row = find_first(space, label, length(z_), is_left_out); row < length(z_))
      return finding::rows_left_out(row);
    // Only a smoother is known to approximate the inverse, and not some multiple of it.
    if (!system_.has_smoother) return std::nullopt;
    system_.product(y_, z_);
    const double after = system_.norm(y_, meter_.scales), growth = after / before;
    if (is_finite(growth)) {
      // Poor scales can fake a growth once, but not again.
      divide(space, y_, y_, static_cast<typename Sys::Real>(after));
      system_.preconditioner(z_, y_);
      system_.product(y_, z_);
      if (const double again = system_.norm(y_, meter_.scales);
          is_finite(again) && smaller(growth, again) <= 100)
        return std::nullopt;
    }
    return finding::smoother_blows_up(growth);
  }

  /// CG's iterates leave the range slowly, so only their energy shows a null vector to working precision.
  bool is_null_vector(const Vector& z) const {
    system_.product_with_terms(y_, terms_, z);
    const double image = larger(system_.norm(y_) / system_.norm(terms_),
                                system_.norm(y_, meter_.scales) / system_.norm(terms_, meter_.scales));
    if (method_ == Krylov::gmres) return !(image > std::sqrt(epsilon));
    return !(image > 1e-3) && has_no_energy(system_, z, 100);
  }

  const Sys& system_;
  Krylov method_;
  const ResidualMeter<Sys>& meter_;
  double distance_;
  Vector z_, y_;
  typename Sys::Reals terms_;
};

}  // namespace seidel::detail
