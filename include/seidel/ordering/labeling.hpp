// The caller's own coloring or clustering algorithm.
#pragma once

#include <cstddef>
#include <functional>
#include <seidel/ordering/detail/given.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>

namespace seidel {

/// Symmetric, with no loops and no edge listed twice. Its vertices are rows, clusters or blocks.
template <class Ordinal, class Memory>
struct Graph {
  Kokkos::View<const std::size_t*, Memory> row_map;
  Kokkos::View<const Ordinal*, Memory> entries;
};

/// Returns a color, or a cluster, for each vertex: any integer that is not negative.
template <class Ordinal, class Device>
using Labeling = std::function<Kokkos::View<const Ordinal*, typename Device::memory_space>(
    const typename Device::execution_space&, const Graph<Ordinal, typename Device::memory_space>&)>;

namespace detail {

/// The graph of A + A^T.
template <class Memory, class Space, class Ordinal, class Offset>
Graph<Ordinal, Memory> symmetric_graph(const Space& space, const HostPattern<Ordinal, Offset>& A) {
  const auto for_each_edge = [&](const auto& visit) {
    for (Index row = 0; row < A.num_rows; ++row) {
      A.for_each_neighbor(row, [&](Index other) {
        visit(row, other);
        visit(other, row);
      });
    }
  };
  std::vector<std::size_t> next(A.num_rows + 1, 0);
  for_each_edge([&](Index from, Index /*to*/) { ++next[from + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Ordinal> entries(next.back());
  for_each_edge([&](Index from, Index to) { entries[next[from]++] = static_cast<Ordinal>(to); });

  std::vector<std::size_t> row_map{0};
  std::vector<Index> last_reader(A.num_rows, -1);
  std::size_t kept = 0;
  for (Index row = 0; row < A.num_rows; ++row) {
    for (std::size_t k = row == 0 ? 0 : next[row - 1]; k < next[row]; ++k) {
      if (std::exchange(last_reader[entries[k]], row) != row) entries[kept++] = entries[k];
    }
    row_map.push_back(kept);
  }
  entries.resize(kept);
  return {to_device<Memory>(space, "seidel::Graph::row_map", row_map),
          to_device<Memory>(space, "seidel::Graph::entries", entries)};
}

template <class Memory, class Space, class Ordinal, class Offset, class Label>
HostLabels<Ordinal> run_labeling(const Space& space, const HostPattern<Ordinal, Offset>& A,
                                 const Label& label) {
  if (A.num_rows == 0) return {};
  return to_host(space, label(space, symmetric_graph<Memory>(space, A)));
}

}  // namespace detail
}  // namespace seidel
