// A level's diagonal, and the largest eigenvalue of the matrix over it.
#pragma once

#include <seidel/smoother/detail/lanczos.hpp>
#include <seidel/sparse/csr.hpp>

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

}  // namespace seidel::detail
