#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <seidel/sparse/csr.hpp>

/// The sign of the diagonal of a matrix with sorted rows, if it has only one and the matrix is Hermitian to
/// rounding, as a definite one must be. Otherwise 0.
template <class Matrix>
int definite_sign(const Matrix& A) {
  const auto row_map = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), A.row_map);
  const auto entries = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), A.entries);
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), A.values);
  const auto at = [&](int row, int column) -> std::complex<double> {
    const int* begin = entries.data() + row_map(row);
    const int* end = entries.data() + row_map(row + 1);
    const int* found = std::lower_bound(begin, end, column);
    if (found == end || *found != column) return 0;
    const Kokkos::complex<double> value = values(found - entries.data());
    return {value.real(), value.imag()};
  };

  const int sign = A.num_rows > 0 && at(0, 0).real() < 0 ? -1 : 1;
  for (int i = 0; i < A.num_rows; ++i) {
    const double diagonal = sign * at(i, i).real();
    if (diagonal <= 0) return 0;
    for (int k = row_map(i); k < row_map(i + 1); ++k) {
      const int j = entries(k);
      const double scale = std::sqrt(diagonal) * std::sqrt(std::abs(at(j, j)));
      if (std::abs(at(i, j) - std::conj(at(j, i))) > 1e-10 * scale) return 0;
    }
  }
  return sign;
}
