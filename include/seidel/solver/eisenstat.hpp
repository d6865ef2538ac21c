// CG with a symmetric sweep of A itself, in Eisenstat's form: two triangular solves give both the sweep and
// the product with A, so an iteration reads the matrix once. triangles.hpp names the factors.
//
// It is CG on (E + L)^-1 A (E + U)^-1, preconditioned with K. For t = (E + U)^-1 p and w = p - K t, that
// matrix takes p to t + (E + L)^-1 w, with the curvature t . (p + w).
#pragma once

#include <cmath>
#include <seidel/smoother/detail/triangles.hpp>
#include <seidel/smoother/detail/workspace.hpp>
#include <seidel/solver/cg_checks.hpp>

namespace seidel::detail {

template <class Split>
class EisenstatCycle {
 public:
  using Scalar = typename Split::scalar_type;
  using Real = real_t<Scalar>;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;

  EisenstatCycle(const Space& space, const Triangles<Split>& triangles)
      : space_(space),
        triangles_(triangles),
        rows_(triangles.split.num_rows),
        middle_(allocate<Real, Memory>(space, "seidel::cg::K", rows_)),
        work_(allocate_workspace<Pack<Scalar, 1>, Memory>(space, 5, triangles.split.slots())) {}

  /// Computes K. False if it is not positive, as with a skipped row or an omega of 2, or so large that A
  /// would be lost in the difference of the factors.
  bool prepare() const {
    const auto K = middle_;
    const auto diagonal = triangles_.diagonal;
    const Scalar omega = triangles_.omega;
    return rows_ == find_first(
                        space_, "seidel::cg::prepare", rows_, KOKKOS_LAMBDA(Index i) {
                          const Scalar weight = omega * diagonal.inverses(i);
                          K(i) = weight == Scalar(0)
                                     ? 0
                                     : real_part(Real(2) * reciprocal(weight) - diagonal.values(i));
                          return !is_finite(K(i)) || K(i) <= 0 || K(i) > 100 * magnitude(diagonal.values(i));
                        });
  }

  template <class Vector>
  CycleResult operator()(const Vector& solution, const Vector& residual, const Cycle& cycle) const {
    const auto& position = triangles_.split.position;
    gather(space_, position, work_[r], columns_of<const Scalar, Space>(residual));
    triangles_.solve(space_, lower, work_[r], work_[r]);
    const CycleResult end = iterate(cycle);
    scatter(space_, position, work_[e], columns_of<Scalar, Space>(solution));
    return end;
  }

  // What follows is public only because nvcc allows no lambda in a private function.

  /// The recurrence gives the residual in the sweep's norm. The Euclidean one costs a triangle, so it is
  /// predicted from their last ratio, and measured at powers of two and as it nears the target.
  CycleResult iterate(const Cycle& cycle) const {
    Real rho = start();
    double ratio = 1 / std::sqrt(static_cast<double>(rho));
    const auto next_check_after = [&](double norm) {
      return cycle.target * std::pow(norm / cycle.target, 0.25);
    };
    double next_check = next_check_after(1);
    Real beta = 0;
    for (Index iteration = 1;; ++iteration) {
      if (const auto end = check_rho(rho)) return *end;
      turn(beta);
      triangles_.solve(space_, upper, work_[t], work_[p]);
      const Real curvature = form_w();
      if (const auto end = check_curvature(curvature)) return *end;
      triangles_.solve(space_, lower, work_[w], work_[w]);
      const Real previous_rho = std::exchange(rho, advance(rho / curvature));
      beta = rho / previous_rho;

      double estimate = ratio * std::sqrt(static_cast<double>(rho));
      if (estimate <= next_check || iteration == ceil_power_of_two(iteration)) {
        estimate = measure_residual();
        ratio = estimate / std::sqrt(static_cast<double>(rho));
        next_check = next_check_after(estimate);
      }
      if (const auto end = check_growth<Real>(estimate)) return *end;
      if (const auto end = cycle.step(estimate)) return *end;
    }
  }

  struct Entries {
    const Real* K;
    Scalar *e, *r, *p, *t, *w;
  };

  Real start() const {
    const Entries v = entries();
    return sum(
        "seidel::cg::start", KOKKOS_LAMBDA(Index i) {
          v.e[i] = v.p[i] = 0;
          return real_part(conjugate(v.r[i]) * (v.K[i] * v.r[i]));
        });
  }

  void turn(Real beta) const {
    const Entries v = entries();
    for_each(
        space_, "seidel::cg::turn", rows_,
        KOKKOS_LAMBDA(Index i) { v.p[i] = v.K[i] * v.r[i] + beta * v.p[i]; });
  }

  /// Returns the curvature.
  Real form_w() const {
    const Entries v = entries();
    return sum(
        "seidel::cg::curvature", KOKKOS_LAMBDA(Index i) {
          const Scalar p_i = v.p[i], t_i = v.t[i], w_i = p_i - v.K[i] * t_i;
          v.w[i] = w_i;
          return real_part(conjugate(t_i) * (p_i + w_i));
        });
  }

  /// Returns the new rho.
  Real advance(Real alpha) const {
    const Entries v = entries();
    return sum(
        "seidel::cg::advance", KOKKOS_LAMBDA(Index i) {
          const Scalar e_i = v.e[i] + alpha * v.t[i], r_i = v.r[i] - alpha * (v.t[i] + v.w[i]);
          const Real term = real_part(conjugate(r_i) * (v.K[i] * r_i));
          v.e[i] = e_i;
          v.r[i] = r_i;
          return term;
        });
  }

 private:
  enum Name { e, r, p, t, w };

  Entries entries() const {
    const auto data = [&](Name name) { return as_scalars(work_[name], rows_).data(); };
    return {middle_.data(), data(e), data(r), data(p), data(t), data(w)};
  }

  /// Calls `term` once for each row.
  template <class Term>
  Real sum(const char* label, const Term& term) const {
    return std::get<0>(
        reduce_as(space_, label, make_reduction(Sum<Real>{}, UsersTerms<Real, Term, 1>{{rows_, 1}, term})));
  }

  Real measure_residual() const {
    triangles_.multiply(space_, lower, work_[w], work_[r]);
    return seidel::norm2(space_, as_scalars(work_[w], rows_));
  }

  const Space& space_;
  const Triangles<Split>& triangles_;
  Index rows_;
  Array<Real, Memory> middle_;  // K
  WorkVectors<Pack<Scalar, 1>, Memory> work_;
};

}  // namespace seidel::detail
