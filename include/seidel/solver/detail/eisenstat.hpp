// CG with a symmetric sweep of A itself, in Eisenstat's form: two triangular solves give both the sweep and
// the product with A, so an iteration reads the matrix once. sweep_factors.hpp names the factors.
//
// It is CG on (E + L)^-1 A (E + U)^-1, preconditioned with K, or for DILU with E. For t = (E + U)^-1 p and w
// = p - K t, that matrix takes p to t + (E + L)^-1 w, with the curvature t . (p + w).
#pragma once

#include <cmath>
#include <seidel/prepared/detail/permute.hpp>
#include <seidel/prepared/detail/sweep_factors.hpp>
#include <seidel/solver/detail/cg_iteration.hpp>

namespace seidel::detail {

/// The solves write all of a PermutedVector's `slots`, and need its zero slot kept, so their results are
/// variables.
inline program::Step eisenstat_step(Index rows, Index slots, int sign, Splitting splitting = Splitting::sor) {
  program::Step step;
  const program::Operator solve_lower = step.function("(E + L)^-1", slots, rows);
  const program::Operator solve_upper = step.function("(E + U)^-1", slots, rows);
  const Expression K = step.vector("K", rows), e = step.vector("e", rows), r = step.vector("r", rows),
                   p = step.vector("p", rows);
  const Expression weights = splitting == Splitting::dilu ? step.vector("E", rows) : K;
  const Expression rho = step.scalar("rho"), beta = step.scalar("beta");

  const Expression direction = weights * r + beta * p;
  const Expression t = slice(solve_upper(direction), 0, rows);
  const Expression w = direction - K * t;
  const Expression curvature = real(dot(t, direction + w));
  const Expression alpha = if_positive(sign > 0 ? curvature : -curvature, rho / curvature);
  const Expression new_r = r - alpha * (t + slice(solve_lower(w), 0, rows));
  const Expression new_rho = real(dot(new_r, weights * new_r));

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

template <class Scalar, class Memory>
struct MiddleFactors {
  Array<Scalar, Memory> K, weights;  // the same array, or E
  Splitting splitting;
};

/// Returns whether the entry is unfit.
template <class Scalar>
struct StoreMiddleFactors {
  Scalar *K, *weights;
  Diagonal<Scalar> diagonal;
  Scalar omega;
  int sign;

  KOKKOS_FUNCTION bool operator()(Index p) const {
    const Scalar inverse = omega * diagonal.inverses(p);
    if (inverse == Scalar(0)) return true;
    const real_t<Scalar> e = real_part(reciprocal(inverse)), k = 2 * e - real_part(diagonal.values(p));
    const real_t<Scalar> weight = weights == K ? k : e;
    K[p] = k;
    weights[p] = weight;
    return !is_finite(k) || weight == 0 || (weight < 0) != (sign < 0) ||
           magnitude(k) > 100 * magnitude(diagonal.values(p));
  }
};

/// Empty if the weights lack the matrix's sign, as with a skipped row or an omega of 2, or if K is so large
/// that A would be lost in the difference of the factors.
template <class Space, class Stored, class Scalar = typename Stored::scalar_type,
          class Memory = typename Stored::memory_space>
std::optional<MiddleFactors<Scalar, Memory>> middle_factors(const Space& space,
                                                            const SweepFactors<Stored>& factors,
                                                            Splitting splitting, int sign) {
  const Index rows = factors.matrix.layout->num_rows;
  const auto K = allocate<Scalar, Memory>(space, "seidel::cg::K", rows);
  const auto weights =
      splitting == Splitting::dilu ? allocate<Scalar, Memory>(space, "seidel::cg::E", rows) : K;
  const StoreMiddleFactors<Scalar> is_unfit{K.data(), weights.data(), factors.matrix.values.diagonal,
                                            factors.omega, sign};
  if (find_first(space, "seidel::cg::K", rows, is_unfit) < rows) return std::nullopt;
  return MiddleFactors<Scalar, Memory>{K, weights, splitting};
}

template <class Sys, class Stored>
class EisenstatCg {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Iteration = program::Program<Scalar, Kokkos::Device<Space, Memory>>;

  EisenstatCg(const Sys& system, const SweepFactors<Stored>& factors,
              const MiddleFactors<Scalar, Memory>& middle)
      : program(system.space, eisenstat_step(length(middle.K), factors.matrix.layout->slots(),
                                             system.row_scales.sign(), middle.splitting)),
        system_(system),
        space_(system.space),
        factors_(factors),
        layout_(*factors.matrix.layout),
        weights_(middle.weights),
        buffers_(pool_.add_bundle_buffers(space_, layout_)) {
    for (Vector* vector : {&e_, &r_, &p_, &t_, &s_}) *vector = pool_.add_vector(space_, layout_);
    program.bind("K", middle.K);
    if (middle.splitting == Splitting::dilu) program.bind("E", middle.weights);
    program.bind("e", rows_of(e_));
    program.bind("r", rows_of(r_));
    program.bind("p", rows_of(p_));
    program.bind("t", view_of<Memory>(t_, layout_.slots()));
    program.bind("s", view_of<Memory>(s_, layout_.slots()));
    for (const Side side : {lower, upper}) {
      const auto solve = [factors, side, buffers = buffers_](const Space& on,
                                                             const typename Iteration::Output& y,
                                                             const typename Iteration::Input& b) {
        factors.solve(on, side, {y.data()}, {b.data()}, buffers);
      };
      program.bind(side == lower ? "(E + L)^-1" : "(E + U)^-1",
                   Replayable<std::decay_t<decltype(solve)>>(solve));
    }
  }

  Iteration program;

  CycleEnd run(Cycle<Sys>& cycle) {
    cycle_ = &cycle;
    gather(space_, layout_, r_, columns_of<const Scalar, Space>(cycle.r));
    factors_.solve(space_, lower, r_, r_.as_input(), buffers_);
    set_zero(space_, rows_of(e_));
    multiply_entries(space_, rows_of(p_), weights_, rows_of(r_));
    first_rho_ = rho_ = real_part(seidel::dot(space_, rows_of(r_), rows_of(p_)));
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
    factors_.multiply(space_, lower, s_, r_);
    const bool is_scaled = length(cycle_->scales) > 0;
    if (is_scaled) store(s_, cycle_->r);
    const double norm = system_.norm(is_scaled ? cycle_->r : rows_of(s_), cycle_->scales);
    ratio_ = norm / step.size;
    next_check_ = cycle_->target * std::pow(norm / cycle_->target, 0.25);
    return norm;
  }

  void store(const Array<Scalar, Memory>& correction) const { store(e_, correction); }

  void store_before(const Array<Scalar, Memory>& correction) const {
    add_scaled(space_, rows_of(s_), rows_of(e_), -alpha_, rows_of(t_));
    store(s_, correction);
  }

 private:
  using Real = real_t<Scalar>;
  using Vector = PermutedVector<Scalar>;

  void store(const Vector& vector, const Array<Scalar, Memory>& by_row) const {
    scatter(space_, layout_, columns_of<Scalar, Space>(by_row), vector);
  }

  Array<Scalar, Memory> rows_of(const Vector& vector) const {
    return view_of<Memory>(vector, layout_.num_rows);
  }

  const Sys& system_;
  const Space& space_;
  SweepFactors<Stored> factors_;
  const typename Stored::Layout& layout_;
  Array<Scalar, Memory> weights_;
  typename Stored::template Pool<Scalar> pool_;
  BundleBuffers<Scalar> buffers_;
  Vector e_, r_, p_, t_, s_;
  const Cycle<Sys>* cycle_ = nullptr;
  Real first_rho_ = 0, rho_ = 0, alpha_ = 0;
  double ratio_ = 0, next_check_ = 0;
};

}  // namespace seidel::detail
