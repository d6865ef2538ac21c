// The CG that a peer's smoother is timed in: the textbook's, on the baseline SpMV, with its updates fused.
#pragma once

#include <seidel/reduce/vectors.hpp>
#include <seidel/solver/detail/vector_updates.hpp>
#include "types.hpp"

/// Solves from x = 0, and returns the iterations. Like seidel::cg, it restarts if the true residual is too
/// large.
inline int textbook_cg(const Vector& x, const Operator& multiply, const Vector& b,
                       const Operator& precondition, double tolerance, int max_iterations,
                       const std::function<void(double norm)>& monitor = {}) {
  namespace op = seidel::op;
  const Space space;
  const Vector r("r", x.size()), p("p", x.size()), z("z", x.size());
  Kokkos::deep_copy(space, x, 0.0);
  Kokkos::deep_copy(space, r, b);
  const double target = tolerance * seidel::norm2(space, b);
  double previous_rho = 0;
  for (int iteration = 1;; ++iteration) {
    precondition(z, r);
    const double rho = seidel::dot(space, r, z);
    seidel::detail::add_scaled(space, p, z, previous_rho > 0 ? rho / previous_rho : 0, p);
    previous_rho = rho;
    multiply(z, p);
    const double alpha = rho / seidel::dot(space, p, z);
    const auto [norm] = seidel::reduce(space, op::axpy(x, alpha, p), op::axpy(r, -alpha, z), op::norm2(r));
    if (monitor) monitor(norm);
    if (iteration >= max_iterations) return iteration;
    if (norm > target) continue;
    multiply(z, x);
    seidel::detail::add_scaled(space, r, b, -1.0, z);
    if (seidel::norm2(space, r) <= target) return iteration;
    previous_rho = 0;
  }
}
