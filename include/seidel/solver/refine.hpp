// The outer loop of CG and GMRES. A method's cycle solves A e = r for the normalized true residual;
// this loop judges x + |r| e by its own true residual, so no recurrence can claim convergence.
#pragma once

#include <limits>
#include <seidel/solver/system.hpp>
#include <seidel/solver/verdict.hpp>
#include <seidel/sparse/fingerprint.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include <seidel/sparse/validate.hpp>

namespace seidel::detail {

template <class Space, class Matrix, class X, class B>
Fingerprint check_solve_call(const char* call, const Space& space, const X& x, const Matrix& A, const B& b,
                             const SolveOptions& options) {
  static_assert(rank_of<X> == 1 && rank_of<B> == 1, "seidel::cg and seidel::gmres take Views of rank 1.");
  using Scalar = typename Matrix::scalar_type;
  if (A.num_rows != A.num_cols)
    fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, "; it must be square");
  const auto output = columns_of<Scalar, Space>(x);
  const auto input = columns_of<const Scalar, Space>(b);
  require_rows(call, "x", output, A.num_cols, "columns");
  require_rows(call, "b", input, A.num_rows, "rows");
  require_output_for(call, "x", output, "b", input);
  if (!is_finite(options.tolerance) || options.tolerance < 0 || options.max_iterations < 0 ||
      options.restart < 0) {
    fail(call, "tolerance (", options.tolerance, "), max_iterations (", options.max_iterations,
         ") and restart (", options.restart, ") must be finite and not negative");
  }
  return naming_memory_errors(call, [&] {
    check_pattern(call, space, A);
    const Fingerprint print = fingerprint(space, A);
    if (print.non_finite > 0) refuse_non_finite(call, space, A);
    if (const Index row = first_non_finite(space, b); row < A.num_rows)
      fail(call, "b is not finite in row ", row);
    if (const Index row = first_non_finite(space, x); row < A.num_rows)
      fail(call, "the initial x is not finite in row ", row);
    return print;
  });
}

/// `run_cycle(e, r, cycle)` sets e, and may overwrite r. x only ever changes for the better.
template <class Sys, class X, class B, class RunCycle>
SolveResult refine(const char* call, const Sys& system, const X& x, const B& b, const SolveOptions& options,
                   RunCycle run_cycle) {
  using Real = typename Sys::Real;
  const auto& space = system.space;
  const Real b_norm = seidel::norm2(space, b);
  if (b_norm == 0) {
    set_zero(space, x);
    fence(space, call);
    return {SolveStatus::converged, 0, 0, "converged after 0 iterations, since b is zero"};
  }
  const auto current = system.new_vector("seidel::solver::x");
  const auto e = system.new_vector("seidel::solver::e");
  const auto r = system.new_vector("seidel::solver::r");
  copy_vector(space, current, x);
  Real r_norm = system.unit_residual(r, current, b);
  if (!is_finite(b_norm) || !is_finite(r_norm))
    fail(call, "the norm of b or of b - A x overflows; scale the system");

  int iterations = 0;
  double best = static_cast<double>(r_norm) / b_norm;
  Verdict verdict(options);
  auto result = verdict.before_cycles(best);
  while (!result) {
    // Later cycles aim at least ten times lower, so that a failure to get there shows stagnation.
    const double start = static_cast<double>(r_norm) / b_norm;
    const double wanted =
        iterations == 0 ? options.tolerance / start : smaller(options.tolerance / start, 0.1);
    const CycleResult end = run_cycle(
        e, r,
        Cycle{options, iterations, start, larger<double>(wanted, std::numeric_limits<Real>::epsilon())});
    add_scaled(space, current, current, r_norm, e);
    const double after = static_cast<double>(seidel::residual_norm(space, system.A, current, b)) / b_norm;
    result = verdict.after_cycle(end, iterations, best, after, [&] {
      return static_cast<double>(system.residual_noise(e, current)) / b_norm;
    });
    if (is_finite(after) && after < best) {
      best = after;
      copy_vector(space, x, current);
    }
    if (!result) r_norm = system.unit_residual(r, current, b);
  }
  fence(space, call);
  return *result;
}

}  // namespace seidel::detail
