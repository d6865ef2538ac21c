// Loops over a matrix's entries that no long row holds up.
#pragma once

#include <seidel/launch/detail/backend.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

template <class Offset, class Body>
struct RunOfEntries {
  const Offset* row_map;
  Index rows, entries, run;
  Body body;

  KOKKOS_FUNCTION void operator()(Index i) const {
    Index k = i * run;
    const Index end = smaller(k + run, entries);
    const auto holds_k = [&](Index row) { return static_cast<Index>(row_map[row + 1]) > k; };
    for (Index row = first_where(0, rows, holds_k); k < end; ++k) {
      if (!holds_k(row)) row = first_where_near(row + 1, row + 1, rows, holds_k);
      body(row, k);
    }
  }
};

/// Calls body(row, k) for each entry k.
template <class Space, class RowMap, class Body>
void for_each_entry(const Space& space, const std::string& label, const RowMap& row_map, Index entries,
                    const Body& body) {
  const Index run = Backend<Space>::coalesces ? 4 : 1024;
  for_each(space, label, divide_up(entries, run),
           RunOfEntries<typename RowMap::non_const_value_type, Body>{row_map.data(), length(row_map) - 1,
                                                                     entries, run, body});
}

template <class Offset>
struct RowLength {
  const Offset* row_map;
  KOKKOS_FUNCTION Index operator()(Index row) const {
    return static_cast<Index>(row_map[row + 1] - row_map[row]);
  }
};

template <class Space, class RowMap>
Index longest_row(const Space& space, const RowMap& row_map) {
  if (length(row_map) < 2) return 0;
  return largest_integer(space, "seidel::longest_row", length(row_map) - 1,
                         RowLength<typename RowMap::non_const_value_type>{row_map.data()});
}

}  // namespace seidel::detail
