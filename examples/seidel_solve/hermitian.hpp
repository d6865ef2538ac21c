#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <seidel/sparse/csr.hpp>

/// Whether a matrix with sorted rows is Hermitian to rounding and has a positive diagonal, as a
/// positive definite one must.
template <class Matrix>
bool may_be_positive_definite(const Matrix& A) {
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

  for (int i = 0; i < A.num_rows; ++i) {
    const double diagonal = at(i, i).real();
    if (diagonal <= 0) return false;
    for (int k = row_map(i); k < row_map(i + 1); ++k) {
      const int j = entries(k);
      const double scale = std::sqrt(diagonal) * std::sqrt(std::abs(at(j, j)));
      if (std::abs(at(i, j) - std::conj(at(j, i))) > 1e-10 * scale) return false;
    }
  }
  return true;
}
