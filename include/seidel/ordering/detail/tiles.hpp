// A CPU's automatic order: tiles by color, and the rows of each tile as they are numbered.
//
// Thick tiles stay in cache and converge like the natural order. Their number follows the matrix alone, since
// the thread count must not change the result.
#pragma once

#include <optional>
#include <seidel/ordering/detail/grow_tiles.hpp>
#include <seidel/ordering/detail/interleave.hpp>
#include <seidel/ordering/detail/slabs.hpp>

namespace seidel::detail {

/// The tiles that a color should have, a power of two: 16 if there is work for them, and 64 on a million
/// rows.
inline Index tiles_for_a_color(Index rows, Index entries) {
  const auto for_work = smaller<Index>(smaller(entries / 20000, rows / 768), 16);
  return floor_power_of_two(static_cast<int>(std::clamp<Index>(larger(for_work, rows / 14000), 1, 64)));
}

/// Nothing if the tiles would keep fewer than `least` threads busy, or have too little work for their colors'
/// launches.
template <class Ordinal, class Space, class Pattern, class IsDense>
std::optional<TileMap<Ordinal>> find_tiles(const Space& space, const Pattern& A, const IsDense& is_dense,
                                           double least) {
  const Index wanted = tiles_for_a_color(A.num_rows * A.node_size, A.work());
  std::optional<TileMap<Ordinal>> best;
  const auto consider = [&](TileMap<Ordinal> map) {
    const bool repays = 2 * A.work() >= map.colors.count() * Backend<Space>::entries_for_a_launch;
    if (repays && map.parallelism() >= (best ? best->parallelism() : least)) best = std::move(map);
  };
  if (sampled_reach(A, 5) < A.num_rows / 5) consider(cut_slabs<Ordinal>(space, A, is_dense, wanted));
  // Grown tiles have more colors and shorter runs of rows, so only a large matrix gives up its slabs for
  // them.
  const bool is_large = A.work() > 64 * Backend<Space>::entries_for_a_launch;
  if (!best || (is_large && 4 * best->parallelism() < static_cast<double>(wanted)))
    consider(grow_tiles<Ordinal>(space, A, is_dense, wanted));
  return best;
}

/// Uses up the map. The dense rows follow the last color and stage, in no color.
template <class Ordinal, class Space, class Pattern>
RowOrder<Ordinal> order_by_tiles(const Space& space, const Pattern& A, const TileMap<Ordinal>& map,
                                 bool descends) {
  RowOrder<Ordinal> rows{allocate_on_host<Ordinal>("seidel::GaussSeidel::order", A.num_rows), {}, {0}, {}};
  const Groups<Ordinal> colors = descends ? map.colors.reversed() : map.colors;
  std::vector<Index> first(map.count() + 1);
  Index& next = first.back();
  for (Index color = 0; color < colors.count(); ++color) {
    for (const Ordinal* tile = colors.begin(color); tile != colors.end(color); ++tile) {
      first[*tile] = std::exchange(next, next + map.sizes[*tile]);
      if (map.sizes[*tile] > 0) rows.schedule.close_tile(next);
    }
    if (next == rows.color_offsets.back()) continue;
    rows.schedule.close_stage(StageKind::tiles);
    rows.color_offsets.push_back(next);
  }

  // A stable counting sort, which leaves each row's place where its tile was.
  const Parts parts = Parts::of(A.num_rows, A.num_rows);
  std::vector<std::vector<Index>> places(parts.count, std::vector<Index>(first.size()));
  run_host_tasks(space, "seidel::Tiles::count", parts.count, [&](Index part) {
    for (Index row = parts.begin(part), end = parts.end(part); row < end; ++row)
      ++places[part][map.tile_of(row)];
  });
  for (std::vector<Index>& of_part : places) {
    for (std::size_t tile = 0; tile < first.size(); ++tile)
      first[tile] += std::exchange(of_part[tile], Index{first[tile]});
  }
  run_host_tasks(space, "seidel::Tiles::place", parts.count, [&](Index part) {
    for (Index row = parts.begin(part), end = parts.end(part); row < end; ++row) {
      const Index p = places[part][map.tile_of(row)]++;
      rows.reported(p) = static_cast<Ordinal>(row);
      map.tile_of(row) = static_cast<Ordinal>(p);
    }
  });
  rows.by_position = interleave_tiles(space, A, rows.reported, map.tile_of, rows.schedule);
  return rows;
}

}  // namespace seidel::detail
