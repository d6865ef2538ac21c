// The outer loop of CG and GMRES. A method's cycle solves A e = r for the normalized true residual;
// this loop judges x + |r| e by its own true residual, so no recurrence can claim convergence.
#pragma once

#include <functional>
#include <seidel/solver/diagnosis.hpp>

namespace seidel::detail {

template <class Sys>
class Refinement {
 public:
  using Vector = typename Sys::Vector;
  using RunCycle = std::function<CycleEnd(Cycle<Sys>&)>;

  /// `guess` is a copy of the caller's x, which becomes this object's own.
  Refinement(const Sys& system, Krylov method, const Vector& guess, const Vector& b,
             const SolveOptions& options)
      : system_(system),
        method_(method),
        options_(options),
        meter_(system, b),
        test_{options.tolerance},
        e_(system.new_vector("seidel::solver::e")),
        last_{system.new_vector("seidel::solver::x"), {}},
        best_{guess, {}} {}

  SolveResult solve(const char* call, const RunCycle& run_cycle) {
    if (meter_.b_norm == 0) {
      set_zero(system_.space, best_.x);
      return result({SolveStatus::converged, "b is zero"});
    }
    system_.project(best_.x);
    return_to_best();
    best_.residuals = last_.residuals;
    if (!is_finite(meter_.b_norm) || !last_.residuals.are_finite())
      fail(call, "the norm of b or of b - A x overflows; scale the system");
    test_.scales_rows = meter_.sees_heavy_rows();
    if (test_.is_met(best_.residuals)) return converged();
    if (options_.max_iterations == 0) return result({SolveStatus::max_iterations, at_limit});
    while (true) {
      if (const auto end = judge(advance(run_cycle))) return *end;
    }
  }

  /// The iterate that the result describes.
  const Vector& solution() const { return best_.x; }

 private:
  using Real = typename Sys::Real;
  static constexpr const char* at_limit = "the iteration limit was reached";

  struct Iterate {
    Vector x;
    Residuals residuals;
  };

  struct Outcome {
    CycleEnd end;
    bool has_gained;
  };

  double distance(const Iterate& iterate) const { return test_.distance(iterate.residuals); }

  double bound(const Iterate& iterate) const { return test_.bound(iterate.residuals); }

  void take_as_best(const Iterate& iterate) {
    copy_vector(system_.space, best_.x, iterate.x);
    best_.residuals = iterate.residuals;
    best_is_guess_ = false;
  }

  /// A small gain is not worth the null vectors that a later iterate may have picked up.
  void offer(const Iterate& iterate) {
    if (test_.is_met(best_.residuals)) return;
    if (test_.is_met(iterate.residuals) || bound(iterate) < 0.99 * bound(best_)) take_as_best(iterate);
  }

  void return_to_best() {
    copy_vector(system_.space, last_.x, best_.x);
    last_.residuals = meter_.measure(last_.x);
  }

  /// Runs a cycle from the last iterate, which the meter has just measured.
  Outcome advance(const RunCycle& run_cycle) {
    const auto& space = system_.space;
    if (last_.residuals.plain.size <= options_.tolerance) {
      test_.scales_rows = has_tried_plain_ = true;
    }
    has_tried_plain_ = has_tried_plain_ || !test_.scales_rows;
    const auto r_norm = static_cast<Real>(last_.residuals.plain.size * meter_.b_norm);
    divide(space, meter_.r, meter_.r, r_norm);
    if (test_.scales_rows) {
      if (length(scales_) == 0) scales_ = system_.new_reals("seidel::solver::scales");
      divide(space, scales_, meter_.scales, static_cast<Real>(1 / system_.norm(meter_.r, meter_.scales)));
    }
    // Later cycles aim at least ten times lower, so that a failure to get there shows stagnation.
    const double start = distance(last_), best_before = distance(best_), wanted = options_.tolerance / start;
    Cycle<Sys> cycle{options_,
                     iterations_,
                     e_,
                     meter_.r,
                     test_.scales_rows ? scales_ : typename Sys::Reals(),
                     start,
                     larger<double>(iterations_ == 0 ? wanted : smaller(wanted, 0.1),
                                    std::numeric_limits<Real>::epsilon())};
    const CycleEnd end = run_cycle(cycle);

    if (length(cycle.earlier_e) > 0) add_scaled(space, cycle.earlier_e, last_.x, r_norm, cycle.earlier_e);
    add_scaled(space, last_.x, last_.x, r_norm, e_);
    last_.residuals = meter_.measure(last_.x);
    if (length(cycle.earlier_e) > 0 && !test_.is_met(last_.residuals)) {
      offer({cycle.earlier_e, meter_.measure(cycle.earlier_e)});
      meter_.measure(last_.x);
    }
    offer(last_);

    if (length(cycle.earlier_e) > 0 && bound(best_) < best_before && bound(best_) < bound(last_) / 2)
      return {end, false};
    // The scales follow x, so progress is also measured in those that the cycle had.
    const double left =
        test_.scales_rows ? system_.norm(meter_.r, scales_) / r_norm : distance(last_) / start;
    // A cycle that believes it has reached its target must show it; one that ran out need only advance.
    if (end == CycleEnd::reached_target)
      return {end, distance(last_) < best_before / 2 || (test_.scales_rows && left < 0.01)};
    if (end == CycleEnd::dependent_basis && left < 0.5) return {CycleEnd::ran_out, true};
    return {end, end == CycleEnd::ran_out && left < 0.999};
  }

  /// An empty result means that the solve goes on, with the meter on the last iterate.
  std::optional<SolveResult> judge(const Outcome& cycle) {
    if (test_.is_met(best_.residuals)) return converged();
    const std::optional<Finding> breakdown = breakdown_of(cycle.end);
    if (!breakdown && iterations_ >= options_.max_iterations) return stop_at_limit();

    const RelativeResidual& best = test_.in_use(best_.residuals);
    const bool is_noise = test_.is_within_noise(best_.residuals);
    const bool is_out_of_reach =
        is_noise && cycle.end == CycleEnd::reached_target && options_.tolerance < best.noise;
    stalls_ = cycle.has_gained ? 0 : stalls_ + 1;
    if (stalls_ == 0 && !is_out_of_reach) return std::nullopt;

    if (changes_norm(breakdown || cycle.end == CycleEnd::residual_grew)) return std::nullopt;
    const bool is_final = breakdown || is_out_of_reach || stalls_ >= 2;
    if (is_final && best_.residuals.scaled.size <= options_.tolerance) return converged();
    if (!is_noise) {
      if (const auto finding = diagnose(!breakdown)) return result(*finding);
    }
    if (is_final && is_noise) return result(rounding(best.noise));
    if (breakdown) {
      if (cycle.end != CycleEnd::indefinite_matrix) prefer_cgs_last();
      return result(*breakdown);
    }
    if (is_final) return result(stall());
    if (bound(last_) / 4 > bound(best_)) return_to_best();
    last_.residuals = meter_.measure(last_.x);
    return std::nullopt;
  }

  /// A cycle may have failed for its norm alone: the plain one, or scales taken from a poor x. CG's iterates,
  /// and so its breakdowns, do not depend on the norm.
  bool changes_norm(bool broke_down) {
    if (system_.row_scales.are_even() || (method_ == Krylov::cg && broke_down)) return false;
    if (test_.scales_rows &&
        (has_tried_plain_ || method_ == Krylov::cg || test_.is_within_noise(best_.residuals)))
      return false;
    test_.scales_rows = !test_.scales_rows;
    stalls_ = 0;
    return_to_best();
    return true;
  }

  /// A few iterations, as of an inner solve, are not worth a diagnosis unless they went badly.
  SolveResult stop_at_limit() {
    const bool is_suspect = iterations_ >= 32 || bound(last_) / 100 > bound(best_);
    const auto finding =
        is_suspect && !test_.is_within_noise(best_.residuals) ? diagnose(false) : std::nullopt;
    if (finding) return result({SolveStatus::max_iterations, concat(at_limit, ", and ", finding->cause)});
    if (bound(last_) < bound(best_)) take_as_best(last_);
    prefer_cgs_last();
    return result({SolveStatus::max_iterations, at_limit});
  }

  /// On a definite matrix each step of CG lowers the error in A's own norm, even while the residual rises.
  void prefer_cgs_last() {
    if (method_ != Krylov::cg || !last_.residuals.are_finite()) return;
    if (best_is_guess_ || bound(last_) / 100 <= bound(best_)) take_as_best(last_);
  }

  std::optional<Finding> diagnose(bool has_stalled) const {
    add_scaled(system_.space, e_, last_.x, Real{-1}, best_.x);
    if (!last_.residuals.are_finite()) set_zero(system_.space, e_);
    meter_.measure(best_.x);
    return Diagnosis(system_, method_, meter_, distance(best_)).find(e_, iterations_, has_stalled);
  }

  std::optional<Finding> breakdown_of(CycleEnd end) const {
    if (end == CycleEnd::overflowed || !last_.residuals.are_finite())
      return Finding{SolveStatus::diverged, "a value overflowed or became NaN"};
    const std::string indefinite =
        system_.row_scales.sign() > 0 ? " is not positive definite" : " is not negative definite";
    const auto broke = [](const std::string& cause) { return Finding{SolveStatus::breakdown, cause}; };
    switch (end) {
      case CycleEnd::not_hermitian: return not_hermitian();
      case CycleEnd::indefinite_matrix: return broke("the matrix" + indefinite + "; try GMRES");
      case CycleEnd::indefinite_preconditioner:
        return broke("the preconditioner" + indefinite + "; try GMRES");
      case CycleEnd::dependent_basis:
        return broke("the preconditioned matrix is singular to working precision");
      default: return std::nullopt;
    }
  }

  Finding rounding(double noise) const {
    return {SolveStatus::stagnated, concat("rounding errors in b - A x are about ", rounded(noise),
                                           " of b; ask for a tolerance of ", rounded(10 * noise))};
  }

  Finding stall() const {
    return {SolveStatus::stagnated, method_ == Krylov::gmres
                                        ? "restarts no longer reduce the residual; unless the matrix is "
                                          "singular, a longer restart or another preconditioner can"
                                        : "the true residual does not follow CG's own, as if the "
                                          "preconditioner were not Hermitian or not linear; try GMRES"};
  }

  SolveResult converged() const {
    const Residuals& found = best_.residuals;
    if (found.reported <= options_.tolerance) return result({SolveStatus::converged, ""});
    if (found.plain.size <= options_.tolerance)
      return result({SolveStatus::converged, "what is left of the residual lies along the null vectors"});
    return result({SolveStatus::converged,
                   concat("with each row over its scale the residual is ", rounded(found.scaled.size),
                          "; the plain one is that of the heaviest rows")});
  }

  SolveResult result(const Finding& finding) const {
    const char* const verbs[] = {"converged", "stopped", "stagnated", "broke down", "diverged"};  // by status
    return {finding.status, iterations_, best_.residuals.reported,
            concat(verbs[static_cast<int>(finding.status)], " after ", iterations_,
                   iterations_ == 1 ? " iteration" : " iterations", finding.cause.empty() ? "" : ": ",
                   finding.cause)};
  }

  const Sys& system_;
  Krylov method_;
  const SolveOptions& options_;
  ResidualMeter<Sys> meter_;
  StoppingTest test_;
  Vector e_;
  typename Sys::Reals scales_;  // the cycle's; empty until the rows are scaled
  Iterate last_, best_;
  bool best_is_guess_ = true;
  bool has_tried_plain_ = false;
  int iterations_ = 0;
  int stalls_ = 0;  // cycles in a row that gained nothing
};

/// Writes x only once nothing can fail.
template <class Sys, class X, class B, class Method>
SolveResult refine(const char* call, const Sys& system, Krylov kind, Method& method, const X& x, const B& b,
                   const SolveOptions& options) {
  using Vector = typename Sys::Vector;
  const Vector guess = system.new_vector("seidel::solver::best");
  copy_vector(system.space, guess, x);
  const bool is_contiguous = b.span_is_contiguous();
  const Vector rhs = is_contiguous ? Vector(const_cast<typename Sys::Scalar*>(b.data()), b.extent(0))
                                   : system.new_vector("seidel::solver::b");
  if (!is_contiguous) copy_vector(system.space, rhs, b);
  Refinement<Sys> refinement(system, kind, guess, rhs, options);
  SolveResult result = refinement.solve(call, [&](Cycle<Sys>& cycle) { return method.run(cycle); });
  copy_vector(system.space, x, refinement.solution());
  fence(system.space, call);
  return result;
}

}  // namespace seidel::detail
