// A matrix with some of another's entries.
#pragma once

#include <seidel/sparse/csr.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

template <class Offset>
struct SelectedBefore {
  const Offset *row_map, *places;
  Offset* selected_row_map;
  KOKKOS_FUNCTION void operator()(Index row) const { selected_row_map[row] = places[row_map[row]]; }
};

template <class Csr>
struct MoveSelected {
  Csr A;
  const typename Csr::offset_type* places;
  typename Csr::ordinal_type* entries;
  typename Csr::scalar_type* values;

  KOKKOS_FUNCTION void operator()(Index k) const {
    if (places[k] == places[k + 1]) return;
    entries[places[k]] = A.entries(k);
    values[places[k]] = A.values(k);
  }
};

/// Keeps the entries k for which `is_kept(k)` is 1, in their order. It waits.
template <class Space, class Csr, class IsKept>
Csr select_entries(const Space& space, const Csr& A, const IsKept& is_kept) {
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::select_entries";
  const auto places = allocate<Offset, Memory>(space, label, length(A.entries) + 1);
  const Index count = scan_counts(space, label, places, is_kept);
  const auto row_map = allocate<Offset, Memory>(space, label, length(A.row_map));
  const auto entries = allocate<typename Csr::ordinal_type, Memory>(space, label, count);
  const auto values = allocate<typename Csr::scalar_type, Memory>(space, label, count);
  for_each(space, label, length(row_map),
           SelectedBefore<Offset>{A.row_map.data(), places.data(), row_map.data()});
  for_each(space, label, length(A.entries),
           MoveSelected<Csr>{A, places.data(), entries.data(), values.data()});
  fence(space, label.c_str());
  return {A.num_rows, A.num_cols, row_map, entries, values};
}

}  // namespace seidel::detail
