// The order that suits a CPU: long runs of consecutive rows by color, and the rows of each by number. A core
// streams through a tile with x in its cache, and only a tile's edges differ from the natural order.
#pragma once

#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// How far from the diagonal a typical row reaches: the median over a sample.
template <class Pattern>
Index typical_reach(const Pattern& A) {
  std::vector<Index> reaches;
  for (Index sample = 0; sample < 255; ++sample) {
    const auto row = static_cast<Index>(mix(sample, 0) % A.num_rows);
    Index& reach = reaches.emplace_back(0);
    if (A.row_length(row) > 256) continue;
    A.for_each_neighbor(row, [&](Index other) { reach = larger(reach, larger(other - row, row - other)); });
  }
  std::nth_element(reaches.begin(), reaches.begin() + 127, reaches.end());
  return reaches[127];
}

/// Thick tiles converge like the natural order, and 32 of them in two colors keep 16 cores busy. The thread
/// count has no say, since it must not change the result.
inline Index tile_size_for(Index rows, Index reach) {
  const auto thinnest = larger<Index>(smaller(2 * reach, divide_up(rows, 20)), 1024);
  return std::clamp(divide_up(rows, 32), thinnest, larger<Index>(4 * reach, 16384));
}

/// Leaves out the rows that are `set_aside`.
template <class Ordinal, class SetAside>
Groups<Ordinal> cut_tiles(Index rows, Index size, const SetAside& set_aside) {
  Groups<Ordinal> tiles;
  tiles.members.reserve(rows);
  for (Index row = 0; row < rows; ++row) {
    if (!set_aside(row)) tiles.members.push_back(static_cast<Ordinal>(row));
    const Index open = static_cast<Index>(tiles.members.size()) - tiles.offsets.back();
    if (open == size || (open > 0 && row + 1 == rows)) tiles.close_group();
  }
  return tiles;
}

/// Rearranges each tile, without changing what a sweep computes, so that the rows of a slice do not read each
/// other: each row joins the first batch that has room, after those of its earlier neighbors.
template <class Ordinal, class Pattern>
struct InterleaveTiles {
  const Pattern& A;
  const Schedule<Ordinal>& schedule;
  int height;
  const Ordinal* by_number;
  Ordinal* interleaved;
  Ordinal *batch_of, *position;  // by row, zero at first
  Ordinal *next_open, *members;  // by batch, from the tile's first position; zero at first
  char* is_level;

  void operator()(Index tile) const {
    const Index begin = schedule.level_begin[tile];
    const Index end = schedule.level_begin[tile + 1];
    assign_batches(begin, end);
    auto next = static_cast<Ordinal>(begin);
    for (Index batch = begin; batch < end; ++batch) next += std::exchange(members[batch], next);
    for (Index p = begin; p < end; ++p) {
      const Ordinal row = by_number[p];
      position[row] = members[begin + batch_of[row]]++;
      interleaved[position[row]] = row;
    }
    for (Index slice = divide_up(begin, height); slice < end / height; ++slice)
      is_level[slice] = is_independent(slice, by_number[begin], by_number[end - 1]) ? 1 : 0;
  }

  void assign_batches(Index begin, Index end) const {
    const Index first = by_number[begin];
    const Index last = by_number[end - 1];
    Ordinal* const skip = next_open + begin;  // a batch nearer to the next with room, or 0 if this has room
    for (Index p = begin; p < end; ++p) {
      const Index row = by_number[p];
      Ordinal wanted = batch_of[row];
      A.for_each_neighbor(row, [&](Index other) {
        if (other >= first && other < row) wanted = larger<Ordinal>(wanted, batch_of[other] + 1);
      });
      // A row that is set aside can push this past the batches in use.
      Ordinal batch = wanted = smaller(wanted, static_cast<Ordinal>(p - begin));
      while (skip[batch] != 0) batch = skip[batch];
      while (wanted != batch) wanted = std::exchange(skip[wanted], batch);
      batch_of[row] = batch;
      if (++members[begin + batch] == static_cast<Ordinal>(height)) skip[batch] = batch + 1;
      A.for_each_neighbor(row, [&](Index other) {
        if (other > row && other <= last) batch_of[other] = larger<Ordinal>(batch_of[other], batch + 1);
      });
    }
  }

  bool is_independent(Index slice, Index first, Index last) const {
    const Ordinal* const rows = interleaved + slice * height;
    if (batch_of[rows[0]] == batch_of[rows[height - 1]]) return true;
    bool reads_slice = false;
    for (int r = 0; r < height; ++r) {
      A.for_each_neighbor(rows[r], [&](Index other) {
        reads_slice |= other >= first && other <= last &&
                       position[other] >= static_cast<Ordinal>(slice * height) &&
                       position[other] < static_cast<Ordinal>((slice + 1) * height);
      });
    }
    return !reads_slice;
  }
};

/// A stage for each color, in which a tile is a chain. `by_color` is rows_by_color(tiles, colors).
template <class Space, class Pattern, class Ordinal>
Schedule<Ordinal> schedule_tiles(const Space& space, const Pattern& A, const Groups<Ordinal>& tiles,
                                 const Groups<Ordinal>& colors, const Groups<Ordinal>& by_color, int height) {
  const std::size_t rows = by_color.members.size();
  Schedule<Ordinal> schedule{std::vector<Ordinal>(rows)};
  for (const Ordinal tile : colors.members) {
    schedule.level_begin.push_back(schedule.level_begin.back() + tiles.size(tile));
    schedule.close_chain();
  }
  schedule.is_level.assign(rows / height + 1, 0);
  std::vector<Ordinal> batch_of(A.num_rows), position(A.num_rows), next_open(rows), members(rows);
  for_each(space, "seidel::interleave_tiles", tiles.count(),
           InterleaveTiles<Ordinal, Pattern>{A, schedule, height, by_color.members.data(),
                                             schedule.rows.data(), batch_of.data(), position.data(),
                                             next_open.data(), members.data(), schedule.is_level.data()});
  fence(space, "seidel::interleave_tiles");

  for (Index color = 0; color < colors.count(); ++color) {
    Index longest = 0;
    for (Index tile = colors.offsets[color]; tile < colors.offsets[color + 1]; ++tile) {
      const Index begin = schedule.level_begin[tile];
      const Index end = schedule.level_begin[tile + 1];
      const auto flags = schedule.is_level.begin();
      longest = larger<Index>(
          longest, end - begin - (height - 1) * std::count(flags + begin / height, flags + end / height, 1));
    }
    schedule.num_levels += longest;
    schedule.stages.push_back({StageKind::tiles, by_color.offsets[color], by_color.offsets[color + 1],
                               colors.offsets[color], colors.offsets[color + 1], height});
  }
  return schedule;
}

}  // namespace seidel::detail
