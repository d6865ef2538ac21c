#pragma once

#include <seidel/solver/least_squares.hpp>
#include <seidel/solver/refine.hpp>
#include <vector>

namespace seidel {
namespace detail {

template <class Sys>
class GmresCycle {
 public:
  using Scalar = typename Sys::Scalar;
  using Vector = typename Sys::Vector;

  GmresCycle(const Sys& system, int restart) : system_(system), restart_(static_cast<std::size_t>(restart)) {}

  CycleResult operator()(const Vector& e, const Vector& r, const Cycle& cycle) {
    const auto& space = system_.space;
    HessenbergLeastSquares<Scalar> least_squares;
    copy(space, basis(0), r);
    const CycleResult end = extend_basis(least_squares, e, cycle);

    const std::vector<Scalar> y = least_squares.solution();
    set_zero(space, r);
    for (std::size_t j = 0; j < y.size(); ++j) add_scaled(space, r, r, y[j], basis(j));
    system_.precondition(e, r);
    return end;
  }

 private:
  /// The Arnoldi process, with modified Gram-Schmidt. `z` is workspace.
  CycleResult extend_basis(HessenbergLeastSquares<Scalar>& least_squares, const Vector& z,
                           const Cycle& cycle) {
    const auto& space = system_.space;
    for (std::size_t j = 0; j < restart_; ++j) {
      const Vector w = basis(j + 1);
      system_.precondition(z, basis(j));
      seidel::spmv(space, w, system_.A, z);
      std::vector<Scalar> h(j + 2);
      for (std::size_t i = 0; i <= j; ++i) {
        h[i] = seidel::dot(space, basis(i), w);
        add_scaled(space, w, w, Scalar(-h[i]), basis(i));
      }
      const auto w_norm = seidel::norm2(space, w);
      if (!is_finite(w_norm)) return overflowed;
      h[j + 1] = w_norm;
      if (!least_squares.add_column(std::move(h))) {
        return {CycleEnd::breakdown, "the preconditioned matrix is singular to working precision"};
      }
      if (const auto end = cycle.step(least_squares.residual())) return *end;
      divide(space, w, w, w_norm);
    }
    return {CycleEnd::ran_out};
  }

  /// Allocated on first use, since many solves end early in their first cycle.
  Vector basis(std::size_t j) {
    if (j == basis_.size()) basis_.push_back(system_.new_vector("seidel::gmres::basis"));
    return basis_[j];
  }

  const Sys& system_;
  std::size_t restart_;
  std::vector<Vector> basis_;
};

}  // namespace detail

/// Restarted GMRES, preconditioned from the right. The arguments are those of cg, but neither A nor
/// the preconditioner need be Hermitian or definite. The preconditioner must be linear.
template <class Space, class X, class Matrix, class B, class Preconditioner>
SolveResult gmres(const Space& space, const X& x, const Matrix& matrix, const B& b,
                  const Preconditioner& preconditioner, const SolveOptions& options = {}) {
  const char* const call = "seidel::gmres";
  const detail::Region region(call);
  const auto A = detail::accept_matrix<Space>(call, matrix);
  detail::check_solve_call(call, space, x, A, b, options);
  const detail::System<Space, detail::csr_t<Matrix>, Preconditioner> system{space, A, preconditioner};
  return detail::refine(call, system, x, b, options,
                        detail::GmresCycle(system, options.restart > 0 ? options.restart : 50));
}

}  // namespace seidel
