// Recognizing a CSR matrix that is made of small dense blocks.
#pragma once

#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/detail/entries.hpp>

namespace seidel::detail {

/// A node is the rows of one block. They must have the same columns, in whole blocks.
template <class Csr>
struct BreaksBlocks {
  Csr A;
  Index size, most_blocks;

  KOKKOS_FUNCTION Index begin(Index row) const { return static_cast<Index>(A.row_map(row)); }

  KOKKOS_FUNCTION bool operator()(Index row) const {
    const Index mine = begin(row), first = begin(row - row % size), entries = begin(row + 1) - mine;
    if (entries != begin(row - row % size + 1) - first || entries % size != 0 || entries > most_blocks * size)
      return true;
    bool breaks = false;
    for (Index k = 0; k < entries; k += size) {
      const auto column = A.entries(first + k);
      breaks |= mine == first && column % static_cast<typename Csr::ordinal_type>(size) != 0;
      for (Index j = 0; j < size; ++j)
        breaks |= static_cast<Index>(A.entries(mine + k + j)) != static_cast<Index>(column) + j;
    }
    return breaks;
  }
};

/// For a valid pattern. A row may have at most `most_blocks`.
template <class Space, class Csr>
bool has_dense_blocks(const Space& space, const Csr& A, Index size, Index most_blocks) {
  static const std::string label = "seidel::find_blocks";
  const Index entries = length(A.entries);
  if (entries == 0 || A.num_rows % size != 0 || A.num_cols % size != 0 || entries % (size * size) != 0)
    return false;
  const BreaksBlocks<Csr> breaks{A, size, most_blocks};
  const auto sample = smaller<Index>(A.num_rows, 256);
  return find_first(space, label, sample, breaks) == sample &&
         find_first(space, label, A.num_rows, breaks) == A.num_rows;
}

template <class Csr>
struct TakeNodeOffsets {
  Csr A;
  Index size;
  typename Csr::offset_type* row_map;

  KOKKOS_FUNCTION void operator()(Index node) const {
    row_map[node] = A.row_map(node * size) / static_cast<typename Csr::offset_type>(size * size);
  }
};

template <class Csr>
struct TakeNodeColumns {
  Csr A;
  Index size;
  const typename Csr::offset_type* row_map;
  typename Csr::ordinal_type* entries;

  KOKKOS_FUNCTION void operator()(Index node, Index k) const {
    const auto first = static_cast<Index>(row_map[node]);
    entries[k] = A.entries((first * size + k - first) * size) / static_cast<typename Csr::ordinal_type>(size);
  }
};

/// The pattern with an entry for each block, without values.
template <class Space, class Csr>
Csr node_pattern(const Space& space, const Csr& A, Index size) {
  static const std::string label = "seidel::node_pattern";
  using Memory = typename Csr::memory_space;
  const Index nodes = A.num_rows / size, blocks = length(A.entries) / (size * size);
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, nodes + 1);
  const auto entries = allocate<typename Csr::ordinal_type, Memory>(space, label, blocks);
  for_each(space, label, nodes + 1, TakeNodeOffsets<Csr>{A, size, row_map.data()});
  for_each_entry(space, label, row_map, blocks,
                 TakeNodeColumns<Csr>{A, size, row_map.data(), entries.data()});
  return {nodes, A.num_cols / size, row_map, entries, {}};
}

}  // namespace seidel::detail
