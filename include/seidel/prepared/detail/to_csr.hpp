// A stored matrix in the caller's numbering again.
#pragma once

#include <seidel/prepared/detail/stored_matrix.hpp>

namespace seidel::detail {

template <class Stored>
struct StoredRows {
  using Scalar = typename Stored::scalar_type;
  using Triangle = typename Stored::Triangle;

  typename Stored::Pattern pattern;
  NodeTriangle<Triangle> triangle[2];
  LongRowEntries<Scalar, typename Stored::ordinal_type> long_rows;
  DiagonalBlocks<Scalar> diagonal, inside;

  /// Calls visit(slot, value) for each entry of the row at position p.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_entry(Index p, const Visit& visit) const {
    const LongRow* const long_row = long_rows.find(p, 0, length(pattern.long_rows.rows));
    for (int side = lower; side <= upper; ++side) {
      if (long_row == nullptr) {
        visit_slices(p, side, visit);
        continue;
      }
      for (Index k = long_row->entries_begin[side]; k < long_row->entries_end[side]; ++k)
        visit(static_cast<Index>(long_rows.columns[k]), long_rows.values[k]);
    }
    const DiagonalBlocks<Scalar> blocks = inside.values != nullptr ? inside : diagonal;
    for (Index j = 0; j < blocks.size && blocks.values != nullptr; ++j) {
      const Index slot = p - p % blocks.size + j;
      visit(slot, slot == p && diagonal.size == 1 ? diagonal.values[p] : blocks.row(p)[j * blocks.size]);
    }
  }

  /// Single entries lie where blocks of size 1 would.
  template <class Visit>
  KOKKOS_FUNCTION void visit_slices(Index p, int side, const Visit& visit) const {
    const NodeTriangle<Triangle>& blocks = triangle[side];
    const Index node = p / blocks.size;
    const auto i = static_cast<int>(p % blocks.size);
    Index at = blocks.row_begin(node, i);
    for (Index k = blocks.slices.row_begin(node); k < blocks.slices.row_end(node); k += Triangle::height) {
      const Index first = static_cast<Index>(blocks.slices.columns[k]) * blocks.size;
      const bool is_padding = pattern.format.is_whole() ? pattern.triangle[side].sources(k) == no_source
                                                        : first == pattern.zero_slot();
      for (int j = 0; j < blocks.size; ++j, at += blocks.row_stride(i)) {
        if (!is_padding) visit(first + j, blocks.slices.value(at));
      }
    }
  }
};

/// Counts each row's entries, and copies them once there is a row map.
template <class Stored>
struct CopyStoredRow {
  using Ordinal = typename Stored::ordinal_type;
  using Offset = typename Stored::offset_type;

  StoredRows<Stored> stored;
  Offset* lengths;
  const Offset* row_map = nullptr;
  Ordinal* entries = nullptr;
  typename Stored::scalar_type* values = nullptr;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = static_cast<Index>(stored.pattern.order(p));
    Offset count = 0;
    stored.for_each_entry(p, [&](Index slot, const typename Stored::scalar_type& value) {
      if (row_map != nullptr) {
        entries[row_map[row] + count] =
            slot < length(stored.pattern.position) ? stored.pattern.order(slot) : static_cast<Ordinal>(slot);
        values[row_map[row] + count] = value;
      }
      ++count;
    });
    lengths[row] = count;
  }
};

/// A row's entries may come in another order than they were given in. It waits.
template <class Space, class Stored>
typename Stored::Csr to_csr(const char* call, const Space& space, const Stored& matrix) {
  using Offset = typename Stored::offset_type;
  using Memory = typename Stored::memory_space;
  static const std::string label = "seidel::to_csr";
  const auto& layout = *matrix.layout;
  const auto lengths = allocate<Offset, Memory>(space, label, layout.num_rows);
  const auto row_map = allocate<Offset, Memory>(space, label, layout.num_rows + 1);
  const StoredRows<Stored> rows{layout,
                                {matrix.node_triangle(lower), matrix.node_triangle(upper)},
                                matrix.long_rows(),
                                matrix.diagonal_blocks(),
                                matrix.inside_nodes()};
  for_each(space, label, layout.num_rows, CopyStoredRow<Stored>{rows, lengths.data()});
  const Index count = scan_counts(space, label, row_map, lengths);
  require_fit<Offset>(call, count, "entries", "Offset");
  const auto entries = allocate<typename Stored::ordinal_type, Memory>(space, label, count);
  const auto values = allocate<typename Stored::scalar_type, Memory>(space, label, count);
  for_each(space, label, layout.num_rows,
           CopyStoredRow<Stored>{rows, lengths.data(), row_map.data(), entries.data(), values.data()});
  fence(space, label.c_str());
  return {layout.num_rows, layout.num_cols, row_map, entries, values};
}

}  // namespace seidel::detail
