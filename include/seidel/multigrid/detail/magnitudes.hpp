// A level's diagonal, and how large its entries are, for judging what is only rounding.
#pragma once

#include <limits>
#include <seidel/reduce/detail/partitions.hpp>
#include <seidel/smoother/detail/lanczos.hpp>
#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/detail/entries.hpp>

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

/// Fewer can miss a lone eigenvalue by more than a polynomial's margin.
inline constexpr int lanczos_steps_for_a_level = 16;

/// Of A over its diagonal.
template <class Space, class Csr>
double largest_scaled_eigenvalue(const Space& space, const Csr& A) {
  return estimate_largest_eigenvalue(space, A, inverse_diagonal(space, A), lanczos_steps_for_a_level);
}

template <class Csr>
struct MeasureDiagonal {
  Csr A;
  double* sizes;
  KOKKOS_FUNCTION void operator()(Index row) const { sizes[row] = magnitude(diagonal_of(A, row)); }
};

template <class Space, class Csr>
auto diagonal_sizes(const Space& space, const Csr& A) {
  static const std::string label = "seidel::Multigrid::diagonal";
  auto sizes = allocate<double, typename Csr::memory_space>(space, label, A.num_rows);
  for_each(space, label, A.num_rows, MeasureDiagonal<Csr>{A, sizes.data()});
  return sizes;
}

struct StoreSize {
  double* sizes;
  KOKKOS_FUNCTION void operator()(Index row, double sum) const { sizes[row] = sum; }
};

/// Sums term(k) over each row of R.
template <class Space, class Csr, class Term>
auto coarse_sizes(const Space& space, const Csr& R, const Term& term) {
  static const std::string label = "seidel::Multigrid::noise";
  auto sizes = allocate<double, typename Csr::memory_space>(space, label, R.num_rows);
  store_segments(space, label, R.row_map, length(R.entries), Sum<double>{}, term, StoreSize{sizes.data()});
  return sizes;
}

template <class Csr>
struct FindNoiseTerm {
  Csr R, P;
  const double* diagonal;
  double* terms;
  double epsilon = std::numeric_limits<real_t<typename Csr::scalar_type>>::epsilon();

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    const auto fine = static_cast<Index>(R.entries(k));
    double weight = 0;
    for (auto j = P.row_map(fine); j < P.row_map(fine + 1); ++j)
      weight += static_cast<Index>(P.entries(j)) == row ? magnitude(P.values(j)) : 0;
    terms[k] = 256 * epsilon * magnitude(R.values(k)) * diagonal[fine] * weight;
  }
};

/// For each diagonal entry of R A P, on the host, a size below which nothing is left of its terms.
template <class Space, class Csr>
auto coarse_noise(const Space& space, const Csr& R, const Csr& A, const Csr& P) {
  static const std::string label = "seidel::Multigrid::noise";
  const auto diagonal = diagonal_sizes(space, A);
  const auto terms = allocate<double, typename Csr::memory_space>(space, label, length(R.entries));
  for_each_entry(space, label, R.row_map, length(terms),
                 FindNoiseTerm<Csr>{R, P, diagonal.data(), terms.data()});
  return to_host(space, coarse_sizes(space, R, Load<double>{terms.data()}));
}

}  // namespace seidel::detail
