// The sums of magnitudes behind the l1 diagonals. Duplicates add up before their magnitude is taken.
#pragma once

#include <seidel/sparse/host_pattern.hpp>
#include <vector>

namespace seidel::detail {

/// Chains the entries of a row that share a column.
struct Duplicate {
  Index next = 0;  // 0 at the end of a chain
  bool is_first = true;
};

/// One for each entry, or none at all if no column is listed twice.
template <class Pattern>
std::vector<Duplicate> find_duplicates(const Pattern& A, Index num_cols) {
  std::vector<Duplicate> duplicates;
  std::vector<Index> last_entry(num_cols, -1);
  for (Index row = 0; row < A.num_rows; ++row) {
    for (Index k = A.begin(row); k < A.end(row); ++k) {
      const Index earlier = std::exchange(last_entry[A.column(k)], k);
      if (earlier < A.begin(row)) continue;
      duplicates.resize(length(A.entries));
      duplicates[earlier].next = k;
      duplicates[k].is_first = false;
    }
  }
  return duplicates;
}

/// The sum of |a_ij| over j from `first_column` on, without the diagonal.
template <class Matrix, class Duplicates>
KOKKOS_FUNCTION auto l1_sum(const Matrix& A, const Duplicates& duplicates, Index row, Index first_column) {
  real_t<typename Matrix::scalar_type> sum = 0;
  for (auto k = static_cast<Index>(A.row_map(row)); k < static_cast<Index>(A.row_map(row + 1)); ++k) {
    const auto column = static_cast<Index>(A.entries(k));
    if (column == row || column < first_column) continue;
    typename Matrix::scalar_type value = A.values(k);
    if (length(duplicates) > 0) {
      if (!duplicates(k).is_first) continue;
      for (Index same = duplicates(k).next; same != 0; same = duplicates(same).next) value += A.values(same);
    }
    sum += magnitude(value);
  }
  return sum;
}

}  // namespace seidel::detail
