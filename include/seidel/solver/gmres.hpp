#pragma once

#include <algorithm>
#include <seidel/solver/detail/least_squares.hpp>
#include <seidel/solver/detail/multigrid_forms.hpp>
#include <seidel/solver/detail/refine.hpp>
#include <vector>

namespace seidel {

template <class Scalar, class Ordinal, class Offset, class Device>
class Multigrid;

namespace detail {

/// With the cycle's scales S, it builds the Krylov space of S^-1 A M S, and so minimizes the scaled residual.
template <class Sys>
class Gmres {
 public:
  using Scalar = typename Sys::Scalar;
  using Vector = typename Sys::Vector;

  Gmres(const Sys& system, Index restart)
      : system_(system),
        restart_(restart),
        basis_(system.space, "seidel::gmres::basis", system.A.num_rows, restart),
        v_(system.new_vector("seidel::gmres::v")) {}

  CycleEnd run(Cycle<Sys>& cycle) const {
    HessenbergLeastSquares<Scalar> least_squares;
    const CycleEnd end = extend_basis(least_squares, cycle);
    const auto store = [&](const Vector& e, std::size_t columns) {
      basis_.combine(v_, least_squares.solution(columns));
      scale_v(cycle);
      system_.precondition(e, v_);
    };
    store(cycle.e, least_squares.columns());
    const std::size_t useful = least_squares.useful_columns();
    if (useful > 0 && useful < least_squares.columns())
      store(cycle.earlier_e = system_.new_vector("seidel::gmres::earlier_e"), useful);
    return end;
  }

 private:
  /// The Arnoldi process.
  CycleEnd extend_basis(HessenbergLeastSquares<Scalar>& least_squares, const Cycle<Sys>& cycle) const {
    const Vector &w = cycle.r, &z = cycle.e;
    const auto scale_w = [&] {
      if (length(cycle.scales) > 0) divide_entries(system_.space, w, w, cycle.scales);
    };
    scale_w();
    typename Sys::Real w_norm = 1;
    for (Index j = 0; j < restart_; ++j) {
      divide(system_.space, v_, w, w_norm);
      basis_.set_column(j, v_);
      scale_v(cycle);
      if (system_.with_product) {
        system_.with_product(z, w, v_);
      } else {
        system_.precondition(z, v_);
        system_.multiply(w, z);
      }
      scale_w();
      std::vector<Scalar> h = basis_.orthogonalize(w, j + 1);
      w_norm = real_part(h.back());
      if (!is_finite(w_norm)) return CycleEnd::overflowed;
      if (!least_squares.add_column(std::move(h))) return CycleEnd::dependent_basis;
      if (const auto end = cycle.step(least_squares.residual())) return *end;
    }
    return CycleEnd::ran_out;
  }

  void scale_v(const Cycle<Sys>& cycle) const {
    if (length(cycle.scales) > 0) multiply_entries(system_.space, v_, v_, cycle.scales);
  }

  const Sys& system_;
  Index restart_;
  Basis<typename Sys::Space, Scalar, typename Sys::Memory> basis_;
  Vector v_;  // a column, in the type that preconditioners are promised
};

/// `Known` is a Multigrid or Opaque.
template <class Space, class Csr, class Known>
SolveResult run_gmres(const SolveCall<Space, Csr>& call, const Known& known) {
  using Sys = System<Space, Csr>;
  // A cycle can use no more vectors than there are iterations or dimensions.
  const auto restart = std::min<Index>({call.options.restart > 0 ? call.options.restart : 50,
                                        call.options.max_iterations, call.A.entries.num_rows});
  return with_system(call, known, [&](const Sys& system) {
    if constexpr (is_multigrid<Known>) {
      auto& driver = known.impl_driver();
      if (can_keep_numbering(system, driver, call.A)) {
        const MultigridGmres<Sys, std::decay_t<decltype(driver)>, Gmres<Sys>> method(system, driver, restart);
        return refine(call, system, Krylov::gmres, method);
      }
    }
    const Gmres method(system, restart);
    return refine(call, system, Krylov::gmres, method);
  });
}

#ifdef SEIDEL_COMPILED_SOLVERS
SEIDEL_SOLVER(extern, Real, run_gmres, Opaque);
SEIDEL_SOLVER(extern, Complex, run_gmres, Opaque);
#endif
#ifdef SEIDEL_COMPILED_MULTIGRID
SEIDEL_SOLVER(extern, Real, run_gmres, compiled::Like<Multigrid, compiled::Real>);
SEIDEL_SOLVER(extern, Complex, run_gmres, compiled::Like<Multigrid, compiled::Complex>);
#endif

}  // namespace detail

/// Restarted GMRES, preconditioned from the right. The arguments are those of cg, but neither A nor
/// the preconditioner need be Hermitian or definite. The preconditioner must be linear.
template <class Space, class X, class Matrix, class B, class Preconditioner,
          class NullVectors = detail::NoNullVectors>
SolveResult gmres(const Space& space, const X& x, const Matrix& matrix, const B& b,
                  const Preconditioner& preconditioner, const SolveOptions& options = {},
                  const NullVectors& null_vectors = {}) {
  const char* const call = "seidel::gmres";
  const detail::Region region(call);
  const auto given =
      detail::accept_solve_call(call, space, x, matrix, b, preconditioner, options, null_vectors);
  if (options.show_program)
    detail::fail(call, "show_program is an option of CG, whose iteration is a program");
  if constexpr (detail::is_multigrid<Preconditioner>) {
    return detail::run_gmres(given, preconditioner);
  } else {
    return detail::run_gmres(given, detail::Opaque{});
  }
}

}  // namespace seidel
