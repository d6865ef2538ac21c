// A part of a singular problem that nothing holds in place can shrink to one aggregate. Its coarse rows are
// then only rounding errors, whose inverses would ruin the cycle.
#pragma once

#include <seidel/multigrid/detail/magnitudes.hpp>

namespace seidel::detail {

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
