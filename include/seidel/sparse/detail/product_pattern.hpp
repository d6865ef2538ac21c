// The pattern of a product of two sparse matrices. Each row collects its columns in a hash table of its own.
// The order of the insertions varies from run to run, but the set that they leave does not.
#pragma once

#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/detail/sort_rows.hpp>

namespace seidel::detail {

/// The tables of all rows, one after another. A cell holds a column plus 1, or 0.
template <class Ordinal>
struct ColumnTables {
  const Index* begin;
  Ordinal* cells;

  /// False if the row's table, whose size is a power of two, is too crowded.
  KOKKOS_FUNCTION bool insert(Index row, Ordinal column) const {
    const Index mask = begin[row + 1] - begin[row] - 1;
    const auto wanted = static_cast<Ordinal>(column + 1);
    auto at = static_cast<Index>(static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15 >> 24);
    for (int probe = 1; probe <= 12; at += probe++) {
      Ordinal* const cell = cells + begin[row] + (at & mask);
      Ordinal found = *static_cast<volatile Ordinal*>(cell);
      if (found == 0) found = Kokkos::atomic_compare_exchange(cell, Ordinal{0}, wanted);
      if (found == 0 || found == wanted) return true;
    }
    return false;
  }
};

template <class Csr>
struct InsertColumns {
  Csr A, B;
  ColumnTables<typename Csr::ordinal_type> tables;
  int* is_crowded;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    if (*static_cast<volatile int*>(is_crowded + row) != 0) return;
    const auto middle = static_cast<Index>(A.entries(k));
    for (auto j = B.row_map(middle), end = B.row_map(middle + 1); j < end; ++j) {
      if (tables.insert(row, B.entries(j))) continue;
      Kokkos::atomic_exchange(is_crowded + row, 1);
      return;
    }
  }
};

/// Tells whether the row's table had to grow.
struct GrowTable {
  Index* sizes;
  int* is_crowded;

  KOKKOS_FUNCTION int operator()(Index row) const {
    const int grows = is_crowded[row];
    sizes[row] *= grows != 0 ? 4 : 1;
    is_crowded[row] = 0;
    return grows;
  }
};

/// Counts a row's columns, and lists them once there is a row map.
template <class Ordinal, class Offset>
struct ListColumns {
  ColumnTables<Ordinal> tables;
  const Offset* row_map = nullptr;
  Ordinal* entries = nullptr;

  KOKKOS_FUNCTION Index operator()(Index row) const {
    Index count = 0;
    for (Index at = tables.begin[row]; at < tables.begin[row + 1]; ++at) {
      if (tables.cells[at] == 0) continue;
      if (row_map != nullptr) entries[row_map[row] + count] = static_cast<Ordinal>(tables.cells[at] - 1);
      ++count;
    }
    return count;
  }
};

/// That of A B for valid patterns, sorted and without values.
template <class Space, class Csr>
Csr product_pattern(const char* call, const Space& space, const Csr& A, const Csr& B) {
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::product_pattern";
  const Index rows = A.num_rows;
  const auto sizes = allocate<Index, Memory>(space, label, rows),
             begin = allocate<Index, Memory>(space, label, rows + 1);
  const auto is_crowded = allocate<int, Memory>(space, label, rows);
  fill_with(space, label, sizes.data(), rows, Index{32});
  fill_with(space, label, is_crowded.data(), rows, 0);
  Array<Ordinal, Memory> cells;
  do {
    cells = {};
    cells = allocate<Ordinal, Memory>(space, label, scan_counts(space, label, begin, sizes));
    fill_with(space, label, cells.data(), length(cells), Ordinal{0});
    for_each_entry(space, label, A.row_map, length(A.entries),
                   InsertColumns<Csr>{A, B, {begin.data(), cells.data()}, is_crowded.data()});
  } while (sum_integers(space, label, rows, GrowTable{sizes.data(), is_crowded.data()}) > 0);

  DerivedPattern<Ordinal, Offset, Memory> C{allocate<Offset, Memory>(space, label, rows + 1)};
  ListColumns<Ordinal, Offset> list{{begin.data(), cells.data()}};
  const Index count = scan_counts(space, label, C.row_map, list);
  require_fit<Offset>(call, count, "entries in a product of matrices", "Offset");
  C.entries = allocate<Ordinal, Memory>(space, label, count);
  C.sources = allocate<Offset, Memory>(space, label, count);
  fill_with(space, label, C.sources.data(), count, Offset{0});
  list.row_map = C.row_map.data();
  list.entries = C.entries.data();
  sum_integers(space, label, rows, list);
  cells = {};
  sort_rows(space, C);
  return {rows, B.num_cols, C.row_map, C.entries, {}};
}

}  // namespace seidel::detail
