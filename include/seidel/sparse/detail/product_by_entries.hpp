// The sparse product for a GPU. Each row collects its columns in a hash table of its own; the order of the
// insertions varies from run to run, but the set that they leave does not. Then each entry gets a thread.
#pragma once

#include <seidel/sparse/detail/node_matrix.hpp>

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
    for (int probe = 1; probe <= 32; at += probe++) {
      Ordinal* const cell = cells + begin[row] + (at & mask);
      // A stale 0 from a cache costs only the exchange, and no other value ever changes.
      Ordinal found = *cell;
      if (found == 0) found = Kokkos::atomic_compare_exchange(cell, Ordinal{0}, wanted);
      if (found == 0 || found == wanted) return true;
    }
    return false;
  }
};

/// In a multigrid hierarchy, a row has about twice the square root of its terms as columns.
template <class Csr>
struct GuessTableSize {
  NodeMatrix<Csr> A, B;
  Index* sizes;
  int* is_crowded;

  KOKKOS_FUNCTION void operator()(Index row) const {
    Index terms = 0, size = 8;
    for (Index k = A.begin(row); k < A.end(row); ++k) terms += B.end(A.column(k)) - B.begin(A.column(k));
    while (size * size < 16 * terms) size *= 2;
    sizes[row] = size;
    is_crowded[row] = 0;
  }
};

template <class Csr>
struct InsertColumns {
  NodeMatrix<Csr> A, B;
  ColumnTables<typename Csr::ordinal_type> tables;
  int* is_crowded;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    for (Index j = B.begin(A.column(k)), end = B.end(A.column(k)); j < end; ++j) {
      if (tables.insert(row, B.blocks.entries(j))) continue;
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

/// Counts a row's columns, or lists them once there is a row map.
template <class Ordinal, class Offset>
struct ListColumns {
  ColumnTables<Ordinal> tables;
  Index* counts;
  const Offset* row_map = nullptr;
  Ordinal* entries = nullptr;
  Offset* rows = nullptr;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index first = row_map == nullptr ? 0 : static_cast<Index>(row_map[row]);
    Index next = first;
    for (Index at = tables.begin[row], end = tables.begin[row + 1]; at < end; ++at) {
      const Ordinal cell = tables.cells[at];
      if (cell != 0 && row_map != nullptr) {
        entries[next] = static_cast<Ordinal>(cell - 1);
        rows[next] = static_cast<Offset>(row);
      }
      next += cell != 0 ? 1 : 0;
    }
    counts[row] = next - first;
  }
};

/// Its rows are sorted, and each entry's source is its row.
template <class Space, class Csr>
auto product_pattern(const char* call, const Space& space, const NodeMatrix<Csr>& A,
                     const NodeMatrix<Csr>& B) {
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::product_pattern";
  const Index rows = A.blocks.num_rows;
  require_fit<Offset>(call, rows, "rows in a product of matrices", "Offset");
  const auto sizes = allocate<Index, Memory>(space, label, rows),
             begin = allocate<Index, Memory>(space, label, rows + 1);
  const auto is_crowded = allocate<int, Memory>(space, label, rows);
  for_each(space, label, rows, GuessTableSize<Csr>{A, B, sizes.data(), is_crowded.data()});
  Array<Ordinal, Memory> cells;
  do {
    cells = {};
    cells = allocate<Ordinal, Memory>(space, label, scan_counts(space, label, begin, sizes));
    fill_with(space, label, cells.data(), length(cells), Ordinal{0});
    for_each_entry(space, label, A.blocks.row_map, A.num_blocks(),
                   InsertColumns<Csr>{A, B, {begin.data(), cells.data()}, is_crowded.data()});
  } while (sum_integers(space, label, rows, GrowTable{sizes.data(), is_crowded.data()}) > 0);

  using List = ListColumns<Ordinal, Offset>;
  const ColumnTables<Ordinal> tables{begin.data(), cells.data()};
  DerivedPattern<Ordinal, Offset, Memory> C{allocate<Offset, Memory>(space, label, rows + 1)};
  for_each(space, label, rows, List{tables, sizes.data()});
  const Index count = scan_counts(space, label, C.row_map, sizes);
  require_fit<Offset>(call, count, "entries in a product of matrices", "Offset");
  C.entries = allocate<Ordinal, Memory>(space, label, count);
  C.sources = allocate<Offset, Memory>(space, label, count);
  for_each(space, label, rows,
           List{tables, sizes.data(), C.row_map.data(), C.entries.data(), C.sources.data()});
  sort_rows(space, C);
  return C;
}

/// A thread takes a square tile of one block, and looks for its column in each row of B that its row of A
/// selects. A `tile` of 0 stands for matrices without blocks.
template <class Csr, int tile>
struct MultiplyForTile {
  static constexpr int size = larger(tile, 1);

  NodeMatrix<Csr> A, B, C;
  const typename Csr::offset_type* nodes;
  typename Csr::scalar_type* values;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index inner = tile == 0 ? 1 : A.width, down = tile == 0 ? 1 : C.height / size,
                across = tile == 0 ? 1 : C.width / size;
    const Index block = thread / (down * across), top = thread / across % down * size,
                left = thread % across * size;
    const auto node = static_cast<Index>(nodes[block]);
    const auto *const columns = B.blocks.entries.data(), column = C.blocks.entries(block);
    const Index first = A.begin(node), last = A.end(node), a_step = (last - first) * inner;
    const auto* a = A.row(node, first, top);
    typename Csr::scalar_type sums[size][size] = {};
    for (Index k = first; k < last; ++k, a += inner) {
      const auto begin = B.blocks.row_map(A.column(k)), end = B.blocks.row_map(A.column(k) + 1);
      auto at = begin;
      for (auto span = end - begin; span > 1; span -= span / 2)
        at += columns[at + span / 2 - 1] < column ? span / 2 : 0;
      const Index b_step = static_cast<Index>(end - begin) * across * size;
      for (; at < end && columns[at] == column; ++at) {
        const auto* b =
            B.blocks.values.data() + (static_cast<Index>(begin) * (inner - 1) + at) * across * size + left;
        for (Index m = 0; m < inner; ++m, b += b_step) {
          for (int p = 0; p < size * size; ++p)
            sums[p / size][p % size] += a[p / size * a_step + m] * b[p % size];
        }
      }
    }
    for (int p = 0; p < size * size; ++p)
      values[C.place(node, block, top + p / size) + left + p % size] = sums[p / size][p % size];
  }
};

template <class Csr>
struct IsUnsorted {
  NodeMatrix<Csr> A;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    bool is_unsorted = false;
    for (Index k = A.begin(row) + 1; k < A.end(row); ++k) is_unsorted |= A.column(k) < A.column(k - 1);
    return is_unsorted;
  }
};

template <class Space, class Csr>
NodeMatrix<Csr> product_by_entries(const char* call, const Space& space, const NodeMatrix<Csr>& A,
                                   NodeMatrix<Csr> B) {
  static const std::string label = "seidel::sparse_product";
  if (find_first(space, label, B.blocks.num_rows, IsUnsorted<Csr>{B}) < B.blocks.num_rows)
    B = adjoint(call, space, adjoint(call, space, B));
  const auto pattern = product_pattern(call, space, A, B);
  NodeMatrix<Csr> C{
      {A.blocks.num_rows, B.blocks.num_cols, pattern.row_map, pattern.entries, {}}, A.height, B.width};
  auto* const values = allocate_values(space, label, C);
  const Index count = length(C.blocks.values);
  if (A.height * A.width * B.width == 1) {
    for_each(space, label, count, MultiplyForTile<Csr, 0>{A, B, C, pattern.sources.data(), values});
  } else if (C.height % 3 == 0 && C.width % 3 == 0) {
    for_each(space, label, count / 9, MultiplyForTile<Csr, 3>{A, B, C, pattern.sources.data(), values});
  } else {
    for_each(space, label, count, MultiplyForTile<Csr, 1>{A, B, C, pattern.sources.data(), values});
  }
  fence(space, label.c_str());
  return C;
}

}  // namespace seidel::detail
