#pragma once

#include <seidel/smoother/triangular_solver.hpp>
#include "checks.hpp"

/// The entries for which keeps(row, column) holds, sorted and without duplicates, as the peers need them.
template <class Keeps>
seidel::CsrMatrix<> sorted_part_of(const seidel::CsrMatrix<>& given, const Keeps& keeps) {
  const auto A = matrix_on_host(given);
  std::vector<int> row_map{0}, entries;
  std::vector<double> values;
  std::vector<std::pair<int, double>> kept;
  for (int row = 0; row < A.num_rows; ++row) {
    kept.clear();
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      if (keeps(row, A.entries(k))) kept.emplace_back(A.entries(k), A.values(k));
    }
    std::sort(kept.begin(), kept.end());
    for (std::size_t k = 0; k < kept.size(); ++k) {
      if (k == 0 || kept[k].first != kept[k - 1].first) {
        entries.push_back(kept[k].first);
        values.push_back(0);
      }
      values.back() += kept[k].second;
    }
    row_map.push_back(static_cast<int>(entries.size()));
  }
  return seidel::csr(A.num_rows, A.num_cols, on_device(row_map), on_device(entries), on_device(values));
}

/// With the diagonal.
inline seidel::CsrMatrix<> triangle_of(const seidel::CsrMatrix<>& A, seidel::TriangularPart part) {
  return sorted_part_of(A, [&](int row, int column) {
    return part == seidel::TriangularPart::lower ? column <= row : column >= row;
  });
}
