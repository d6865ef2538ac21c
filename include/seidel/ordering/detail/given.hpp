// The checks on a caller's colors, clusters and lists of rows.
#pragma once

#include <seidel/ordering/detail/groups.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/error.hpp>
#include <vector>

namespace seidel::detail {

template <class Ordinal>
using HostLabels = Array<const Ordinal, Kokkos::HostSpace>;

/// `kind` is "color" or "cluster". The result has no gaps.
template <class Ordinal>
std::vector<Ordinal> accept_labels(const char* call, const char* kind, Index rows,
                                   const HostLabels<Ordinal>& given) {
  if (length(given) != rows) {
    fail(call, kind, "s has ", length(given), " entries, but the matrix has ", rows, " rows");
  }
  for (Index row = 0; row < rows; ++row) {
    if (static_cast<Index>(given(row)) < 0) {
      fail(call, "row ", row, " has ", kind, " ", given(row), "; ", kind, "s must not be negative");
    }
  }
  return without_gaps(std::vector<Ordinal>(given.data(), given.data() + rows));
}

template <class Ordinal, class Pattern>
std::vector<Ordinal> accept_colors(const char* call, const Pattern& A, const HostLabels<Ordinal>& given) {
  std::vector<Ordinal> colors = accept_labels(call, "color", A.num_rows, given);
  for (Index row = 0; row < A.num_rows; ++row) {
    A.for_each_neighbor(row, [&](Index other) {
      if (given(other) != given(row)) return;
      fail(call, "rows ", row, " and ", other, " are coupled, but both have color ", given(row),
           "; color the pattern of A + A^T, or leave the coloring to Seidel");
    });
  }
  return colors;
}

template <class Ordinal>
std::vector<Ordinal> accept_rows(const char* call, const char* name, Index rows,
                                 const HostLabels<Ordinal>& given) {
  std::vector<char> is_listed(rows, 0);
  for (Index k = 0; k < length(given); ++k) {
    const auto row = static_cast<Index>(given(k));
    if (row < 0 || row >= rows) {
      fail(call, "entry ", k, " of ", name, " is ", given(k), ", outside the matrix's ", rows,
           " rows; Seidel's indices are 0-based");
    }
    if (is_listed[row] != 0) fail(call, name, " lists row ", row, " twice, the second time as entry ", k);
    is_listed[row] = 1;
  }
  return {given.data(), given.data() + length(given)};
}

}  // namespace seidel::detail
