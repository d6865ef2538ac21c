// A part of a singular problem that nothing holds in place can shrink to one aggregate. Its coarse rows are
// then only rounding errors, whose inverses would ruin the cycle.
#pragma once

#include <limits>
#include <seidel/multigrid/detail/level_diagonal.hpp>
#include <seidel/reduce/detail/partitions.hpp>
#include <seidel/sparse/detail/entries.hpp>

namespace seidel::detail {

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

template <class Csr>
struct SquareTimesSize {
  Csr R;
  const double* sizes;

  KOKKOS_FUNCTION double operator()(Index k) const {
    const double weight = magnitude(R.values(k));
    return weight * weight * sizes[R.entries(k)];
  }
};

template <class Csr>
struct ClearIfNoise {
  Csr A;
  const double* sizes;
  typename Csr::scalar_type* values;
  double epsilon = std::numeric_limits<real_t<typename Csr::scalar_type>>::epsilon();

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (magnitude(diagonal_of(A, row)) > 16 * epsilon * sizes[row]) return;
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) values[k] = 0;
  }
};

/// Sets such rows of `coarse` to zero, in place. `sizes` has for each fine row what its diagonal would be if
/// no term had cancelled since the first level. Returns the same for the coarse rows.
template <class Space, class Csr, class Sizes>
Sizes clear_floating_rows(const Space& space, const Csr& coarse, const Csr& R, const Sizes& sizes) {
  static const std::string label = "seidel::Multigrid::noise";
  Sizes summed = coarse_sizes(space, R, SquareTimesSize<Csr>{R, sizes.data()});
  auto* const values = const_cast<typename Csr::scalar_type*>(coarse.values.data());
  for_each(space, label, coarse.num_rows, ClearIfNoise<Csr>{coarse, summed.data(), values});
  fence(space, label.c_str());
  return summed;
}

}  // namespace seidel::detail
