// Clusters of neighboring rows, and the order that a coloring of them gives.
#pragma once

#include <seidel/ordering/detail/groups.hpp>

namespace seidel::detail {

/// Grows each cluster breadth first, from the first free row, to at most `size` rows. A row that
/// `stays_alone` is a cluster of its own.
template <class Ordinal, class Pattern, class StaysAlone>
Groups<Ordinal> grow_clusters(const Pattern& A, Index size, const StaysAlone& stays_alone) {
  Groups<Ordinal> clusters;
  std::vector<Ordinal>& members = clusters.members;
  members.reserve(A.num_rows);
  std::vector<char> is_taken(A.num_rows, 0);
  const auto take = [&](Index row) {
    is_taken[row] = 1;
    members.push_back(static_cast<Ordinal>(row));
  };
  for (Index seed = 0; seed < A.num_rows; ++seed) {
    if (is_taken[seed] != 0) continue;
    const Index begin = clusters.offsets.back();
    const Index wanted = stays_alone(seed) ? 1 : size;
    const auto taken = [&] { return static_cast<Index>(members.size()) - begin; };
    take(seed);
    for (Index m = 0; m < taken() && taken() < wanted; ++m) {
      A.for_each_neighbor(members[begin + m], [&](Index row) {
        if (is_taken[row] == 0 && taken() < wanted && !stays_alone(row)) take(row);
      });
    }
    std::sort(members.begin() + begin, members.end());
    clusters.close_group();
  }
  return clusters;
}

/// The rows by the color of their cluster, then by cluster. The members of `colors` are clusters.
template <class Ordinal>
Groups<Ordinal> rows_by_color(const Groups<Ordinal>& clusters, const Groups<Ordinal>& colors) {
  Groups<Ordinal> rows;
  rows.members.reserve(clusters.members.size());
  for (Index color = 0; color < colors.count(); ++color) {
    for (Index m = colors.offsets[color]; m < colors.offsets[color + 1]; ++m) {
      const auto first = clusters.members.begin() + clusters.offsets[colors.members[m]];
      rows.members.insert(rows.members.end(), first, first + clusters.size(colors.members[m]));
    }
    rows.close_group();
  }
  return rows;
}

}  // namespace seidel::detail
