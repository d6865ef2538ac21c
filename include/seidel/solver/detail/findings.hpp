// How a solve can end, in words: each cause with its remedy.
#pragma once

#include <iomanip>
#include <optional>
#include <seidel/solver/detail/cycle.hpp>
#include <seidel/support/detail/scalar.hpp>
#include <seidel/support/error.hpp>
#include <string>

namespace seidel::detail {

struct Finding {
  SolveStatus status;
  std::string cause;

  SolveResult result(int iterations, double relative_residual) const {
    const char* const verbs[] = {"converged", "stopped", "stagnated", "broke down", "diverged"};  // by status
    return {status, iterations, relative_residual,
            concat(verbs[static_cast<int>(status)], " after ", iterations,
                   iterations == 1 ? " iteration" : " iterations", cause.empty() ? "" : ": ", cause)};
  }
};

/// A figure for a message.
inline std::string rounded(double figure) { return concat(std::setprecision(2), figure); }

namespace finding {

inline Finding at_limit(const std::optional<Finding>& reason = std::nullopt) {
  return {SolveStatus::max_iterations,
          "the iteration limit was reached" + (reason ? ", and " + reason->cause : "")};
}

inline Finding rounding_errors(double noise) {
  const char* const if_large =
      ", so the matrix is nearly singular in this precision; give the solver its null vectors if it has any, "
      "or";
  return {SolveStatus::stagnated,
          concat("rounding errors in b - A x are about ", rounded(noise), " of b",
                 noise > 1e-3 ? if_large : ";", " ask for a tolerance of ", rounded(10 * noise))};
}

inline Finding inconsistent(double residual) {
  return {
      SolveStatus::stagnated,
      concat("the matrix is singular, or nearly so, and b is inconsistent with it; give the solver all its "
             "null vectors, or a tolerance of ",
             rounded(1.1 * residual))};
}

inline Finding rows_left_out(Index first) {
  return {
      SolveStatus::stagnated,
      concat(
          "the preconditioner leaves out rows that the solution needs, first row ", first,
          " (counting from 0); sweep every row, and give zero diagonals a floor instead of skipping them")};
}

inline Finding smoother_blows_up(double growth) {
  return {SolveStatus::diverged,
          concat("the smoother blows up, as it can far from diagonal dominance: one application ",
                 is_finite(growth) ? "makes a residual " + rounded(growth) + " times larger" : "overflows",
                 "; try GMRES with Jacobi, and its l1 diagonal if need be")};
}

inline Finding not_hermitian() {
  return {SolveStatus::breakdown, "the matrix is not Hermitian, which CG needs; try GMRES"};
}

/// Where no probe finds a cause.
inline Finding no_progress(Krylov method) {
  if (method == Krylov::cg) {
    return {SolveStatus::stagnated,
            "the true residual does not follow CG's own, as if the preconditioner were not Hermitian or not "
            "linear; try GMRES"};
  }
  return {SolveStatus::stagnated,
          "restarts no longer reduce the residual; unless the matrix is singular, a longer restart or "
          "another preconditioner can, such as Jacobi where the matrix is far from diagonal dominance"};
}

/// Empty if another cycle could follow one that ended like this.
inline std::optional<Finding> breakdown(CycleEnd end, int matrix_sign) {
  const std::string indefinite =
      concat(" is not ", matrix_sign > 0 ? "positive" : "negative", " definite; try GMRES");
  switch (end) {
    case CycleEnd::overflowed: return Finding{SolveStatus::diverged, "a value overflowed or became NaN"};
    case CycleEnd::not_hermitian: return not_hermitian();
    case CycleEnd::indefinite_matrix: return Finding{SolveStatus::breakdown, "the matrix" + indefinite};
    case CycleEnd::indefinite_preconditioner:
      return Finding{SolveStatus::breakdown, "the preconditioner" + indefinite};
    case CycleEnd::dependent_basis:
      return Finding{SolveStatus::breakdown,
                     "the preconditioned matrix is singular to working precision; if the matrix itself is, "
                     "give the solver its null vectors, and else try another preconditioner"};
    default: return std::nullopt;
  }
}

}  // namespace finding
}  // namespace seidel::detail
