// The textbook's CG, for any preconditioner.
#pragma once

#include <seidel/program/program.hpp>
#include <seidel/solver/cg_checks.hpp>
#include <seidel/solver/vector_updates.hpp>

namespace seidel::detail {

/// A rho of 0 begins a cycle. After a breakdown or an overflow the step leaves e as it was.
inline program::Step cg_step(Index rows, bool has_smoother) {
  program::Step step;
  const program::Operator A = step.matrix("A", rows, rows);
  const program::Operator M = has_smoother ? step.smoother("M", rows, rows) : step.function("M", rows, rows);
  const Expression e = step.vector("e", rows), r = step.vector("r", rows), p = step.vector("p", rows);
  const Expression rho = step.scalar("rho");

  const Expression new_rho = real(dot(r, M(r)));
  const Expression direction = M(r) + if_positive(rho, new_rho / rho) * p;
  const Expression curvature = real(dot(direction, A(direction)));
  const Expression alpha = if_positive(new_rho, if_positive(curvature, new_rho / curvature));
  const Expression new_r = r - alpha * A(direction);

  step.assign(p, direction);
  step.assign(e, e + if_positive(alpha, alpha * direction));
  step.assign(r, new_r);
  step.assign(rho, new_rho);
  step.assign(step.scalar("curvature"), curvature);
  step.assign(step.scalar("norm"), norm2(new_r));
  return step;
}

/// A smoother that the program knows as one can be part of its replays.
template <class Sys, bool has_smoother>
class CgCycle {
 public:
  using Vector = typename Sys::Vector;
  using Space = std::decay_t<decltype(Sys::space)>;
  using Iteration =
      program::Program<typename Sys::Scalar, Kokkos::Device<Space, typename Vector::memory_space>>;

  explicit CgCycle(const Sys& system)
      : program(system.space, cg_step(system.A.num_rows, has_smoother)),
        space_(system.space),
        p_(system.new_vector("seidel::cg::p")) {
    program.bind("A", system.A);
    program.bind("p", p_);
    if constexpr (has_smoother) {
      program.bind("M", system.preconditioner);
    } else {
      program.bind("M", [&system](const Space& /*space*/, const typename Iteration::Output& z,
                                  const typename Iteration::Input& r) {
        // Callers' preconditioners take r as the type that z has.
        system.precondition(Vector(z.data(), z.extent(0)),
                            Vector(const_cast<typename Sys::Scalar*>(r.data()), r.extent(0)));
      });
    }
  }

  Iteration program;

  CycleResult operator()(const Vector& e, const Vector& r, const Cycle& cycle) {
    set_zero(space_, e);
    set_zero(space_, p_);
    program.bind("e", e);
    program.bind("r", r);
    program.set("rho", 0);
    const auto value = [&](const char* name) { return real_part(program.get(space_, name)); };
    while (true) {
      program.run(space_);
      if (const auto end = check_rho(value("rho"))) return *end;
      if (const auto end = check_curvature(value("curvature"))) return *end;
      if (const auto end = check_growth<typename Sys::Real>(value("norm"))) return *end;
      if (const auto end = cycle.step(value("norm"))) return *end;
    }
  }

 private:
  const Space& space_;
  Vector p_;
};

}  // namespace seidel::detail
