// A call of CG or GMRES, checked and with the caller's types erased, so that one instance of a method serves
// all Views and preconditioners.
#pragma once

#include <seidel/prepared/detail/compiled.hpp>
#include <seidel/solver/detail/null_vectors.hpp>
#include <seidel/solver/options.hpp>

namespace seidel::detail {

/// Stands for a preconditioner of which a method knows no more than the SolveCall says.
struct Opaque {};

struct NoNullVectors {};

template <class Preconditioner, class Space, class Vector>
using PreconditionCall = decltype(std::declval<const Preconditioner&>().precondition(
    std::declval<const Space&>(), std::declval<const Vector&>(), std::declval<const Vector&>()));

template <class Preconditioner>
using IsSymmetricCall = decltype(std::declval<const Preconditioner&>().is_symmetric());

/// Not a type derived from it, which may have a `precondition` of its own.
template <class Preconditioner>
using OwnMultigridType =
    std::enable_if_t<std::is_same_v<Preconditioner, typename Preconditioner::impl_multigrid>>;

template <class Preconditioner>
inline constexpr bool is_multigrid = is_valid<OwnMultigridType, Preconditioner>;

/// It keeps references to the caller's arguments.
template <class Space, class Csr>
struct SolveCall {
  using Scalar = typename Csr::scalar_type;
  using Vector = typename SystemMatrix<Csr>::Vector;

  const char* name;
  const Space& space;
  SystemMatrix<Csr> A;
  Columns<Scalar> x;
  Columns<const Scalar> b;
  const SolveOptions& options;
  bool has_smoother;
  std::function<void(const Vector& z, const Vector& r)> preconditioner;
  std::optional<Columns<const Scalar>> null_vectors;
};

template <class Space, class X, class Matrix, class B, class Preconditioner, class NullVectors>
auto accept_solve_call(const char* call, const Space& space, const X& x, const Matrix& matrix, const B& b,
                       const Preconditioner& preconditioner, const SolveOptions& options,
                       [[maybe_unused]] const NullVectors& null_vectors) {
  static_assert(rank_of<X> == 1 && rank_of<B> == 1, "seidel::cg and seidel::gmres take Views of rank 1.");
  if (!is_finite(options.tolerance) || options.tolerance < 0 || options.max_iterations < 0 ||
      options.restart < 0) {
    fail(call, "tolerance (", options.tolerance, "), max_iterations (", options.max_iterations,
         ") and restart (", options.restart, ") must be finite and not negative");
  }
  refuse_capture(call, space);
  require_threads(space, call);
  return naming_memory_errors(call, [&] {
    auto A = system_matrix(call, space, matrix, x);
    using Call = SolveCall<Space, decltype(A.entries)>;
    using Scalar = typename Call::Scalar;
    using Column = typename Call::Vector;
    Call given{call,
               space,
               std::move(A),
               columns_of<Scalar, Space>(x),
               columns_of<const Scalar, Space>(b),
               options,
               is_valid<IsSymmetricCall, Preconditioner>};
    given.preconditioner = [&space, &preconditioner](const Column& z, const Column& r) {
      if constexpr (is_valid<PreconditionCall, Preconditioner, Space, Column>) {
        preconditioner.precondition(space, z, r);
      } else {
        preconditioner(space, z, r);
      }
    };
    if constexpr (!std::is_same_v<NullVectors, NoNullVectors>)
      given.null_vectors = columns_of<const Scalar, Space>(null_vectors);
    return given;
  });
}

template <class Space, class Csr>
void check_system(const SolveCall<Space, Csr>& call) {
  const Csr& A = call.A.entries;
  if (A.num_rows != A.num_cols)
    fail(call.name, "the matrix is ", A.num_rows, " by ", A.num_cols, "; it must be square");
  require_rows(call.name, "x", call.x, A.num_cols, "columns");
  require_rows(call.name, "b", call.b, A.num_rows, call.A.has_entries ? "rows" : "rows, as x has");
  require_output_for(call.name, "x", call.x, "b", call.b);
  const auto require_finite = [&](const char* what, const decltype(call.b)& vector) {
    const Index row =
        find_first(call.space, "seidel::validate::values", A.num_rows, IsNotFinite<decltype(call.b)>{vector});
    if (row < A.num_rows) fail(call.name, what, " is not finite in row ", row);
  };
  require_finite("b", call.b);
  require_finite("the initial x", call.x.as_input());
}

/// Returns solve(system). It takes what the last solve has left in a Multigrid, so one that runs beside it
/// finds nothing.
template <class Space, class Csr, class Known, class Solve>
SolveResult with_system(const SolveCall<Space, Csr>& call, [[maybe_unused]] const Known& known,
                        const Solve& solve) {
  return naming_memory_errors(call.name, [&] {
    check_system(call);
    using Kept = KeptBySolver<Space, Csr>;
    std::shared_ptr<Kept> kept;
    if constexpr (is_multigrid<Known>) {
      kept = std::dynamic_pointer_cast<Kept>(known.impl_exchange_memory(call.name, call.space, nullptr));
      if (!kept) kept = std::make_shared<Kept>();
    }
    System<Space, Csr> system(call.space, call.A, kept.get());
    system.has_smoother = call.has_smoother;
    system.preconditioner = call.preconditioner;
    if (call.null_vectors) take_null_vectors(call.name, system, *call.null_vectors);
    SolveResult result = solve(system);
    if constexpr (is_multigrid<Known>) known.impl_exchange_memory(call.name, call.space, kept);
    return result;
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_MATRIX_CHECKS(linkage, Stored)                                 \
  linkage template SystemMatrix<compiled::Stored::Csr> checked_system_matrix( \
      const char*, const compiled::Space&, const compiled::Stored::Csr&)

#define SEIDEL_SOLVER(linkage, Stored, method, ...)                                             \
  linkage template SolveResult method(const SolveCall<compiled::Space, compiled::Stored::Csr>&, \
                                      const __VA_ARGS__&)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SEIDEL_COMPILED_SOLVERS
SEIDEL_MATRIX_CHECKS(extern, Real);
SEIDEL_MATRIX_CHECKS(extern, Complex);
#endif

}  // namespace seidel::detail
