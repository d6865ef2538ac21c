#pragma once

#include <algorithm>
#include <seidel/support/arrays.hpp>
#include <seidel/support/error.hpp>
#include <vector>

namespace seidel::detail {

/// Checks the caller's coloring, and renumbers its colors from 0 without gaps, keeping their order.
template <class Ordinal, class Pattern>
std::vector<Ordinal> accept_colors(const char* call, const Pattern& A,
                                   const Array<const Ordinal, Kokkos::HostSpace>& given) {
  if (length(given) != A.num_rows) {
    fail(call, "colors has ", length(given), " entries, but the matrix has ", A.num_rows, " rows");
  }
  for (Index row = 0; row < A.num_rows; ++row) {
    if (static_cast<Index>(given(row)) < 0) {
      fail(call, "row ", row, " has color ", given(row), "; colors must not be negative");
    }
    for (Index k = A.begin(row); k < A.end(row); ++k) {
      const Index column = A.column(k);
      if (column != row && column < A.num_rows && given(column) == given(row)) {
        fail(call, "rows ", row, " and ", column, " are coupled, but both have color ", given(row),
             "; color the pattern of A + A^T, or leave the coloring to Seidel");
      }
    }
  }

  std::vector<Ordinal> colors(given.data(), given.data() + A.num_rows);
  std::vector<Ordinal> used = colors;
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Ordinal& color : colors) {
    color = static_cast<Ordinal>(std::lower_bound(used.begin(), used.end(), color) - used.begin());
  }
  return colors;
}

}  // namespace seidel::detail
