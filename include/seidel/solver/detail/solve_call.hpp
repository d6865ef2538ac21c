// The checks on the arguments of CG and GMRES.
#pragma once

#include <seidel/solver/detail/system_matrix.hpp>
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

}  // namespace seidel::detail
