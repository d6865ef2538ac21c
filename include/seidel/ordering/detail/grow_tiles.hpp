// Tiles from the graph alone, for a matrix whose numbering scatters neighbors.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/ordering/detail/tile_map.hpp>

namespace seidel::detail {

/// Each of `count` tiles grows breadth first until it is full, from the oldest row that an earlier one left
/// at its edge.
template <class Ordinal, class Pattern, class IsDense>
TileMap<Ordinal> grow_regions(const Pattern& A, const IsDense& is_dense, Index count) {
  enum State : char { is_free, is_queued, is_taken };
  TileMap<Ordinal> map{
      allocate_on_host<Ordinal>("seidel::Tiles::tile_of", A.num_rows), std::vector<Index>(count), {}};
  std::vector<State> state(A.num_rows);
  for (Index row = 0; row < A.num_rows; ++row) {
    map.tile_of(row) = static_cast<Ordinal>(count);
    state[row] = is_dense(row) ? is_taken : is_free;
  }
  const Parts tiles{std::count(state.begin(), state.end(), is_free), count};
  std::vector<Ordinal> queue(A.num_rows + 1), edge;
  std::size_t next_at_edge = 0;
  Index next_unreached = 0;
  const auto find_seed = [&] {
    while (next_at_edge < edge.size() && state[edge[next_at_edge]] != is_free) ++next_at_edge;
    while (state[next_unreached] != is_free) ++next_unreached;
    return next_at_edge < edge.size() ? edge[next_at_edge] : static_cast<Ordinal>(next_unreached);
  };
  for (Index tile = 0; tile < count; ++tile) {
    map.sizes[tile] = tiles.end(tile) - tiles.begin(tile);
    Index queued = 0;
    for (Index k = 0; k < map.sizes[tile]; ++k) {
      if (k == queued) queue[queued++] = find_seed();
      if (k + 16 < queued) prefetch(&A.row_map(queue[k + 16]), 0);
      if (k + 8 < queued) prefetch(A.entries.data() + A.begin(queue[k + 8]), 0);
      state[queue[k]] = is_taken;
      map.tile_of(queue[k]) = static_cast<Ordinal>(tile);
      A.for_each_neighbor(queue[k], [&](Index other) {
        queue[queued] = static_cast<Ordinal>(other);
        queued += state[other] == is_free ? 1 : 0;
        state[other] = larger(state[other], is_queued);
      });
    }
    for (Index k = map.sizes[tile]; k < queued; ++k) state[edge.emplace_back(queue[k])] = is_free;
  }
  return map;
}

/// `wanted` is the number of tiles for a color. Such tiles need about a dozen colors.
template <class Ordinal, class Space, class Pattern, class IsDense>
TileMap<Ordinal> grow_tiles(const Space& space, const Pattern& A, const IsDense& is_dense, Index wanted) {
  TileMap<Ordinal> map = grow_regions<Ordinal>(A, is_dense, 12 * wanted);
  const Parts parts{A.num_rows, 16};
  std::vector<TileContacts> contacts(parts.count, TileContacts(map.count()));
  run_host_tasks(space, "seidel::Tiles::contacts", parts.count, [&](Index part) {
    for (Index row = parts.begin(part), end = parts.end(part); row < end; ++row)
      A.for_each_neighbor(
          row, [&, tile = map.tile_of(row)](Index other) { contacts[part].add(tile, map.tile_of(other)); });
  });
  for (Index part = 1; part < parts.count; ++part) contacts[0].add(contacts[part]);
  map.colors = contacts[0].color(std::vector<Ordinal>(map.count(), 0));
  return map;
}

}  // namespace seidel::detail
