// The largest eigenvalue of dinv A, estimated from below by the Lanczos iteration.
#pragma once

#include <cmath>
#include <limits>
#include <seidel/reduce/vectors.hpp>
#include <seidel/sparse/spmv.hpp>
#include <vector>

namespace seidel::detail {

/// Symmetric. Row k has `diagonal[k]`, and is coupled to the row before by `coupling[k]`.
struct Tridiagonal {
  std::vector<double> diagonal, coupling;

  /// Whether shift - T is positive definite.
  bool is_below(double shift) const {
    double pivot = 1;
    for (std::size_t k = 0; k < diagonal.size() && pivot > 0; ++k) {
      pivot = shift - diagonal[k] - coupling[k] * (coupling[k] / pivot);
    }
    return pivot > 0;
  }

  double largest_eigenvalue() const {
    double low = *std::max_element(diagonal.begin(), diagonal.end());
    double high = low + 2 * *std::max_element(coupling.begin(), coupling.end());
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (low + high) / 2;
      (is_below(middle) ? high : low) = middle;
    }
    return high;
  }
};

template <class Matrix>
struct MagnitudeUnlessGhost {
  Matrix A;
  KOKKOS_FUNCTION double operator()(Index k) const {
    return static_cast<Index>(A.entries(k)) < A.num_rows ? magnitude(A.values(k)) : 0;
  }
};

/// The largest row sum of |dinv A| without its ghosts, which no eigenvalue exceeds.
template <class Space, class Matrix, class Inverses, class Vector>
double gershgorin_bound(const Space& space, const Matrix& A, const Inverses& inverses, const Vector& sums) {
  using Real = real_t<typename Matrix::scalar_type>;
  store_segments(
      space, "seidel::Lanczos::bound", A.row_map, length(A.entries), Sum<double>{},
      MagnitudeUnlessGhost<Matrix>{A}, KOKKOS_LAMBDA(Index row, double sum) {
        const Real scale = magnitude(inverses(row));
        sums(row) = scale == 0 ? 0 : static_cast<Real>(scale * sum);
      });
  return seidel::norm_inf(space, sums);
}

/// With S = sqrt(|dinv|), the iteration runs on sign(dinv) S A S, which is similar to dinv A and is Hermitian
/// if A is Hermitian and definite. Ghosts count as zero. The start is a fixed hash of the row.
template <class Space, class Matrix, class Inverses>
double estimate_largest_eigenvalue(const Space& space, const Matrix& A, const Inverses& inverses,
                                   int iterations) {
  using Scalar = typename Matrix::scalar_type;
  using Real = real_t<Scalar>;
  const Index rows = A.num_rows;
  const auto new_vector = [&](Index size) {
    return allocate<Scalar, typename Matrix::memory_space>(space, "seidel::Lanczos::vector", size);
  };
  const auto v = new_vector(rows);
  const auto previous = new_vector(rows);
  const auto w = new_vector(rows);
  const auto scaled = new_vector(A.num_cols);
  for_each(
      space, "seidel::Lanczos::start", A.num_cols, KOKKOS_LAMBDA(Index i) {
        scaled(i) = 0;
        if (i >= rows) return;
        v(i) = 0;
        w(i) =
            magnitude(inverses(i)) == 0 ? 0 : static_cast<Real>(static_cast<int>(mix(i, 1) >> 48) - 32767.5);
      });

  Tridiagonal T;
  Real norm = seidel::norm2(space, w);
  if (norm == 0) return 1;  // no row is swept
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Real coupling = iteration == 0 ? 0 : norm;
    for_each(
        space, "seidel::Lanczos::advance", rows, KOKKOS_LAMBDA(Index i) {
          previous(i) = v(i);
          v(i) = divided(w(i), norm);
          scaled(i) = math::sqrt(magnitude(inverses(i))) * v(i);
        });
    seidel::spmv(space, w, A, scaled);
    for_each(
        space, "seidel::Lanczos::scale", rows, KOKKOS_LAMBDA(Index i) {
          const Real root = math::sqrt(magnitude(inverses(i)));
          w(i) = root == 0 ? Scalar(0) : divided(inverses(i), root) * w(i) - coupling * previous(i);
        });
    const Real alpha = real_part(seidel::dot(space, v, w));
    for_each(
        space, "seidel::Lanczos::orthogonalize", rows, KOKKOS_LAMBDA(Index i) { w(i) -= alpha * v(i); });
    norm = seidel::norm2(space, w);
    if (!is_finite(norm)) return norm;
    T.diagonal.push_back(alpha);
    T.coupling.push_back(coupling);
    if (norm <= 16 * std::numeric_limits<Real>::epsilon() * (std::abs(alpha) + coupling)) break;
  }
  // On a matrix that is not Hermitian, such as one with identity rows for a boundary, T can be far too large.
  return smaller(T.largest_eigenvalue(), gershgorin_bound(space, A, inverses, w));
}

}  // namespace seidel::detail
