// A square CSR matrix as a matrix of nodes.
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <seidel/sparse/detail/dense_blocks.hpp>
#include <seidel/sparse/detail/sparse_product.hpp>

namespace seidel::detail {

template <class Space, class Csr>
bool is_made_of_blocks(const Space& space, const Csr& A, Index size) {
  return has_dense_blocks(space, A, size, length(A.entries));
}

/// The largest size that fits, or 1.
template <class Space, class Csr>
Index size_of_dense_blocks(const Space& space, const Csr& A) {
  Index size = largest_node;
  while (size > 1 && !is_made_of_blocks(space, A, size)) --size;
  return size;
}

template <class Csr>
struct FillIdentityBlocks {
  Index size, rows;
  typename Csr::offset_type* row_map;
  typename Csr::ordinal_type* entries;
  typename Csr::scalar_type* values;

  KOKKOS_FUNCTION void operator()(Index row) const {
    row_map[row] = static_cast<typename Csr::offset_type>(row * size);
    for (Index j = 0; j < size && row < rows; ++j) {
      entries[row * size + j] = static_cast<typename Csr::ordinal_type>(row - row % size + j);
      values[row * size + j] = row % size == j ? 1 : 0;
    }
  }
};

/// An identity that stores whole blocks fills those of A with zeros, when it multiplies from both sides.
template <class Space, class Csr>
Csr with_whole_blocks(const char* call, const Space& space, const Csr& A, Index size) {
  using Memory = typename Csr::memory_space;
  using Nodes = NodeMatrix<Csr>;
  static const std::string label = "seidel::Multigrid::whole_blocks";
  if (size == 1 || is_made_of_blocks(space, A, size)) return A;
  const Index rows = A.num_rows;
  require_fit<typename Csr::offset_type>(call, rows * size, "entries", "Offset");
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, rows + 1);
  const auto entries = allocate<typename Csr::ordinal_type, Memory>(space, label, rows * size);
  const auto values = allocate<typename Csr::scalar_type, Memory>(space, label, rows * size);
  for_each(space, label, rows + 1,
           FillIdentityBlocks<Csr>{size, rows, row_map.data(), entries.data(), values.data()});
  const Nodes identity{{rows, rows, row_map, entries, values}};
  return sparse_product(call, space, identity, sparse_product(call, space, Nodes{A}, identity)).blocks;
}

/// A has whole blocks, and shares its values with the result.
template <class Space, class Csr>
NodeMatrix<Csr> in_nodes(const Space& space, const Csr& A, Index size) {
  if (size == 1) return {A};
  NodeMatrix<Csr> nodes{node_pattern(space, A, size), size, size};
  nodes.blocks.values = A.values;
  return nodes;
}

}  // namespace seidel::detail
