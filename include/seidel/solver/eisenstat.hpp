// CG with a symmetric sweep of A itself, in Eisenstat's form: two triangular solves give both the sweep and
// the product with A, so an iteration reads the matrix once. triangles.hpp names the factors.
//
// It is CG on (E + L)^-1 A (E + U)^-1, preconditioned with K. For t = (E + U)^-1 p and w = p - K t, that
// matrix takes p to t + (E + L)^-1 w, with the curvature t . (p + w).
#pragma once

#include <cmath>
#include <seidel/program/program.hpp>
#include <seidel/solver/cg_checks.hpp>
#include <seidel/solver/vector_updates.hpp>

namespace seidel::detail {

/// The solves write all of a work vector's `slots`, and need its zero slot kept, so their results are
/// variables.
inline program::Step eisenstat_step(Index rows, Index slots) {
  program::Step step;
  OperatorTraits traits;
  traits.replayable = true;
  const program::Operator solve_lower = step.function("(E + L)^-1", slots, rows, traits);
  const program::Operator solve_upper = step.function("(E + U)^-1", slots, rows, traits);
  const Expression K = step.vector("K", rows), e = step.vector("e", rows), r = step.vector("r", rows),
                   p = step.vector("p", rows);
  const Expression rho = step.scalar("rho"), beta = step.scalar("beta");

  const Expression direction = K * r + beta * p;
  const Expression t = slice(solve_upper(direction), 0, rows);
  const Expression w = direction - K * t;
  const Expression curvature = real(dot(t, direction + w));
  const Expression alpha = if_positive(curvature, rho / curvature);
  const Expression new_r = r - alpha * (t + slice(solve_lower(w), 0, rows));
  const Expression new_rho = real(dot(new_r, K * new_r));

  step.assign(step.vector("t", slots), solve_upper(direction));
  step.assign(step.vector("s", slots), solve_lower(w));
  step.assign(p, direction);
  step.assign(e, e + alpha * t);
  step.assign(r, new_r);
  step.assign(rho, new_rho);
  step.assign(beta, new_rho / rho);
  step.assign(step.scalar("curvature"), curvature);
  return step;
}

/// Empty if K is not positive, as with a skipped row or an omega of 2, or so large that A would be lost in
/// the difference of the factors.
template <class Space, class Split, class Scalar = typename Split::scalar_type,
          class Memory = typename Split::memory_space>
std::optional<Array<Scalar, Memory>> middle_factor(const Space& space, const Triangles<Split>& triangles) {
  const auto K = allocate<Scalar, Memory>(space, "seidel::cg::K", triangles.split.num_rows);
  const auto diagonal = triangles.diagonal;
  const Scalar omega = triangles.omega;
  const auto is_unfit = KOKKOS_LAMBDA(Index p) {
    const Scalar weight = omega * diagonal.inverses(p);
    const real_t<Scalar> k =
        weight == Scalar(0) ? 0 : 2 * real_part(reciprocal(weight)) - real_part(diagonal.values(p));
    K(p) = k;
    return !is_finite(k) || k <= 0 || k > 100 * magnitude(diagonal.values(p));
  };
  if (find_first(space, "seidel::cg::K", length(K), is_unfit) < length(K)) return std::nullopt;
  return K;
}

template <class Split>
class EisenstatCycle {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Iteration = program::Program<Scalar, Kokkos::Device<Space, Memory>>;

  EisenstatCycle(const Space& space, const Triangles<Split>& triangles, const Array<Scalar, Memory>& K)
      : program(space, eisenstat_step(length(K), triangles.split.slots())),
        space_(space),
        triangles_(triangles),
        K_(K),
        work_(allocate_workspace<Pack<Scalar, 1>, Memory>(space, 5, triangles.split.slots())) {
    program.bind("K", K);
    program.bind("e", rows_of(e));
    program.bind("r", rows_of(r));
    program.bind("p", rows_of(p));
    program.bind("t", as_scalars(work_[t], length(work_[t])));
    program.bind("s", as_scalars(work_[s], length(work_[s])));
    for (const Side side : {lower, upper}) {
      program.bind(side == lower ? "(E + L)^-1" : "(E + U)^-1",
                   [&triangles, side](const Space& on, const typename Iteration::Output& y,
                                      const typename Iteration::Input& b) {
                     triangles.solve(on, side, as_packs(y), as_packs(b));
                   });
    }
  }

  Iteration program;

  template <class Vector>
  CycleResult operator()(const Vector& solution, const Vector& residual, const Cycle& cycle) {
    const auto& position = triangles_.split.position;
    gather(space_, position, work_[r], columns_of<const Scalar, Space>(residual));
    triangles_.solve(space_, lower, work_[r], work_[r]);
    set_zero(space_, rows_of(e));
    multiply_entries(space_, rows_of(p), K_, rows_of(r));
    const CycleResult end = iterate(real_part(seidel::dot(space_, rows_of(r), rows_of(p))), cycle);
    scatter(space_, position, work_[e], columns_of<Scalar, Space>(solution));
    return end;
  }

 private:
  enum Name { e, r, p, t, s };

  Array<Scalar, Memory> rows_of(Name name) const { return as_scalars(work_[name], length(K_)); }

  /// A solve only reads its right-hand side.
  template <class Column>
  static typename Triangles<Split>::Vector as_packs(const Column& column) {
    return typename Triangles<Split>::Vector(
        reinterpret_cast<Pack<Scalar, 1>*>(const_cast<Scalar*>(column.data())), column.extent(0));
  }

  /// The recurrence gives the residual in the sweep's norm. The Euclidean one costs a triangle, so it is
  /// predicted from their last ratio, and measured at powers of two and as it nears the target.
  CycleResult iterate(double rho, const Cycle& cycle) {
    program.set("rho", static_cast<real_t<Scalar>>(rho));
    program.set("beta", 0);
    double ratio = 0, next_check = 0;
    for (Index iteration = 1;; ++iteration) {
      if (const auto end = check_rho(rho)) return *end;
      program.run(space_);
      if (const auto end = check_curvature(real_part(program.get(space_, "curvature")))) return *end;
      rho = real_part(program.get(space_, "rho"));

      double estimate = ratio * std::sqrt(rho);
      if (estimate <= next_check || iteration == ceil_power_of_two(iteration)) {
        triangles_.multiply(space_, lower, work_[s], work_[r]);
        estimate = seidel::norm2(space_, rows_of(s));
        ratio = estimate / std::sqrt(rho);
        next_check = cycle.target * std::pow(estimate / cycle.target, 0.25);
      }
      if (const auto end = check_growth<real_t<Scalar>>(estimate)) return *end;
      if (const auto end = cycle.step(estimate)) return *end;
    }
  }

  const Space& space_;
  const Triangles<Split>& triangles_;
  Array<Scalar, Memory> K_;
  WorkVectors<Pack<Scalar, 1>, Memory> work_;
};

}  // namespace seidel::detail
