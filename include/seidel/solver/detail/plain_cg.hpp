// The textbook's CG, for any preconditioner.
#pragma once

#include <seidel/solver/detail/cg_iteration.hpp>

namespace seidel::detail {

/// A rho of 0 begins a cycle. After a breakdown or an overflow the step leaves e as it was.
inline program::Step cg_step(Index rows, bool has_smoother, int sign = 1) {
  program::Step step;
  const program::Operator A = step.matrix("A", rows, rows);
  const program::Operator M = has_smoother ? step.smoother("M", rows, rows) : step.function("M", rows, rows);
  const Expression e = step.vector("e", rows), r = step.vector("r", rows), p = step.vector("p", rows);
  const Expression rho = step.scalar("rho");

  const Expression new_rho = real(dot(r, M(r)));
  const Expression direction = M(r) + if_positive(sign_test(sign, rho), new_rho / rho) * p;
  const Expression curvature = real(dot(direction, A(direction)));
  const Expression alpha = if_positive(sign_test(sign, new_rho),
                                       if_positive(sign > 0 ? curvature : -curvature, new_rho / curvature));
  const Expression new_r = r - alpha * A(direction);

  step.assign(p, direction);
  step.assign(e, e + if_positive(sign_test(sign, alpha), alpha * direction));
  step.assign(r, new_r);
  step.assign(rho, new_rho);
  step.assign(step.scalar("curvature"), curvature);
  step.assign(step.scalar("norm"), norm2(new_r));
  return step;
}

template <class Sys>
class PlainCg {
 public:
  using Vector = typename Sys::Vector;
  using Space = typename Sys::Space;
  using Iteration = program::Program<typename Sys::Scalar, Kokkos::Device<Space, typename Sys::Memory>>;

  /// If `has_smoother`, the caller binds it to "M". A smoother that the program knows as one can be part of
  /// its replays.
  PlainCg(const Sys& system, bool has_smoother)
      : program(system.space, cg_step(system.A.num_rows, has_smoother, system.row_scales.sign())),
        system_(system),
        p_(system.new_vector("seidel::cg::p")) {
    program.bind("p", p_);
    if (system.remove_null_vectors || system.own_product) {
      bind_call("A", &Sys::multiply);
    } else {
      program.bind("A", system.A);
    }
    if (!has_smoother) bind_call("M", &Sys::precondition);
  }

  Iteration program;

  CycleEnd run(Cycle<Sys>& cycle) {
    cycle_ = &cycle;
    set_zero(system_.space, cycle.e);
    set_zero(system_.space, p_);
    program.bind("e", cycle.e);
    program.bind("r", cycle.r);
    program.set("rho", 0);
    return CgIteration(system_, *this, cycle).run();
  }

  CgStep step() {
    program.run(system_.space);
    const bool is_scaled = length(cycle_->scales) > 0;
    return {value("rho"), value("curvature"),
            is_scaled ? system_.norm(cycle_->r, cycle_->scales) : value("norm")};
  }

  double estimate(Index /*k*/, const CgStep& step) const { return step.size; }

  /// The program works in the cycle's own e.
  void store(const Vector& /*e*/) const {}

  void store_before(const Vector& e) const {
    add_scaled(system_.space, e, cycle_->e, -value("rho") / value("curvature"), p_);
  }

 private:
  typename Sys::Real value(const char* name) const { return real_part(program.get(system_.space, name)); }

  void bind_call(const char* name, void (Sys::*call)(const Vector&, const Vector&) const) {
    program.bind(name, [&system = system_, call](const Space& /*space*/, const typename Iteration::Output& y,
                                                 const typename Iteration::Input& x) {
      // Callers' preconditioners take their input as the type that their output has.
      (system.*call)(Vector(y.data(), y.extent(0)),
                     Vector(const_cast<typename Sys::Scalar*>(x.data()), x.extent(0)));
    });
  }

  const Sys& system_;
  Vector p_;
  const Cycle<Sys>* cycle_ = nullptr;
};

}  // namespace seidel::detail
