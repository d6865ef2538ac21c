// A matrix of dense blocks that need not be square. Its values lie as those of the CSR matrix that it stands
// for, so the two share them.
#pragma once

#include <seidel/sparse/detail/transpose.hpp>

namespace seidel::detail {

/// A node is `height` consecutive rows.
template <class Csr>
struct NodeMatrix {
  Csr blocks;  // with an entry for each block, but with all values
  Index height = 1, width = 1;

  KOKKOS_FUNCTION Index begin(Index node) const { return static_cast<Index>(blocks.row_map(node)); }
  KOKKOS_FUNCTION Index end(Index node) const { return begin(node + 1); }
  KOKKOS_FUNCTION Index column(Index k) const { return static_cast<Index>(blocks.entries(k)); }

  /// Where the values of row i of block k begin. The block belongs to that node.
  KOKKOS_FUNCTION Index place(Index node, Index k, Index i) const {
    return (begin(node) * (height - 1) + i * (end(node) - begin(node)) + k) * width;
  }
  KOKKOS_FUNCTION auto row(Index node, Index k, Index i) const {
    return blocks.values.data() + place(node, k, i);
  }

  Index num_blocks() const { return length(blocks.entries); }
  std::size_t bytes() const { return bytes_of(blocks.row_map, blocks.entries, blocks.values); }
};

/// Gives a pattern its values, and returns them for writing.
template <class Space, class Csr>
auto* allocate_values(const Space& space, const std::string& label, NodeMatrix<Csr>& A) {
  const auto values = allocate<typename Csr::scalar_type, typename Csr::memory_space>(
      space, label, A.num_blocks() * A.height * A.width);
  A.blocks.values = values;
  return values.data();
}

template <class Csr>
struct ExpandNodeOffsets {
  NodeMatrix<Csr> A;
  typename Csr::offset_type* row_map;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index node = row / A.height, first = A.begin(node);
    row_map[row] = static_cast<typename Csr::offset_type>(
        row % A.height == 0 ? first * A.height * A.width : A.place(node, first, row % A.height));
  }
};

template <class Csr>
struct ExpandNodeColumns {
  NodeMatrix<Csr> A;
  typename Csr::ordinal_type* entries;

  KOKKOS_FUNCTION void operator()(Index node, Index k) const {
    for (Index i = 0; i < A.height; ++i) {
      auto* const row = entries + A.place(node, k, i);
      for (Index j = 0; j < A.width; ++j)
        row[j] = static_cast<typename Csr::ordinal_type>(A.column(k) * A.width + j);
    }
  }
};

template <class Space, class Csr>
Csr as_points(const char* call, const Space& space, const NodeMatrix<Csr>& A) {
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::as_points";
  if (A.height * A.width == 1) return A.blocks;
  const Index rows = A.blocks.num_rows * A.height, count = length(A.blocks.values);
  require_fit<typename Csr::offset_type>(call, count, "entries", "Offset");
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, rows + 1);
  const auto entries = allocate<typename Csr::ordinal_type, Memory>(space, label, count);
  for_each(space, label, rows + 1, ExpandNodeOffsets<Csr>{A, row_map.data()});
  for_each_entry(space, label, A.blocks.row_map, A.num_blocks(), ExpandNodeColumns<Csr>{A, entries.data()});
  return {rows, A.blocks.num_cols * A.width, row_map, entries, A.blocks.values};
}

template <class Csr>
struct TakeAdjointBlock {
  NodeMatrix<Csr> A, T;
  const typename Csr::offset_type* sources;
  typename Csr::scalar_type* values;

  KOKKOS_FUNCTION void operator()(Index node, Index k) const {
    if (A.height * A.width == 1) {
      values[k] = conjugate(A.blocks.values(sources[k]));
      return;
    }
    for (Index i = 0; i < A.height; ++i) {
      const auto* const row = A.row(T.column(k), static_cast<Index>(sources[k]), i);
      for (Index j = 0; j < A.width; ++j) values[T.place(node, k, j) + i] = conjugate(row[j]);
    }
  }
};

/// `pattern` is the transpose of A's. It waits.
template <class Space, class Csr, class Pattern>
NodeMatrix<Csr> adjoint_in(const Space& space, const NodeMatrix<Csr>& A, const Pattern& pattern) {
  static const std::string label = "seidel::adjoint";
  NodeMatrix<Csr> T{
      {A.blocks.num_cols, A.blocks.num_rows, pattern.row_map, pattern.entries, {}}, A.width, A.height};
  auto* const values = allocate_values(space, label, T);
  for_each_entry(space, label, pattern.row_map, T.num_blocks(),
                 TakeAdjointBlock<Csr>{A, T, pattern.sources.data(), values});
  fence(space, label.c_str());
  return T;
}

/// Its rows are sorted.
template <class Space, class Csr>
NodeMatrix<Csr> adjoint(const char* call, const Space& space, const NodeMatrix<Csr>& A) {
  return adjoint_in(space, A, transposed_pattern(call, space, A.blocks));
}

}  // namespace seidel::detail
