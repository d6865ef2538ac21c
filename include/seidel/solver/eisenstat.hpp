// CG with a symmetric sweep of A itself, in Eisenstat's form: two triangular solves give both the sweep and
// the product with A, so an iteration reads the matrix once. triangles.hpp names the factors.
//
// It is CG on (E + L)^-1 A (E + U)^-1, preconditioned with K. For t = (E + U)^-1 p and w = p - K t, that
// matrix takes p to t + (E + L)^-1 w, with the curvature t . (p + w).
#pragma once

#include <cmath>
#include <seidel/solver/cg_iteration.hpp>

namespace seidel::detail {

/// The solves write all of a work vector's `slots`, and need its zero slot kept, so their results are
/// variables.
inline program::Step eisenstat_step(Index rows, Index slots, int sign) {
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
  const Expression alpha = if_positive(sign > 0 ? curvature : -curvature, rho / curvature);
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

/// Empty if K lacks the matrix's sign, as with a skipped row or an omega of 2, or so large that A would be
/// lost in the difference of the factors.
template <class Space, class Split, class Scalar = typename Split::scalar_type,
          class Memory = typename Split::memory_space>
std::optional<Array<Scalar, Memory>> middle_factor(const Space& space, const Triangles<Split>& triangles,
                                                   int sign) {
  const auto K = allocate<Scalar, Memory>(space, "seidel::cg::K", triangles.split.num_rows);
  const auto diagonal = triangles.diagonal;
  const Scalar omega = triangles.omega;
  const auto is_unfit = KOKKOS_LAMBDA(Index p) {
    const Scalar weight = omega * diagonal.inverses(p);
    const real_t<Scalar> k =
        weight == Scalar(0) ? 0 : 2 * real_part(reciprocal(weight)) - real_part(diagonal.values(p));
    K(p) = k;
    return !is_finite(k) || k == 0 || (k < 0) != (sign < 0) ||
           magnitude(k) > 100 * magnitude(diagonal.values(p));
  };
  if (find_first(space, "seidel::cg::K", length(K), is_unfit) < length(K)) return std::nullopt;
  return K;
}

template <class Sys, class Split>
class EisenstatCg {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Iteration = program::Program<Scalar, Kokkos::Device<Space, Memory>>;

  EisenstatCg(const Sys& system, const Triangles<Split>& triangles, const Array<Scalar, Memory>& K)
      : program(system.space, eisenstat_step(length(K), triangles.split.slots(), system.row_scales.sign())),
        system_(system),
        space_(system.space),
        triangles_(triangles),
        K_(K),
        work_(allocate_workspace<Pack<Scalar, 1>, Memory>(space_, 5, triangles.split.slots())) {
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

  CycleEnd run(Cycle<Sys>& cycle) {
    cycle_ = &cycle;
    gather(space_, triangles_.split.position, work_[r], columns_of<const Scalar, Space>(cycle.r));
    triangles_.solve(space_, lower, work_[r], work_[r]);
    set_zero(space_, rows_of(e));
    multiply_entries(space_, rows_of(p), K_, rows_of(r));
    first_rho_ = rho_ = real_part(seidel::dot(space_, rows_of(r), rows_of(p)));
    program.set("rho", rho_);
    program.set("beta", 0);
    return CgIteration(system_, *this, cycle).run();
  }

  CgStep step() {
    program.run(space_);
    const Real curvature = real_part(program.get(space_, "curvature"));
    const Real rho = std::exchange(rho_, real_part(program.get(space_, "rho")));
    alpha_ = rho / curvature;
    return {rho, curvature, std::sqrt(static_cast<double>(rho_) / first_rho_)};
  }

  /// The recurrence gives the residual in the sweep's norm. The cycle's costs a triangle, so it is predicted
  /// from their last ratio, and measured at powers of two and as it nears the target.
  double estimate(Index k, const CgStep& step) {
    if (k != ceil_power_of_two(k) && ratio_ * step.size > next_check_) return ratio_ * step.size;
    triangles_.multiply(space_, lower, work_[s], work_[r]);
    const bool is_scaled = length(cycle_->scales) > 0;
    if (is_scaled) store(s, cycle_->r);
    const double norm = system_.norm(is_scaled ? cycle_->r : rows_of(s), cycle_->scales);
    ratio_ = norm / step.size;
    next_check_ = cycle_->target * std::pow(norm / cycle_->target, 0.25);
    return norm;
  }

  void store(const Array<Scalar, Memory>& correction) const { store(e, correction); }

  void store_before(const Array<Scalar, Memory>& correction) const {
    add_scaled(space_, rows_of(s), rows_of(e), -alpha_, rows_of(t));
    store(s, correction);
  }

 private:
  using Real = real_t<Scalar>;
  enum Name { e, r, p, t, s };

  void store(Name name, const Array<Scalar, Memory>& by_row) const {
    scatter(space_, triangles_.split.position, work_[name], columns_of<Scalar, Space>(by_row));
  }

  Array<Scalar, Memory> rows_of(Name name) const { return as_scalars(work_[name], length(K_)); }

  /// A solve only reads its right-hand side.
  template <class Column>
  static typename Triangles<Split>::Vector as_packs(const Column& column) {
    return typename Triangles<Split>::Vector(
        reinterpret_cast<Pack<Scalar, 1>*>(const_cast<Scalar*>(column.data())), column.extent(0));
  }

  const Sys& system_;
  const Space& space_;
  const Triangles<Split>& triangles_;
  Array<Scalar, Memory> K_;
  WorkVectors<Pack<Scalar, 1>, Memory> work_;
  const Cycle<Sys>* cycle_ = nullptr;
  Real first_rho_ = 0, rho_ = 0, alpha_ = 0;
  double ratio_ = 0, next_check_ = 0;
};

}  // namespace seidel::detail
