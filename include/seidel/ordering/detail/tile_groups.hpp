// A CPU's schedule for an order that is given: the natural one, the caller's, or that of clusters.
#pragma once

#include <seidel/ordering/detail/clusters.hpp>
#include <seidel/ordering/detail/interleave.hpp>

namespace seidel::detail {

/// The runs of rows in which each reads the one before it, such as the lines of a grid.
template <class Ordinal, class Pattern>
Groups<Ordinal> find_runs(const Pattern& A) {
  Groups<Ordinal> runs{first_integers<Ordinal>(A.num_rows)};
  for (Index row = 1; row <= A.num_rows; ++row) {
    bool goes_on = false;
    if (row < A.num_rows) A.for_each_neighbor(row, [&](Index other) { goes_on |= other == row - 1; });
    if (!goes_on) runs.offsets.push_back(row);
  }
  return runs;
}

/// The members of `levels` are groups that do not read each other. A level with enough entries is a stage,
/// whose groups are dealt to tiles, and each run of other levels is one tile. Leaves `reported` and the
/// colors empty.
template <class Space, class Pattern, class Ordinal>
RowOrder<Ordinal> tile_groups(const Space& space, const Pattern& A, const Groups<Ordinal>& groups,
                              const Groups<Ordinal>& levels) {
  constexpr Index least = Backend<Space>::entries_for_a_launch;
  const Groups<Ordinal> rows = rows_by_color(groups, levels);
  const Index row_length = divide_up(A.work(), larger<Index>(A.num_rows, 1));
  // A tile needs as many groups as a slice has rows.
  const auto tiles_in = [&](Index level) {
    const Index entries = rows.size(level) * row_length;
    const Index most = smaller(4 * entries / least, levels.size(level) / Backend<Space>::slice_height);
    return entries < least ? 1 : floor_power_of_two(static_cast<int>(std::clamp<Index>(most, 1, 64)));
  };

  RowOrder<Ordinal> tiled;
  for (Index level = 0; level < levels.count(); ++level) {
    const Index tiles = tiles_in(level);
    if (tiles == 1 && level + 1 < levels.count() && tiles_in(level + 1) == 1) continue;
    Index done = 0, closed = 0;
    for (const Ordinal* group = levels.begin(level); group != levels.end(level); ++group) {
      done += groups.size(*group);
      if (done * tiles < (closed + 1) * rows.size(level)) continue;
      tiled.schedule.close_tile(rows.offsets[level] + done);
      closed = done * tiles / rows.size(level);
    }
    tiled.schedule.close_stage(StageKind::tiles);
  }

  const auto order = host_array("seidel::tile_groups::order", rows.members);
  const auto place = allocate_on_host<Ordinal>("seidel::tile_groups::place", A.num_rows);
  for_each_on_host(space, "seidel::tile_groups::place", Parts::of(A.num_rows, A.num_rows),
                   [&](Index p) { place(order(p)) = static_cast<Ordinal>(p); });
  tiled.by_position = interleave_tiles(space, A, order, place, tiled.schedule);
  return tiled;
}

/// All rows as they are numbered, in one tile.
template <class Ordinal, class Space, class Pattern>
RowOrder<Ordinal> single_tile(const Space& space, const Pattern& A) {
  RowOrder<Ordinal> tiled{host_array("seidel::GaussSeidel::order", first_integers<Ordinal>(A.num_rows)),
                          {},
                          single_group(A.num_rows),
                          {}};
  if (A.num_rows == 0) return tiled;
  tiled.schedule.close_tile(A.num_rows);
  tiled.schedule.close_stage(StageKind::tiles);
  tiled.by_position = interleave_tiles(space, A, tiled.reported, tiled.reported, tiled.schedule);
  return tiled;
}

}  // namespace seidel::detail
