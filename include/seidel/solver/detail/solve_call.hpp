// What CG and GMRES do first: check their arguments, and make a System of them.
#pragma once

#include <seidel/solver/detail/null_vectors.hpp>
#include <seidel/solver/options.hpp>

namespace seidel::detail {

/// Returns the SystemMatrix.
template <class Space, class Matrix, class X, class B>
auto accept_solve_call(const char* call, const Space& space, const X& x, const Matrix& matrix, const B& b,
                       const SolveOptions& options) {
  static_assert(rank_of<X> == 1 && rank_of<B> == 1, "seidel::cg and seidel::gmres take Views of rank 1.");
  if (!is_finite(options.tolerance) || options.tolerance < 0 || options.max_iterations < 0 ||
      options.restart < 0) {
    fail(call, "tolerance (", options.tolerance, "), max_iterations (", options.max_iterations,
         ") and restart (", options.restart, ") must be finite and not negative");
  }
  refuse_capture(call, space);
  require_threads(space, call);
  return naming_memory_errors(call, [&] {
    auto accepted = system_matrix(call, space, matrix, x);
    const auto& A = accepted.entries;
    using Scalar = typename decltype(accepted.entries)::scalar_type;
    if (A.num_rows != A.num_cols)
      fail(call, "the matrix is ", A.num_rows, " by ", A.num_cols, "; it must be square");
    const auto output = columns_of<Scalar, Space>(x);
    const auto input = columns_of<const Scalar, Space>(b);
    require_rows(call, "x", output, A.num_cols, "columns");
    require_rows(call, "b", input, A.num_rows, accepted.has_entries ? "rows" : "rows, as x has");
    require_output_for(call, "x", output, "b", input);
    if (const Index row = first_non_finite(space, b); row < A.num_rows)
      fail(call, "b is not finite in row ", row);
    if (const Index row = first_non_finite(space, x); row < A.num_rows)
      fail(call, "the initial x is not finite in row ", row);
    return accepted;
  });
}

/// Not a type derived from it, which may have a `precondition` of its own.
template <class Preconditioner>
using OwnMultigridType =
    std::enable_if_t<std::is_same_v<Preconditioner, typename Preconditioner::impl_multigrid>>;

template <class Preconditioner>
inline constexpr bool is_multigrid = is_valid<OwnMultigridType, Preconditioner>;

/// Returns solve(system). It takes what the last solve has left in a Multigrid, so one that runs beside it
/// finds nothing.
template <class Space, class Matrix, class Preconditioner, class NullVectors, class Solve>
SolveResult with_system(const char* call, const Space& space, const SystemMatrix<Matrix>& A,
                        const Preconditioner& preconditioner, const NullVectors& null_vectors,
                        const Solve& solve) {
  return naming_memory_errors(call, [&] {
    using Kept = KeptBySolver<Space, Matrix>;
    std::shared_ptr<Kept> kept;
    if constexpr (is_multigrid<Preconditioner>) {
      kept = std::dynamic_pointer_cast<Kept>(preconditioner.impl_exchange_memory(call, space, nullptr));
      if (!kept) kept = std::make_shared<Kept>();
    }
    System<Space, Matrix> system(space, A, kept.get());
    system.take_preconditioner(preconditioner);
    take_null_vectors(call, system, null_vectors);
    SolveResult result = solve(system);
    if constexpr (is_multigrid<Preconditioner>) preconditioner.impl_exchange_memory(call, space, kept);
    return result;
  });
}

}  // namespace seidel::detail
