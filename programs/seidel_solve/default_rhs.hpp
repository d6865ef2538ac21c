#pragma once

#include <seidel/solver/detail/system.hpp>
#include <string>
#include <utility>

/// The least and the greatest of the rows' sums, each over the sum of its terms' magnitudes.
template <class Space, class Vector, class Reals>
std::pair<double, double> range_of_row_sums(const Space& space, const Vector& sums, const Reals& terms) {
  const auto sum = seidel::detail::to_host(space, sums);
  const auto size = seidel::detail::to_host(space, terms);
  double least = 0, greatest = 0;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    if (size(i) == 0) continue;
    const double ratio =
        std::copysign(seidel::detail::magnitude(sum(i)), seidel::detail::real_part(sum(i))) / size(i);
    least = std::min(least, ratio);
    greatest = std::max(greatest, ratio);
  }
  return {least, greatest};
}

/// A right-hand side in the range of A, and its description. Where the rows sum to zero, A times ones would
/// be rounding errors: those of the arithmetic, or, with both signs, those of a file that has six digits.
template <class Space, class Matrix>
auto default_rhs(const Space& space, const Matrix& A) {
  using Scalar = typename Matrix::scalar_type;
  const Kokkos::View<Scalar*, typename Matrix::memory_space> x("x", A.num_cols), b("b", A.num_rows);
  const Kokkos::View<double*, typename Matrix::memory_space> terms("terms", A.num_rows);
  seidel::detail::set_all(space, x, 1);
  seidel::detail::multiply_with_terms(space, b, terms, A, x);
  const auto [least, greatest] = range_of_row_sums(space, b, terms);
  const double largest = std::max(-least, greatest);
  if (largest > 1e-5 || (largest > 1e-10 && std::min(-least, greatest) < largest / 100))
    return std::pair(b, std::string("A times ones"));
  seidel::detail::set_random(space, x);
  seidel::spmv(space, b, A, x);
  return std::pair(b, std::string("A times a pseudo-random vector, since the rows sum to zero"));
}
