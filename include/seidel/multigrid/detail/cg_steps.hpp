// The kernels of CG around a cycle, in the first level's numbering. Its scalars stay on the device, so that a
// whole iteration can be one graph.
#pragma once

#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/prepared/detail/vectors.hpp>
#include <seidel/reduce/vectors.hpp>

namespace seidel::detail {

template <class Real>
struct CgScalars {
  /// An inner product, and the factor that follows from it.
  struct Product {
    Real sum, factor;
  };

  Product rho;        // r . z, and beta
  Product curvature;  // p . A p, and alpha
  Real norm;          // of the new r
  Real sign;          // of a definite A
};

template <class Scalar>
struct CgVectors {
  PermutedVector<Scalar> e, r, p, q;  // q = A p
  CgScalars<real_t<Scalar>>* scalars;
};

/// A rho of 0 begins the iteration.
template <class Real>
struct SumForBeta : Sum<Real> {
  const CgScalars<Real>* old;
  KOKKOS_FUNCTION typename CgScalars<Real>::Product result(Real rho) const {
    return {rho, old->rho.sum == 0 ? 0 : rho / old->rho.sum};
  }
};

/// After a breakdown or an overflow, alpha is 0.
template <class Real>
struct SumForAlpha : Sum<Real> {
  const CgScalars<Real>* known;
  KOKKOS_FUNCTION typename CgScalars<Real>::Product result(Real curvature) const {
    const Real rho = known->rho.sum;
    const bool is_sound =
        is_finite(rho) && is_finite(curvature) && known->sign * curvature > 0 && (known->sign < 0 || rho > 0);
    return {curvature, is_sound ? rho / curvature : 0};
  }
};

template <class Scalar, class Other>
struct RealProduct {
  PermutedVector<Scalar> x;
  PermutedVector<Other> y;
  KOKKOS_FUNCTION real_t<Scalar> operator()(Index i) const {
    return real_part(conjugate(x(i)) * Scalar(y(i)));
  }
};

template <class Memory, class Space, class Reducer, class Product, class Scalar, class Other>
void store_inner_product(const Space& space, Index rows, const Reducer& reducer, Product* result,
                         const PermutedVector<Scalar>& x, const PermutedVector<Other>& y) {
  const UsersTerms<real_t<Scalar>, RealProduct<Scalar, Other>, 1> terms{{rows, 1}, {x, y}};
  reduce_as(space, "seidel::Multigrid::dot",
            make_reduction(reducer, terms).into(Kokkos::View<Product, Memory>(result)));
}

/// The row operation y = A z, or with `cg`, p = z + beta p and q = A z + beta q. If the sweep that gave z has
/// `kept` b less one triangle's product, the operation gets only the other's.
template <class Scalar>
struct MultiplyResult {
  DiagonalBlocks<Scalar> diagonal;
  PermutedVector<Scalar> z, b, kept, y;
  CgVectors<Scalar> cg{};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i, const Scalar& product) const {
    const Scalar whole = (kept ? b(i) - kept(i) : Scalar(0)) + (product + diagonal.times(i, z));
    if (y) {
      y(i) = whole;
      return;
    }
    const real_t<Scalar> beta = cg.scalars->rho.factor;
    const Scalar p = z(i) + beta * cg.p(i), q = whole + beta * cg.q(i);
    cg.p(i) = p;
    cg.q(i) = q;
  }

  KOKKOS_FUNCTION bool is_plain() const { return diagonal.size == 1 && !y; }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void store_plainly(Index first, const Scalar* products) const {
    const real_t<Scalar> beta = cg.scalars->rho.factor;
    Scalar p[count], q[count];
    for (int r = 0; r < count; ++r) q[r] = products[r] + diagonal.values[first + r] * z(first + r);
    for (int r = 0; r < count && kept; ++r) q[r] += b(first + r) - kept(first + r);
    for (int r = 0; r < count; ++r) q[r] += beta * cg.q(first + r);
    for (int r = 0; r < count; ++r) p[r] = z(first + r) + beta * cg.p(first + r);
    for (int r = 0; r < count; ++r) cg.p(first + r) = p[r];
    for (int r = 0; r < count; ++r) cg.q(first + r) = q[r];
  }
};

template <class Scalar, class Inner>
struct AdvanceDirection {
  CgVectors<Scalar> cg;
  PermutedVector<Inner> z;
  KOKKOS_FUNCTION void operator()(Index i) const {
    cg.p(i) = Scalar(z(i)) + cg.scalars->rho.factor * cg.p(i);
  }
};

/// A cycle in another precision has its own copy b of r.
template <class Scalar, class Inner>
struct AdvanceSolution {
  CgVectors<Scalar> cg;
  PermutedVector<Inner> b;

  KOKKOS_FUNCTION int operator()(Index i) const {
    const real_t<Scalar> alpha = cg.scalars->curvature.factor;
    if (alpha == 0) return 0;
    const Scalar e = cg.e(i) + alpha * cg.p(i), r = cg.r(i) - alpha * cg.q(i);
    cg.e(i) = e;
    cg.r(i) = r;
    if constexpr (!std::is_same_v<Scalar, Inner>) b(i) = Inner(r);
    return 0;
  }
};

template <class Real>
struct ReportScalars {
  const CgScalars<Real>* scalars;
  CgScalars<Real>* on_host;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *on_host = *scalars; }
};

}  // namespace seidel::detail
