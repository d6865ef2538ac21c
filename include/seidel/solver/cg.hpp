#pragma once

#include <seidel/solver/detail/eisenstat.hpp>
#include <seidel/solver/detail/multigrid_forms.hpp>
#include <seidel/solver/detail/plain_cg.hpp>
#include <seidel/solver/detail/refine.hpp>
#include <seidel/solver/detail/solve_call.hpp>

namespace seidel {

template <class Scalar, class Ordinal, class Offset, class Device>
class GaussSeidel;
template <class Scalar, class Ordinal, class Offset, class Device>
class AnySmoother;
template <class Scalar, class Ordinal, class Offset, class Device>
class Dilu;
template <class Scalar, class Ordinal, class Offset, class Device>
class SmootherBase;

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
  const auto A = detail::accept_solve_call(call, space, x, matrix, b, options);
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
  return detail::with_system(call, space, A, preconditioner, null_vectors, [&](const auto& system) {
    const auto solve = [&](auto&& form) {
      if (options.show_program) options.show_program(form.program.listing(), form.program.graphviz());
      return detail::refine(call, system, detail::Krylov::cg, form, x, b, options);
    };
    if constexpr (detail::is_multigrid<Preconditioner>) {
      if (!options.show_program && detail::can_keep_numbering(system, preconditioner.impl_driver(), A)) {
        detail::MultigridCg form(system, preconditioner.impl_driver());
        return detail::refine(call, system, detail::Krylov::cg, form, x, b, options);
      }
    } else if constexpr (detail::may_have_factors<Preconditioner>) {
      if (!system.remove_null_vectors && preconditioner.num_rows() == system.A.num_rows &&
          preconditioner.num_cols() == system.A.num_rows) {
        const auto& engine = preconditioner.impl_engine();
        const auto splitting = A.print ? engine.splitting_of(*A.print) : detail::Splitting::other;
        if (splitting != detail::Splitting::other) {
          // DILU's omega only scales the preconditioner, which changes no iterate.
          const double omega = splitting == detail::Splitting::sor ? engine.default_sweep.omega : 1;
          const auto factors = detail::sweep_factors(engine.matrix(), omega);
          if (const auto middle = detail::middle_factors(space, factors, splitting, system.row_scales.sign()))
            return solve(detail::EisenstatCg(system, factors, *middle));
        }
        detail::PlainCg form(system, /*has_smoother=*/true);
        form.program.bind("M", preconditioner);
        return solve(form);
      }
    }
    return solve(detail::PlainCg(system, /*has_smoother=*/false));
  });
}

}  // namespace seidel
