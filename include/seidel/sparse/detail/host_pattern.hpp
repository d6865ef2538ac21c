#pragma once

#include <seidel/sparse/csr.hpp>

namespace seidel::detail {

/// A matrix's pattern, readable on the host, for the steps of setup that run there.
template <class Ordinal, class Offset>
struct HostPattern {
  Index num_rows;
  Array<const Offset, Kokkos::HostSpace> row_map;
  Array<const Ordinal, Kokkos::HostSpace> entries;
  Index node_size = 1;  // each entry stands for a block of this size

  /// The entries that a sweep multiplies.
  Index work() const { return length(entries) * node_size * node_size; }

  Index begin(Index row) const { return static_cast<Index>(row_map(row)); }
  Index end(Index row) const { return begin(row + 1); }
  Index column(Index k) const { return static_cast<Index>(entries(k)); }
  Index row_length(Index row) const { return end(row) - begin(row); }

  /// Visits the other rows that this one reads, once for each entry.
  template <class Visit>
  void for_each_neighbor(Index row, const Visit& visit) const {
    const Index rows = num_rows;
    for (const Ordinal *entry = entries.data() + begin(row), *last = entries.data() + end(row); entry != last;
         ++entry) {
      const auto other = static_cast<Index>(*entry);
      if (other != row && other < rows) visit(other);
    }
  }
};

template <class Space, class Matrix>
auto host_pattern(const Space& space, const Matrix& A) {
  return HostPattern<typename Matrix::ordinal_type, typename Matrix::offset_type>{
      A.num_rows, to_host(space, A.row_map), to_host(space, A.entries)};
}

}  // namespace seidel::detail
