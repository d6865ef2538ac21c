#pragma once

#include <algorithm>
#include <seidel/reduce/inner_products.hpp>
#include <seidel/solver/least_squares.hpp>
#include <seidel/solver/refine.hpp>
#include <vector>

namespace seidel {
namespace detail {

/// w -= V h, or w = V h, as a step of a pass.
template <class W, class Scalar, bool subtracts>
struct CombineColumns : TermsOver<W> {
  Columns<const Scalar> basis;
  const Scalar* weights;

  KOKKOS_FUNCTION void operator()(Index i, Index /*j*/) const {
    Scalar sum = 0;
    SEIDEL_UNROLL(4)
    for (Index k = 0; k < basis.count; ++k) sum += weights[k] * basis(i, k);
    this->x(i, 0) = subtracts ? this->x(i, 0) - sum : sum;
  }
};

template <class Space, class Sys>
class GmresCycle {
 public:
  using Scalar = typename Sys::Scalar;
  using Vector = typename Sys::Vector;
  using Memory = typename Vector::memory_space;
  using Basis = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Memory>;

  GmresCycle(const Sys& system, Index restart)
      : system_(system),
        restart_(restart),
        basis_(allocate_view<Basis>(system.space, "seidel::gmres::basis", system.A.num_rows, restart)),
        v_(system.new_vector("seidel::gmres::v")),
        weights_(allocate<Scalar, Memory>(system.space, "seidel::gmres::weights", 2 * restart)) {}

  CycleResult operator()(const Vector& e, const Vector& r, const Cycle& cycle) const {
    const Space& space = system_.space;
    HessenbergLeastSquares<Scalar> least_squares;
    const CycleResult end = extend_basis(least_squares, r, e, cycle);
    const auto y = to_device<Memory>(space, "seidel::gmres::y", least_squares.solution());
    seidel::reduce(space, combine<false>(r, y.data(), length(y)));
    system_.precondition(e, r);
    fence(space, "seidel::gmres");  // y must outlive its reader
    return end;
  }

 private:
  /// The Arnoldi process from the unit vector w. `z` is workspace.
  CycleResult extend_basis(HessenbergLeastSquares<Scalar>& least_squares, const Vector& w, const Vector& z,
                           const Cycle& cycle) const {
    const Space& space = system_.space;
    typename Sys::Real w_norm = 1;
    for (Index j = 0; j < restart_; ++j) {
      divide(space, v_, w, w_norm);
      copy_vector(space, Kokkos::subview(basis_, Kokkos::ALL, j), v_);
      system_.precondition(z, v_);
      seidel::spmv(space, w, system_.A, z);
      std::vector<Scalar> h = orthogonalize(w, j + 1);
      w_norm = real_part(h.back());
      if (!is_finite(w_norm)) return overflowed;
      if (!least_squares.add_column(std::move(h))) {
        return {CycleEnd::breakdown, "the preconditioned matrix is singular to working precision"};
      }
      if (const auto end = cycle.step(least_squares.residual())) return *end;
    }
    return {CycleEnd::ran_out};
  }

  /// Classical Gram-Schmidt twice, which keeps the basis orthogonal to rounding in four passes over it.
  /// Returns w's coefficients, and then the norm of what is left.
  std::vector<Scalar> orthogonalize(const Vector& w, Index count) const {
    const Space& space = system_.space;
    const auto part = [&](Index begin, Index end) {
      return Kokkos::subview(weights_, Kokkos::make_pair(begin, end));
    };
    const auto basis = Kokkos::subview(basis_, Kokkos::ALL, Kokkos::make_pair(Index{0}, count));
    seidel::inner_products(space, part(0, count), basis, w);
    seidel::reduce(space, combine<true>(w, weights_.data(), count));
    seidel::inner_products(space, part(count, 2 * count), basis, w);
    const auto [left] = seidel::reduce(space, combine<true>(w, weights_.data() + count, count), op::norm2(w));

    const auto both = to_host(space, part(0, 2 * count));
    std::vector<Scalar> h(count + 1, left);
    for (Index k = 0; k < count; ++k) h[k] = both(k) + both(count + k);
    return h;
  }

  template <bool subtracts>
  auto combine(const Vector& w, const Scalar* weights, Index count) const {
    using W = Operand<Vector, Scalar>;
    return Update<CombineColumns<W, Scalar, subtracts>>{
        {{W(w)}, columns_of<const Scalar, Space>(basis_).batch(0, count), weights}};
  }

  const Sys& system_;
  Index restart_;
  Basis basis_;
  Vector v_;  // the newest column, in the type that preconditioners are promised
  Vector weights_;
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
  if (options.show_program)
    detail::fail(call, "show_program is an option of CG, whose iteration is a program");
  const detail::System<Space, detail::csr_t<Matrix>, Preconditioner> system{space, A, preconditioner};
  // A cycle can use no more vectors than there are iterations or dimensions.
  const auto restart = std::min<detail::Index>(
      {options.restart > 0 ? options.restart : 50, options.max_iterations, A.num_rows});
  using Cycle = detail::GmresCycle<Space, decltype(system)>;
  return detail::naming_memory_errors(
      call, [&] { return detail::refine(call, system, x, b, options, Cycle(system, restart)); });
}

}  // namespace seidel
