#pragma once

#include <algorithm>
#include <numeric>
#include <seidel/sparse/csr.hpp>
#include <string>
#include <utility>
#include <vector>

namespace seidel::detail {

template <class Scalar, class Ordinal>
struct Triplet {
  Ordinal row, column;
  Scalar value;
};

/// Sorts each row by column, and adds duplicates up in their given order. `where` is for errors.
template <class Offset, class Space, class Scalar, class Ordinal>
auto csr_from_triplets(const std::string& where, const Space& space, Index num_rows, Index num_cols,
                       std::vector<Triplet<Scalar, Ordinal>> triplets) {
  std::vector<Index> row_end(num_rows + 1, 0);
  for (const auto& triplet : triplets) ++row_end[triplet.row + 1];
  std::partial_sum(row_end.begin(), row_end.end(), row_end.begin());
  std::vector<std::pair<Ordinal, Scalar>> by_row(triplets.size());
  for (const auto& triplet : triplets) by_row[row_end[triplet.row]++] = {triplet.column, triplet.value};
  triplets = decltype(triplets)();

  std::vector<Offset> row_map(num_rows + 1, 0);
  std::vector<Ordinal> entries;
  std::vector<Scalar> values;
  entries.reserve(by_row.size());
  values.reserve(by_row.size());
  const auto by_column = [](const auto& a, const auto& b) { return a.first < b.first; };
  auto begin = by_row.begin();
  for (Index row = 0; row < num_rows; ++row) {
    const auto end = by_row.begin() + row_end[row];
    if (!std::is_sorted(begin, end, by_column)) std::stable_sort(begin, end, by_column);
    for (auto entry = begin; entry != end; ++entry) {
      if (entry != begin && entry->first == entries.back()) {
        values.back() += entry->second;
      } else {
        entries.push_back(entry->first);
        values.push_back(entry->second);
      }
    }
    row_map[row + 1] = static_cast<Offset>(entries.size());
    begin = end;
  }
  require_fit<Offset>(where, static_cast<Index>(entries.size()), "entries", "Offset");

  using Memory = typename Space::memory_space;
  return csr(num_rows, num_cols, to_device<Memory>(space, "seidel::row_map", row_map),
             to_device<Memory>(space, "seidel::entries", entries),
             to_device<Memory>(space, "seidel::values", values));
}

}  // namespace seidel::detail
