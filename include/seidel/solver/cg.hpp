#pragma once

#include <seidel/solver/eisenstat.hpp>
#include <seidel/solver/refine.hpp>

namespace seidel {

template <class Scalar, class Ordinal, class Offset, class Device>
class GaussSeidel;
template <class Scalar, class Ordinal, class Offset, class Device>
class AnySmoother;

namespace detail {

/// Not a type derived from these, which may have a `precondition` of its own.
template <class Preconditioner>
inline constexpr bool may_have_triangles = false;
template <class... Types>
inline constexpr bool may_have_triangles<GaussSeidel<Types...>> = true;
template <class... Types>
inline constexpr bool may_have_triangles<AnySmoother<Types...>> = true;

template <class Preconditioner>
using IsSymmetricCall = decltype(std::declval<const Preconditioner&>().is_symmetric());

template <class Sys>
class CgCycle {
 public:
  using Real = typename Sys::Real;
  using Vector = typename Sys::Vector;

  explicit CgCycle(const Sys& system)
      : system_(system), p_(system.new_vector("seidel::cg::p")), z_(system.new_vector("seidel::cg::z")) {}

  CycleResult operator()(const Vector& e, const Vector& r, const Cycle& cycle) const {
    const auto& space = system_.space;
    const Vector& Ap = z_;  // z is dead once p has been formed
    set_zero(space, e);
    set_zero(space, p_);
    Real previous_rho = 0;
    while (true) {
      system_.precondition(z_, r);
      const Real rho = real_part(seidel::dot(space, r, z_));
      if (const auto end = check_rho(rho)) return *end;
      add_scaled(space, p_, z_, previous_rho > 0 ? rho / previous_rho : 0, p_);
      previous_rho = rho;

      seidel::spmv(space, Ap, system_.A, p_);
      const Real curvature = real_part(seidel::dot(space, p_, Ap));
      if (const auto end = check_curvature(curvature)) return *end;
      const Real alpha = rho / curvature;
      const auto [estimate] =
          seidel::reduce(space, op::axpy(e, alpha, p_), op::axpy(r, -alpha, Ap), op::norm2(r));
      if (const auto end = check_growth<Real>(estimate)) return *end;
      if (const auto end = cycle.step(estimate)) return *end;
    }
  }

 private:
  const Sys& system_;
  Vector p_, z_;
};

}  // namespace detail

/// Preconditioned conjugate gradients, for Hermitian positive definite A. x holds the initial guess,
/// and is left with the iterate of least true residual among those checked. `preconditioner` is a
/// smoother, or a callable (space, z, r) that sets z, and must be Hermitian positive definite too.
template <class Space, class X, class Matrix, class B, class Preconditioner>
SolveResult cg(const Space& space, const X& x, const Matrix& matrix, const B& b,
               const Preconditioner& preconditioner, const SolveOptions& options = {}) {
  const char* const call = "seidel::cg";
  const detail::Region region(call);
  const auto A = detail::accept_matrix<Space>(call, matrix);
  [[maybe_unused]] const detail::Fingerprint print = detail::check_solve_call(call, space, x, A, b, options);
  if (options.restart != 0) detail::fail(call, "restart is an option of GMRES; leave it 0");
  if constexpr (detail::is_valid<detail::IsSymmetricCall, Preconditioner>) {
    if (!preconditioner.is_symmetric()) {
      detail::fail(call,
                   "the smoother is not symmetric, as one-way sweeps and the compact two-stage form are not; "
                   "use GMRES");
    }
  }
  const detail::System<Space, detail::csr_t<Matrix>, Preconditioner> system{space, A, preconditioner};
  if constexpr (detail::may_have_triangles<Preconditioner>) {
    if (const auto triangles = triangles_of(preconditioner, print)) {
      const detail::EisenstatCycle cycle(space, *triangles);
      if (cycle.prepare()) return detail::refine(call, system, x, b, options, cycle);
    }
  }
  return detail::refine(call, system, x, b, options, detail::CgCycle(system));
}

}  // namespace seidel
