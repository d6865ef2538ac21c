// The prolongator: the near-null vectors, cut into aggregates and smoothed by one Jacobi step.
//
// The step is filtered. A node takes each weakly linked neighbor for a member of its own aggregate, so weak
// links add no entries, and the coarse level still holds the near-null vectors exactly.
#pragma once

#include <seidel/multigrid/detail/aggregates.hpp>

namespace seidel::detail {

template <class Csr>
struct Targets {
  using Node = node_t<Csr>;

  Strength<Csr> level;
  const Node* aggregates;
  bool spreads;
  Node* places;  // for each block of A, that of its target in P's row, as a number below 0

  /// The aggregate that block k of a node counts for.
  KOKKOS_FUNCTION Node of(Index node, Index k) const {
    const Node own = aggregates[node], other = aggregates[level.A.column(k)];
    return spreads && level.links[k] > 0 && other >= 0 ? other : own;
  }
  KOKKOS_FUNCTION Index place(Index k) const { return -1 - places[k]; }
};

/// Ranks a node's targets, one after another from the lowest.
template <class Csr>
struct RankTargets {
  using Node = node_t<Csr>;
  using Unsigned = std::make_unsigned_t<Node>;  // in which those that have their place come last

  Targets<Csr> targets;
  typename Csr::ordinal_type* counts;

  KOKKOS_FUNCTION void operator()(Index node) const {
    const Index begin = targets.level.A.begin(node), end = targets.level.A.end(node);
    Node* const places = targets.places;
    Unsigned lowest = ~Unsigned{0};
    for (Index k = begin; k < end && targets.aggregates[node] >= 0; ++k)
      lowest = smaller(lowest, static_cast<Unsigned>(places[k] = targets.of(node, k)));
    Node count = 0;
    for (; static_cast<Node>(lowest) >= 0; ++count) {
      const auto current = static_cast<Node>(lowest);
      lowest = ~Unsigned{0};
      for (Index k = begin; k < end; ++k) {
        places[k] = places[k] == current ? -1 - count : places[k];
        lowest = smaller(lowest, static_cast<Unsigned>(places[k]));
      }
    }
    counts[node] = static_cast<typename Csr::ordinal_type>(count);
  }
};

/// Row by row, the vectors as a level's prolongator takes them: 0 in the rows that are fixed.
template <class Csr>
struct MaskVectors {
  Strength<Csr> level;
  typename Csr::scalar_type* masked;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index count = level.near_null.count();
    const bool is_fixed = level.inverses[row] == typename Csr::scalar_type(0);
    for (Index c = 0; c < count; ++c) masked[row * count + c] = is_fixed ? 0 : level.near_null(row, c);
  }
};

/// One column of one row of P's blocks. The first also lists the row's targets.
template <class Csr, bool is_scalar>
struct SmoothVector {
  using Scalar = typename Csr::scalar_type;

  Targets<Csr> targets;
  NodeMatrix<Csr> P;
  const Scalar* vectors;
  real_t<Scalar> omega;
  typename Csr::ordinal_type* entries;
  Scalar* values;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const auto& A = targets.level.A;
    const Index size = is_scalar ? 1 : A.height, count = is_scalar ? 1 : P.width;
    const Index row = thread / count, c = thread % count, node = row / size, i = row % size;
    const Index first = P.begin(node), blocks = P.end(node) - first;
    if (blocks == 0) return;
    Scalar* const sums = values + P.place(node, first, i) + c;
    const Scalar step = omega * targets.level.inverses[row];
    const Scalar* a = A.row(node, A.begin(node), i);
    Index own = 0;
    for (Index p = 0; p < blocks; ++p) sums[p * count] = 0;
    for (Index k = A.begin(node), end = A.end(node); k < end; ++k, a += size) {
      const Index column = A.column(k), place = targets.place(k);
      if (i + c == 0) entries[first + place] = static_cast<typename Csr::ordinal_type>(targets.of(node, k));
      own = column == node ? place : own;
      Scalar sum = 0;
      for (Index j = 0; j < size; ++j) sum += a[j] * vectors[(column * size + j) * count + c];
      sums[place * count] -= step * sum;
    }
    sums[own * count] += vectors[row * count + c];
  }
};

template <class Csr>
struct Prolongator {
  NodeMatrix<Csr> P;
  typename Csr::scalar_type* values;                                     // P's, for writing
  Array<typename Csr::scalar_type, typename Csr::memory_space> vectors;  // those that MaskVectors leaves
};

/// Unless it `spreads`, all links count as weak, and each node reads only its own aggregate.
template <class Space, class Csr>
Prolongator<Csr> smoothed_prolongator(const Space& space, const Strength<Csr>& level,
                                      const Aggregates<Csr>& aggregates, double largest_eigenvalue,
                                      bool spreads) {
  using Scalar = typename Csr::scalar_type;
  using Ordinal = typename Csr::ordinal_type;
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::prolongator";
  const Index nodes = level.A.blocks.num_rows, rows = nodes * level.A.height, count = level.near_null.count();
  const auto places = allocate<node_t<Csr>, Memory>(space, label, level.A.num_blocks());
  const Targets<Csr> targets{level, aggregates.of_node.data(), spreads, places.data()};
  const auto counts = allocate<Ordinal, Memory>(space, label, nodes);
  const auto row_map = allocate<typename Csr::offset_type, Memory>(space, label, nodes + 1);
  for_each(space, label, nodes, RankTargets<Csr>{targets, counts.data()});
  const auto entries = allocate<Ordinal, Memory>(space, label, scan_counts(space, label, row_map, counts));

  NodeMatrix<Csr> P{{nodes, aggregates.count, row_map, entries, {}}, level.A.height, count};
  Scalar* const values = allocate_values(space, label, P);
  const auto vectors = allocate<Scalar, Memory>(space, label, rows * count);
  for_each(space, label, rows, MaskVectors<Csr>{level, vectors.data()});
  const auto omega = static_cast<real_t<Scalar>>(4 / (3 * largest_eigenvalue));
  if (P.height * P.width == 1) {
    for_each(space, label, rows,
             SmoothVector<Csr, true>{targets, P, vectors.data(), omega, entries.data(), values});
  } else {
    for_each(space, label, rows * count,
             SmoothVector<Csr, false>{targets, P, vectors.data(), omega, entries.data(), values});
  }
  fence(space, label.c_str());
  return {P, values, vectors};
}

}  // namespace seidel::detail
