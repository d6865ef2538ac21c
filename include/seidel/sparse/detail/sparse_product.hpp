// The values of a product of two sparse matrices, with the same bits on every run.
#pragma once

#include <seidel/sparse/detail/product_pattern.hpp>

namespace seidel::detail {

/// Each of a row's lanes owns a part of its entries, and adds the terms that fall there in the order of A's
/// and B's entries. So the number of lanes changes no bit.
template <class Csr>
struct MultiplyRow {
  Csr A, B, C;
  typename Csr::scalar_type* values;
  Index lanes;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index row = thread / lanes, lane = thread % lanes;
    const auto first = static_cast<Index>(C.row_map(row)),
               count = static_cast<Index>(C.row_map(row + 1)) - first;
    const Index begin = first + count * lane / lanes, end = first + count * (lane + 1) / lanes;
    if (begin == end) return;
    const auto *const columns = C.entries.data(), low = columns[begin], high = columns[end - 1];
    for (Index k = begin; k < end; ++k) values[k] = 0;
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      const auto factor = A.values(k);
      Index at = begin;
      for (auto j = B.row_map(A.entries(k)), last = B.row_map(A.entries(k) + 1); j < last; ++j) {
        const auto column = B.entries(j);
        if (column < low || column > high) continue;
        // The entries of a block follow one another.
        if (at == end || columns[at] != column)
          at = first_where(begin, end, [&](Index i) { return columns[i] >= column; });
        values[at++] += factor * B.values(j);
      }
    }
  }
};

/// A B, whose `pattern` is that of product_pattern. It waits.
template <class Space, class Csr>
Csr sparse_product(const Space& space, const Csr& A, const Csr& B, Csr pattern) {
  static const std::string label = "seidel::sparse_product";
  const auto values =
      allocate<typename Csr::scalar_type, typename Csr::memory_space>(space, label, length(pattern.entries));
  const Index mean = length(values) / larger<Index>(A.num_rows, 1);
  const Index lanes = std::clamp<Index>(ceil_power_of_two(mean / 2), 1, Backend<Space>::subgroup_width);
  for_each(space, label, A.num_rows * lanes, MultiplyRow<Csr>{A, B, pattern, values.data(), lanes});
  fence(space, label.c_str());
  pattern.values = values;
  return pattern;
}

}  // namespace seidel::detail
