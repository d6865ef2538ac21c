// The outer loop of CG and GMRES. A method's cycle solves A e = r for the normalized true residual;
// this loop judges x + |r| e by its own true residual, so no recurrence can claim convergence.
#pragma once

#include <functional>
#include <seidel/solver/detail/diagnosis.hpp>
#include <seidel/solver/detail/iterates.hpp>
#include <seidel/solver/detail/solve_call.hpp>

namespace seidel::detail {

template <class Sys>
class Refinement {
 public:
  using Vector = typename Sys::Vector;
  using RunCycle = std::function<CycleEnd(Cycle<Sys>&)>;

  /// `x` holds the guess, and afterwards the iterate that the result describes.
  Refinement(const Sys& system, Krylov method, const Vector& x, const Vector& b, const SolveOptions& options)
      : system_(system),
        method_(method),
        options_(options),
        meter_(system, b, options.tolerance),
        test_{options.tolerance},
        iterates_(system, meter_, test_, x),
        e_(system.new_vector("seidel::solver::e")) {}

  SolveResult solve(const char* call, const RunCycle& run_cycle) {
    if (meter_.b_norm == 0) {
      set_zero(system_.space, iterates_.best().x);
      return Finding{SolveStatus::converged, "b is zero"}.result(0, 0);
    }
    if (!is_finite(meter_.b_norm) || !best().are_finite())
      fail(call, "the norm of b or of b - A x overflows; scale the system");
    test_.scales_rows = meter_.sees_heavy_rows();
    std::optional<Finding> end;
    if (options_.max_iterations == 0) end = finding::at_limit();
    if (test_.is_met(best())) end = converged();
    while (!end) end = judge(advance(run_cycle));
    return end->result(iterations_, best().reported);
  }

 private:
  using Real = typename Sys::Real;

  struct Outcome {
    CycleEnd end;
    bool has_gained;
  };

  const Residuals& best() const { return iterates_.best().residuals; }
  const Residuals& last() const { return iterates_.last().residuals; }

  /// Runs a cycle from the last iterate.
  Outcome advance(const RunCycle& run_cycle) {
    const bool meets_plain = last().plain.size <= options_.tolerance;
    has_tried_plain_ = has_tried_plain_ || meets_plain || !test_.scales_rows;
    test_.scales_rows = test_.scales_rows || meets_plain;

    const auto r_norm = static_cast<Real>(last().plain.size * meter_.b_norm);
    divide(system_.space, meter_.r, meter_.r, r_norm);
    const double start = test_.distance(last()), best_before = test_.distance(best());
    Cycle<Sys> cycle{options_, iterations_, e_, meter_.r, cycle_scales(), start, target_from(start), {}};
    const CycleEnd end = run_cycle(cycle);
    iterates_.advance(r_norm, e_, cycle.earlier_e);

    if (!last().are_finite()) return {CycleEnd::overflowed, false};
    const bool gained_and_lost = test_.bound(best()) < best_before && iterates_.lag() > 2;
    if (gained_and_lost) return {end, false};
    // The scales follow x, so progress is also measured in those that the cycle had.
    const double left =
        test_.scales_rows ? system_.norm(meter_.r, cycle.scales) / r_norm : test_.distance(last()) / start;
    // A cycle that believes it has reached its target must show it; one that ran out need only advance.
    if (end == CycleEnd::reached_target)
      return {end, test_.distance(last()) < best_before / 2 || (test_.scales_rows && left < 0.01)};
    if (end == CycleEnd::dependent_basis && left < 0.5) return {CycleEnd::ran_out, true};
    return {end, end == CycleEnd::ran_out && left < 0.999};
  }

  /// The meter's scales, times the factor that gives its r the norm 1 over them.
  typename Sys::Reals cycle_scales() {
    if (!test_.scales_rows) return {};
    if (length(scales_) == 0) scales_ = system_.new_reals("seidel::solver::scales");
    divide(system_.space, scales_, meter_.scales,
           static_cast<Real>(1 / system_.norm(meter_.r, meter_.scales)));
    return scales_;
  }

  /// Later cycles aim at least ten times lower, so that a failure to get there shows stagnation.
  double target_from(double start) const {
    const double wanted = options_.tolerance / start;
    return larger<double>(iterations_ == 0 ? wanted : smaller(wanted, 0.1),
                          std::numeric_limits<Real>::epsilon());
  }

  /// Empty if the solve goes on.
  std::optional<Finding> judge(const Outcome& cycle) {
    if (test_.is_met(best())) return converged();
    const auto breakdown = finding::breakdown(cycle.end, system_.row_scales.sign());
    if (!breakdown && iterations_ >= options_.max_iterations) return stop_at_limit();

    const double noise = test_.in_use(best()).noise;
    const bool is_noise = test_.is_within_noise(best());
    const bool is_out_of_reach =
        is_noise && cycle.end == CycleEnd::reached_target && options_.tolerance < noise;
    stalls_ = cycle.has_gained ? 0 : stalls_ + 1;
    if (stalls_ == 0 && !is_out_of_reach) return std::nullopt;
    if (changes_norm(breakdown || cycle.end == CycleEnd::residual_grew)) return std::nullopt;

    const bool is_final = breakdown || is_out_of_reach || stalls_ >= 2;
    if (is_final && best().scaled.size <= options_.tolerance) return converged();
    if (is_final && is_noise) return finding::rounding_errors(noise);
    if (auto cause = diagnose(true)) return cause;
    if (breakdown && cycle.end != CycleEnd::indefinite_matrix) prefer_cgs_last();
    if (is_final) return breakdown.value_or(finding::no_progress(method_));
    if (iterates_.lag() > 4) iterates_.return_to_best();
    return std::nullopt;
  }

  /// A cycle may have failed for its norm alone: the plain one, or scales taken from a poor x. CG's iterates,
  /// and so its breakdowns, do not depend on the norm.
  bool changes_norm(bool broke_down) {
    if (system_.row_scales.are_even() || (method_ == Krylov::cg && broke_down)) return false;
    if (test_.scales_rows && (has_tried_plain_ || method_ == Krylov::cg || test_.is_within_noise(best())))
      return false;
    test_.scales_rows = !test_.scales_rows;
    stalls_ = 0;
    iterates_.return_to_best();
    return true;
  }

  /// A few iterations, as of an inner solve, are not worth a diagnosis unless they went badly.
  Finding stop_at_limit() {
    if (iterations_ >= 32 || iterates_.lag() > 100) {
      if (const auto cause = diagnose(false)) return finding::at_limit(cause);
    }
    if (iterates_.lag() < 1) iterates_.take_last();
    prefer_cgs_last();
    return finding::at_limit();
  }

  /// On a definite matrix each step of CG lowers the error in A's own norm, even while the residual rises.
  void prefer_cgs_last() {
    if (method_ == Krylov::cg && last().are_finite() && (iterates_.best_is_guess() || iterates_.lag() <= 100))
      iterates_.take_last();
  }

  std::optional<Finding> diagnose(bool has_stalled) const {
    if (test_.is_within_noise(best())) return std::nullopt;
    add_scaled(system_.space, e_, iterates_.last().x, Real{-1}, iterates_.best().x);
    if (!last().are_finite()) set_zero(system_.space, e_);
    meter_.measure(iterates_.best().x);
    auto cause =
        Diagnosis(system_, method_, meter_, test_.distance(best())).find(e_, iterations_, has_stalled);
    meter_.measure(iterates_.last().x);
    return cause;
  }

  Finding converged() const {
    if (best().reported <= options_.tolerance) return {SolveStatus::converged, ""};
    if (best().plain.size <= options_.tolerance)
      return {SolveStatus::converged, "what is left of the residual lies along the null vectors"};
    return {SolveStatus::converged,
            concat("with each row over its scale the residual is ", rounded(best().scaled.size),
                   "; the plain one is that of the heaviest rows")};
  }

  const Sys& system_;
  Krylov method_;
  const SolveOptions& options_;
  ResidualMeter<Sys> meter_;
  StoppingTest test_;
  Iterates<Sys> iterates_;
  Vector e_;
  typename Sys::Reals scales_;  // the cycle's; empty until the rows are scaled
  bool has_tried_plain_ = false;
  int iterations_ = 0;
  int stalls_ = 0;  // cycles in a row that gained nothing
};

/// Writes x only once nothing can fail.
template <class Call, class Sys, class Method>
SolveResult refine(const Call& call, const Sys& system, Krylov kind, Method& method) {
  using Scalar = typename Sys::Scalar;
  using Vector = typename Sys::Vector;
  const SolveOptions& options = call.options;
  const Vector own_x = system.new_vector("seidel::solver::best");
  copy_vector(system.space, own_x, call.x.as_input());
  const bool is_contiguous = call.b.row_stride == 1;
  const Vector rhs = is_contiguous ? Vector(const_cast<Scalar*>(call.b.data), call.b.rows)
                                   : system.new_vector("seidel::solver::b");
  if (!is_contiguous) copy_vector(system.space, rhs, call.b);
  // Once a boundary's identity rows are met, CG sees only the rest, which may be Hermitian.
  if (kind == Krylov::cg && options.max_iterations > 0 && system.row_scales.are_rows_alone_scaled())
    system.row_scales.solve_lone_rows(system.space, own_x, rhs);
  system.project(own_x);
  SolveResult result =
      Refinement<Sys>(system, kind, own_x, rhs, options).solve(call.name, [&](Cycle<Sys>& cycle) {
        return method.run(cycle);
      });
  for_each(system.space, "seidel::copy", call.x.rows, CopyEntries<Columns<Scalar>, Vector>{call.x, own_x});
  fence(system.space, call.name);
  return result;
}

}  // namespace seidel::detail
