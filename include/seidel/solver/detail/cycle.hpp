// One run of CG or GMRES from a true residual.
#pragma once

#include <optional>
#include <seidel/solver/options.hpp>

namespace seidel::detail {

enum class CycleEnd {
  reached_target,
  ran_out,  // of iterations, basis vectors or exponent range
  residual_grew,
  not_hermitian,
  indefinite_matrix,
  indefinite_preconditioner,
  dependent_basis,
  overflowed
};

enum class Krylov { cg, gmres };

/// The method solves A e = r. Its residuals are measured over `scales`; in that norm too, r has norm 1.
template <class Sys>
struct Cycle {
  const SolveOptions& options;
  int& iterations;
  typename Sys::Vector e;
  typename Sys::Vector r;  // of Euclidean norm 1, and the method's to overwrite
  typename Sys::Reals scales;
  double start;   // what the monitor is told for r itself
  double target;  // for the cycle's own residual

  /// Set by a method whose last iterations gained nothing: e as it was before them.
  typename Sys::Vector earlier_e;

  /// Ends an iteration that left a residual of norm `estimate`.
  std::optional<CycleEnd> step(double estimate) const {
    ++iterations;
    if (options.monitor) options.monitor(iterations, estimate * start);
    if (estimate <= target) return CycleEnd::reached_target;
    if (iterations >= options.max_iterations) return CycleEnd::ran_out;
    return std::nullopt;
  }
};

}  // namespace seidel::detail
