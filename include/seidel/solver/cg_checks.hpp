// The signs by which either form of CG knows that it cannot go on.
#pragma once

#include <limits>
#include <seidel/reduce/vectors.hpp>
#include <seidel/solver/verdict.hpp>

namespace seidel::detail {

inline std::optional<CycleResult> check_positive(double value, const char* cause) {
  if (!is_finite(value)) return overflowed;
  if (value <= 0) return CycleResult{CycleEnd::breakdown, cause};
  return std::nullopt;
}

inline std::optional<CycleResult> check_rho(double rho) {
  return check_positive(rho, "the preconditioner is not positive definite; try GMRES");
}

inline std::optional<CycleResult> check_curvature(double curvature) {
  return check_positive(curvature, "the matrix is not positive definite; try GMRES");
}

/// `estimate` is of a residual that began with norm 1.
template <class Real>
std::optional<CycleResult> check_growth(double estimate) {
  if (!is_finite(estimate)) return overflowed;
  if (estimate * std::numeric_limits<Real>::epsilon() <= 1) return std::nullopt;
  return CycleResult{CycleEnd::diverged,
                     "the residual keeps growing; is the matrix Hermitian? If not, try GMRES"};
}

}  // namespace seidel::detail
