// Sorting the entries of each row by their columns.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/sparse/detail/entries.hpp>

namespace seidel::detail {

/// A pattern made from another matrix's. Entry k takes its value from that matrix's entry sources(k).
template <class Ordinal, class Offset, class Memory>
struct DerivedPattern {
  Array<Offset, Memory> row_map;
  Array<Ordinal, Memory> entries;
  Array<Offset, Memory> sources;

  std::size_t bytes() const { return bytes_of(row_map, entries, sources); }
};

/// An entry counts those of its row that precede it, which needs no order among the threads.
template <class Ordinal, class Offset>
struct PlaceByRank {
  const Offset* row_map;
  const Ordinal* entries;
  const Offset* sources;
  Ordinal* sorted_entries;
  Offset* sorted_sources;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    const Ordinal column = entries[k];
    const Offset source = sources[k];
    Offset place = row_map[row];
    for (Offset j = place, end = row_map[row + 1]; j < end; ++j)
      place += entries[j] < column || (entries[j] == column && sources[j] < source) ? 1 : 0;
    sorted_entries[place] = column;
    sorted_sources[place] = source;
  }
};

template <class Space, class Ordinal, class Offset, class Memory>
void sort_rows_on_host(const Space& space, DerivedPattern<Ordinal, Offset, Memory>& pattern) {
  static const std::string label = "seidel::sort_rows";
  const auto row_map = to_host(space, pattern.row_map);
  const auto entries = to_host(space, pattern.entries);
  const auto sources = to_host(space, pattern.sources);
  const auto sorted_entries = allocate_on_host<Ordinal>(label, length(entries));
  const auto sorted_sources = allocate_on_host<Offset>(label, length(entries));
  const Parts parts = Parts::of(length(row_map) - 1, length(entries));
  run_host_tasks(space, label, parts.count, [&](Index part) {
    std::vector<std::pair<Ordinal, Offset>> row;
    for (Index i = parts.begin(part), end = parts.end(part); i < end; ++i) {
      row.clear();
      for (Offset k = row_map(i); k < row_map(i + 1); ++k) row.emplace_back(entries(k), sources(k));
      if (!std::is_sorted(row.begin(), row.end())) std::sort(row.begin(), row.end());
      for (Offset k = row_map(i); k < row_map(i + 1); ++k)
        std::tie(sorted_entries(k), sorted_sources(k)) = row[k - row_map(i)];
    }
  });
  pattern.entries = to_device<Memory>(space, label, sorted_entries);
  pattern.sources = to_device<Memory>(space, label, sorted_sources);
}

/// Duplicates follow the order of their sources, so the result does not depend on the order given.
template <class Space, class Ordinal, class Offset, class Memory>
void sort_rows(const Space& space, DerivedPattern<Ordinal, Offset, Memory>& pattern) {
  static const std::string label = "seidel::sort_rows";
  constexpr Index longest_ranked_row = 2048;
  if constexpr (Backend<Space>::coalesces) {
    if (longest_row(space, pattern.row_map) <= longest_ranked_row) {
      const auto given = pattern;
      pattern.entries = allocate<Ordinal, Memory>(space, label, length(given.entries));
      pattern.sources = allocate<Offset, Memory>(space, label, length(given.entries));
      for_each_entry(
          space, label, given.row_map, length(given.entries),
          PlaceByRank<Ordinal, Offset>{given.row_map.data(), given.entries.data(), given.sources.data(),
                                       pattern.entries.data(), pattern.sources.data()});
      return fence(space, label.c_str());
    }
  }
  sort_rows_on_host(space, pattern);
}

}  // namespace seidel::detail
