// The largest eigenvalue of dinv A, estimated from below by the Lanczos iteration.
#pragma once

#include <cmath>
#include <functional>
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

/// The ranks that hold the rest of a matrix. Without them, its ghosts count as zero.
template <class Scalar>
struct OtherRanks {
  Index own_rank = 0;
  std::function<void(Scalar* x)> fill_ghosts;
  std::function<double(double)> add_up, find_largest;

  real_t<Scalar> sum(real_t<Scalar> own) const {
    return add_up ? static_cast<real_t<Scalar>>(add_up(own)) : own;
  }
  real_t<Scalar> norm(real_t<Scalar> own) const { return add_up ? std::sqrt(sum(own * own)) : own; }
  double largest(double own) const { return find_largest ? find_largest(own) : own; }

  template <class Space, class Vector, class Matrix>
  void multiply(const Space& space, const Vector& y, const Matrix& A, const Vector& x) const {
    if (fill_ghosts) fill_ghosts(x.data());
    seidel::spmv(space, y, A, x);
  }
};

template <class Matrix>
struct MagnitudeUnlessGhost {
  Matrix A;
  bool counts_ghosts;
  KOKKOS_FUNCTION double operator()(Index k) const {
    return counts_ghosts || static_cast<Index>(A.entries(k)) < A.num_rows ? magnitude(A.values(k)) : 0;
  }
};

template <class Inverses, class Vector>
struct StoreScaledSum {
  Inverses inverses;
  Vector sums;

  KOKKOS_FUNCTION void operator()(Index row, double sum) const {
    using Real = real_t<typename Vector::value_type>;
    const Real scale = magnitude(inverses(row));
    sums(row) = scale == 0 ? 0 : static_cast<Real>(scale * sum);
  }
};

/// The largest row sum of |dinv A|, which no eigenvalue exceeds.
template <class Space, class Matrix, class Inverses, class Vector>
double gershgorin_bound(const Space& space, const Matrix& A, const Inverses& inverses, const Vector& sums,
                        bool counts_ghosts) {
  store_segments(space, "seidel::Lanczos::bound", A.row_map, length(A.entries), Sum<double>{},
                 MagnitudeUnlessGhost<Matrix>{A, counts_ghosts},
                 StoreScaledSum<Inverses, Vector>{inverses, sums});
  return seidel::norm_inf(space, sums);
}

/// The vector updates between the iteration's products and sums.
template <class Inverses, class Vector>
struct LanczosUpdate {
  using Scalar = typename Vector::value_type;
  using Real = real_t<Scalar>;
  enum Step { start, advance, scale, orthogonalize };

  Inverses inverses;
  Vector v, previous, w, scaled;
  Step step = start;
  Real factor = 0;
  Index rank = 0;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (step == start) scaled(i) = 0;
    if (i >= length(v)) return;
    const Real root = math::sqrt(magnitude(inverses(i)));
    if (step == start) {
      v(i) = 0;
      w(i) = root == 0 ? 0 : static_cast<Real>(static_cast<int>(mix(i, 1 + rank) >> 48) - 32767.5);
    } else if (step == advance) {
      previous(i) = v(i);
      v(i) = divided(w(i), factor);
      scaled(i) = root * v(i);
    } else if (step == scale) {
      w(i) = root == 0 ? Scalar(0) : divided(inverses(i), root) * w(i) - factor * previous(i);
    } else {
      w(i) -= factor * v(i);
    }
  }
};

/// With S = sqrt(|dinv|), the iteration runs on sign(dinv) S A S, which is similar to dinv A and is Hermitian
/// if A is Hermitian and definite. The start is a fixed hash of the row.
template <class Space, class Matrix, class Inverses>
double estimate_largest_eigenvalue(const Space& space, const Matrix& A, const Inverses& inverses,
                                   int iterations,
                                   const OtherRanks<typename Matrix::scalar_type>& others = {}) {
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
  using Update = LanczosUpdate<Inverses, std::remove_const_t<decltype(v)>>;
  const auto update = [&](typename Update::Step step, Real factor) {
    for_each(space, "seidel::Lanczos::update", A.num_cols,
             Update{inverses, v, previous, w, scaled, step, factor, others.own_rank});
  };
  update(Update::start, 0);

  Tridiagonal T;
  Real norm = others.norm(seidel::norm2(space, w));
  if (norm == 0) return 1;  // no row is swept
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Real coupling = iteration == 0 ? 0 : norm;
    update(Update::advance, norm);
    others.multiply(space, w, A, scaled);
    update(Update::scale, coupling);
    const Real alpha = others.sum(real_part(seidel::dot(space, v, w)));
    update(Update::orthogonalize, alpha);
    norm = others.norm(seidel::norm2(space, w));
    if (!is_finite(norm)) return norm;
    T.diagonal.push_back(alpha);
    T.coupling.push_back(coupling);
    if (norm <= 16 * std::numeric_limits<Real>::epsilon() * (std::abs(alpha) + coupling)) break;
  }
  // On a matrix that is not Hermitian, such as one with identity rows for a boundary, T can be far too large.
  return smaller(T.largest_eigenvalue(),
                 others.largest(gershgorin_bound(space, A, inverses, w, bool(others.fill_ghosts))));
}

}  // namespace seidel::detail
