// The estimate of lanczos.hpp, for inverted blocks B in place of dinv. They have no square root at hand, so
// the iteration keeps each basis vector u beside v = B u, and u . v is its inner product.
#pragma once

#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/smoother/detail/lanczos.hpp>

namespace seidel::detail {

template <class Scalar>
struct BlockLanczosUpdate {
  using Real = real_t<Scalar>;
  enum Step { start, invert, advance, orthogonalize, bound };

  DiagonalBlocks<Scalar> inverses;
  Scalar *u, *previous, *v, *w, *z;
  Step step;
  Real factor, other;
  Index rank;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index j = i % inverses.size;
    const Scalar* const row = inverses.row(i);
    if (step == start) {
      const Real root = math::sqrt(magnitude(row[j * inverses.size]));
      u[i] = 0;
      w[i] = root == 0 ? 0 : static_cast<Real>(static_cast<int>(mix(i, 1 + rank) >> 48) - 32767.5) / root;
    } else if (step == invert) {
      z[i] = inverses.row_times(row - j, static_cast<int>(j), w + i - j);
    } else if (step == advance) {
      previous[i] = u[i];
      u[i] = divided(w[i], factor);
      v[i] = divided(z[i], factor);
    } else if (step == orthogonalize) {
      w[i] -= factor * u[i] + other * previous[i];
    } else {
      z[i] = 0;
      for (Index k = 0; k < inverses.size; ++k) z[i] += magnitude(row[k * inverses.size]) * w[i - j + k];
    }
  }
};

template <class Scalar>
struct StoreSum {
  Scalar* sums;
  KOKKOS_FUNCTION void operator()(Index row, double sum) const {
    sums[row] = static_cast<real_t<Scalar>>(sum);
  }
};

/// The blocks lie in the caller's numbering.
template <class Space, class Matrix, class Scalar>
double estimate_largest_eigenvalue(const Space& space, const Matrix& A,
                                   const DiagonalBlocks<Scalar>& inverses, int iterations,
                                   const OtherRanks<Scalar>& others = {}) {
  using Real = real_t<Scalar>;
  using Update = BlockLanczosUpdate<Scalar>;
  using Vector = Array<Scalar, typename Matrix::memory_space>;
  static const std::string label = "seidel::Lanczos::update";
  const auto new_vector = [&](Index size) {
    return allocate<Scalar, typename Matrix::memory_space>(space, "seidel::Lanczos::vector", size);
  };
  const Index rows = A.num_rows;
  const Vector u = new_vector(rows), previous = new_vector(rows), w = new_vector(rows), z = new_vector(rows);
  const Vector with_ghosts = new_vector(A.num_cols), v(with_ghosts.data(), rows);
  const auto update = [&](typename Update::Step step, Real factor = 0, Real other = 0) {
    for_each(space, label, rows,
             Update{inverses, u.data(), previous.data(), v.data(), w.data(), z.data(), step, factor, other,
                    others.own_rank});
  };
  const auto square_of_w = [&] {
    update(Update::invert);
    return others.sum(real_part(seidel::dot(space, w, z)));
  };
  fill_with(space, label, with_ghosts.data(), A.num_cols, Scalar(0));
  update(Update::start);
  const Real first = square_of_w(), sign = first < 0 ? -1 : 1;
  Real norm = std::sqrt(sign * first);

  Tridiagonal T;
  for (int iteration = 0; iteration < iterations && norm > 0; ++iteration) {
    const Real coupling = iteration == 0 ? 0 : norm;
    update(Update::advance, norm);
    others.multiply(space, w, A, with_ghosts);
    const Real alpha = sign * others.sum(real_part(seidel::dot(space, v, w)));
    update(Update::orthogonalize, alpha, coupling);
    const Real square = sign * square_of_w();
    if (!is_finite(square)) return square;
    norm = std::sqrt(larger<Real>(square, 0));
    T.diagonal.push_back(alpha);
    T.coupling.push_back(coupling);
    if (norm <= 16 * std::numeric_limits<Real>::epsilon() * (std::abs(alpha) + coupling)) break;
  }
  store_segments(space, "seidel::Lanczos::bound", A.row_map, length(A.entries), Sum<double>{},
                 MagnitudeUnlessGhost<Matrix>{A, bool(others.fill_ghosts)}, StoreSum<Scalar>{w.data()});
  update(Update::bound);
  const double bound = others.largest(seidel::norm_inf(space, z));
  if (bound == 0) return 1;  // no row is swept
  return T.diagonal.empty() ? bound : smaller(T.largest_eigenvalue(), bound);
}

}  // namespace seidel::detail
