#pragma once

#include <seidel/solver/detail/eisenstat.hpp>
#include <seidel/solver/detail/multigrid_forms.hpp>
#include <seidel/solver/detail/plain_cg.hpp>
#include <seidel/solver/detail/refine.hpp>

namespace seidel {

template <class Scalar, class Ordinal, class Offset, class Device>
class GaussSeidel;
template <class Scalar, class Ordinal, class Offset, class Device>
class AnySmoother;
template <class Scalar, class Ordinal, class Offset, class Device>
class Dilu;
template <class Scalar, class Ordinal, class Offset, class Device>
class SmootherBase;
template <class Scalar, class Ordinal, class Offset, class Device>
class Multigrid;

namespace detail {

/// Not a type derived from these, which may have a `precondition` of its own.
template <class Preconditioner>
inline constexpr bool may_have_factors = false;
template <class... Types>
inline constexpr bool may_have_factors<GaussSeidel<Types...>> = true;
template <class... Types>
inline constexpr bool may_have_factors<AnySmoother<Types...>> = true;
template <class... Types>
inline constexpr bool may_have_factors<Dilu<Types...>> = true;
template <class... Types>
inline constexpr bool may_have_factors<SmootherBase<Types...>> = true;

template <class... Types>
const SmootherBase<Types...>& as_base(const SmootherBase<Types...>& smoother) {
  return smoother;
}

/// `Known` is a Multigrid, a SmootherBase or Opaque.
template <class Space, class Csr, class Known>
SolveResult run_cg(const SolveCall<Space, Csr>& call, const Known& known) {
  return with_system(call, known, [&](const auto& system) {
    const auto solve = [&](auto&& form) {
      if (call.options.show_program)
        call.options.show_program(form.program.listing(), form.program.graphviz());
      return refine(call, system, Krylov::cg, form);
    };
    if constexpr (is_multigrid<Known>) {
      if (!call.options.show_program && can_keep_numbering(system, known.impl_driver(), call.A)) {
        MultigridCg form(system, known.impl_driver());
        return refine(call, system, Krylov::cg, form);
      }
    } else if constexpr (may_have_factors<Known>) {
      if (!system.remove_null_vectors && known.num_rows() == system.A.num_rows &&
          known.num_cols() == system.A.num_rows) {
        const auto& engine = known.impl_engine();
        const auto splitting = call.A.print ? engine.splitting_of(*call.A.print) : Splitting::other;
        if (splitting != Splitting::other) {
          // DILU's omega only scales the preconditioner, which changes no iterate.
          const double omega = splitting == Splitting::sor ? engine.default_sweep.omega : 1;
          const auto factors = sweep_factors(engine.matrix(), omega);
          if (const auto middle = middle_factors(call.space, factors, splitting, system.row_scales.sign()))
            return solve(EisenstatCg(system, factors, *middle));
        }
        PlainCg form(system, /*has_smoother=*/true);
        form.program.bind("M", known);
        return solve(form);
      }
    }
    return solve(PlainCg(system, /*has_smoother=*/false));
  });
}

#ifdef SEIDEL_COMPILED_SOLVERS
SEIDEL_SOLVER(extern, Real, run_cg, Opaque);
SEIDEL_SOLVER(extern, Real, run_cg, compiled::Like<SmootherBase, compiled::Real>);
SEIDEL_SOLVER(extern, Complex, run_cg, Opaque);
SEIDEL_SOLVER(extern, Complex, run_cg, compiled::Like<SmootherBase, compiled::Complex>);
#endif
#ifdef SEIDEL_COMPILED_MULTIGRID
SEIDEL_SOLVER(extern, Real, run_cg, compiled::Like<Multigrid, compiled::Real>);
SEIDEL_SOLVER(extern, Complex, run_cg, compiled::Like<Multigrid, compiled::Complex>);
#endif

}  // namespace detail

/// Preconditioned conjugate gradients, for a Hermitian A that is positive or negative definite. x holds the
/// initial guess, and is left with the most useful iterate. `matrix` is a CSR, BSR or prepared matrix, or a
/// callable (space, y, x) that sets y = A x. `preconditioner` is a smoother, or a callable (space, z, r) that
/// sets z, and must be Hermitian and definite too. A may be singular if b lies in its range, or if
/// `null_vectors`, a View of rank 1 or 2, spans its null space.
template <class Space, class X, class Matrix, class B, class Preconditioner,
          class NullVectors = detail::NoNullVectors>
SolveResult cg(const Space& space, const X& x, const Matrix& matrix, const B& b,
               const Preconditioner& preconditioner, const SolveOptions& options = {},
               const NullVectors& null_vectors = {}) {
  const char* const call = "seidel::cg";
  const detail::Region region(call);
  const auto given =
      detail::accept_solve_call(call, space, x, matrix, b, preconditioner, options, null_vectors);
  if (options.restart != 0) detail::fail(call, "restart is an option of GMRES; leave it 0");
  if constexpr (detail::is_multigrid<Preconditioner>) {
    if (!preconditioner.is_symmetric())
      detail::fail(call, "the multigrid cycle is not symmetric: ", preconditioner.impl_asymmetry(),
                   "; use GMRES");
  } else if constexpr (detail::is_valid<detail::IsSymmetricCall, Preconditioner>) {
    if (!preconditioner.is_symmetric()) {
      detail::fail(call,
                   "the smoother is not symmetric, as one-way sweeps and the compact two-stage form are not; "
                   "use GMRES");
    }
  }
  if constexpr (detail::is_multigrid<Preconditioner>) {
    return detail::run_cg(given, preconditioner);
  } else if constexpr (detail::may_have_factors<Preconditioner>) {
    return detail::run_cg(given, detail::as_base(preconditioner));
  } else {
    return detail::run_cg(given, detail::Opaque{});
  }
}

}  // namespace seidel
