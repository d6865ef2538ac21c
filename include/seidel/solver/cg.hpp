#pragma once

#include <seidel/solver/eisenstat.hpp>
#include <seidel/solver/plain_cg.hpp>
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
  const auto solve = [&](auto&& cycle) {
    if (options.show_program) options.show_program(cycle.program.listing(), cycle.program.graphviz());
    return detail::refine(call, system, x, b, options, std::ref(cycle));
  };
  return detail::naming_memory_errors(call, [&] {
    if constexpr (detail::may_have_triangles<Preconditioner>) {
      const auto triangles = triangles_of(preconditioner, print);
      const auto K = triangles ? detail::middle_factor(space, *triangles) : std::nullopt;
      if (K) return solve(detail::EisenstatCycle(space, *triangles, *K));
      if (preconditioner.num_rows() == A.num_rows && preconditioner.num_cols() == A.num_rows)
        return solve(detail::CgCycle<decltype(system), true>(system));
    }
    return solve(detail::CgCycle<decltype(system), false>(system));
  });
}

}  // namespace seidel
