// A level's diagonal, and how large its entries are, for judging what is only rounding.
#pragma once

#include <limits>
#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

template <class Csr>
KOKKOS_FUNCTION typename Csr::scalar_type diagonal_of(const Csr& A, Index row) {
  typename Csr::scalar_type sum = 0;
  for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
    if (static_cast<Index>(A.entries(k)) == row) sum += A.values(k);
  }
  return sum;
}

template <class Csr>
struct InvertDiagonalEntry {
  Csr A;
  typename Csr::scalar_type* inverses;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const auto inverse = reciprocal(diagonal_of(A, row));
    inverses[row] = is_finite(inverse) ? inverse : 0;
  }
};

/// It is 0 for a row without a diagonal.
template <class Space, class Csr>
auto inverse_diagonal(const Space& space, const Csr& A) {
  static const std::string label = "seidel::Multigrid::inverse_diagonal";
  auto inverses = allocate<typename Csr::scalar_type, typename Csr::memory_space>(space, label, A.num_rows);
  for_each(space, label, A.num_rows, InvertDiagonalEntry<Csr>{A, inverses.data()});
  return inverses;
}

template <class Csr>
struct FindCoarseNoise {
  Csr R, A, P;
  double* noise;
  double epsilon = std::numeric_limits<real_t<typename Csr::scalar_type>>::epsilon();

  KOKKOS_FUNCTION void operator()(Index row) const {
    double terms = 0;
    for (auto k = R.row_map(row); k < R.row_map(row + 1); ++k) {
      const auto fine = static_cast<Index>(R.entries(k));
      double weight = 0;
      for (auto j = P.row_map(fine); j < P.row_map(fine + 1); ++j)
        weight += static_cast<Index>(P.entries(j)) == row ? magnitude(P.values(j)) : 0;
      terms += magnitude(R.values(k)) * magnitude(diagonal_of(A, fine)) * weight;
    }
    noise[row] = 256 * epsilon * terms;
  }
};

/// For each diagonal entry of R A P, on the host, a size below which nothing is left of its terms.
template <class Space, class Csr>
auto coarse_noise(const Space& space, const Csr& R, const Csr& A, const Csr& P) {
  static const std::string label = "seidel::Multigrid::noise";
  const auto noise = allocate<double, typename Csr::memory_space>(space, label, R.num_rows);
  for_each(space, label, R.num_rows, FindCoarseNoise<Csr>{R, A, P, noise.data()});
  return to_host(space, noise);
}

}  // namespace seidel::detail
