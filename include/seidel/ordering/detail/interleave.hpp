// Rearranges the rows of each tile, without changing what a sweep computes, so that the rows of a slice do
// not read each other and a CPU can take them in vector registers.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/ordering/detail/schedule.hpp>
#include <utility>

namespace seidel::detail {

/// Each row takes a seat in the first batch that has room, after those of its earlier neighbors. The rows
/// then follow one another by seat.
template <class Ordinal, class Pattern, int height>
class InterleavedTile {
 public:
  /// `place` is the inverse of `order`, of which the tile is the part [begin, end).
  InterleavedTile(const Pattern& A, const Ordinal* order, const Ordinal* place, Index begin, Index end)
      : A_(A),
        rows_(order + begin),
        place_(place),
        begin_(begin),
        size_(end - begin),
        past_(size_ + 1),
        past_neighbors_(size_),
        members_(size_) {
    assign_seats();
  }

  /// Returns the steps that the tile takes.
  Index write(Ordinal* by_position, SliceKind* kinds) {
    Ordinal next = 0;
    for (Ordinal& count : members_) next += std::exchange(count, next);
    std::vector<Ordinal> moved_from(size_);
    for (Index i = 0; i < size_; ++i) {
      const Index moved_to = members_[(past_[i] - 1) / height]++;
      moved_from[moved_to] = static_cast<Ordinal>(i);
      by_position[begin_ + moved_to] = rows_[i];
    }
    Index steps = size_;
    for (Index slice = divide_up(begin_, height); slice < (begin_ + size_) / height; ++slice) {
      // An earlier neighbor lies in the slice unless it sits before the slice's first row.
      const Ordinal* const first = &moved_from[slice * height - begin_];
      if (std::any_of(first, first + height, [&](Index i) { return past_neighbors_[i] >= past_[*first]; }))
        continue;
      kinds[slice] = SliceKind::at_once;
      steps -= height - 1;
    }
    return steps;
  }

 private:
  /// The row's index in the tile, or the tile's size. The loop that uses it has no branch to mispredict.
  Index in_tile(Index row) const {
    const auto i = static_cast<std::uint64_t>(static_cast<Index>(place_[row]) - begin_);
    return static_cast<Index>(smaller<std::uint64_t>(i, size_));
  }

  void assign_seats() {
    std::vector<Ordinal> skip(size_ + 1);  // a batch nearer to the next with room, or 0 if this has room
    std::vector<Ordinal> later;
    for (Index i = 0; i < size_; ++i) {
      const auto row = static_cast<Index>(rows_[i]);
      if (i + 16 < size_) {
        prefetch(&A_.row_map(rows_[i + 16]), 0);
        prefetch_run<32>(A_.entries.data() + A_.begin(rows_[i + 8]));
      }
      if (static_cast<Index>(later.size()) < A_.row_length(row)) later.resize(A_.row_length(row));
      Index past = past_neighbors_[i];
      Ordinal* end_of_later = later.data();
      A_.for_each_neighbor(row, [&](Index other) {
        const Index j = in_tile(other);
        past = larger(past, past_[j]);
        *end_of_later = static_cast<Ordinal>(j);
        end_of_later += (j > i) & (j < size_);
      });
      auto wanted = static_cast<Ordinal>(divide_up(past, height)), batch = wanted;
      while (skip[batch] != 0) batch = skip[batch];
      while (wanted != batch) wanted = std::exchange(skip[wanted], batch);
      if (++members_[batch] == static_cast<Ordinal>(height)) skip[batch] = batch + 1;
      past_neighbors_[i] = past;
      const Index own = past_[i] = static_cast<Index>(batch) * height + static_cast<Index>(members_[batch]);
      // If the pattern is unsymmetric, a later neighbor would not find this row among its own entries.
      for (const Ordinal* j = later.data(); j != end_of_later; ++j)
        past_neighbors_[*j] = larger(past_neighbors_[*j], own);
    }
  }

  const Pattern& A_;
  const Ordinal *rows_, *place_;
  Index begin_, size_;
  std::vector<Index> past_;            // one past a row's seat, or 0 while it has none
  std::vector<Index> past_neighbors_;  // the largest of those among its earlier neighbors
  std::vector<Ordinal> members_;       // by batch
};

/// For a schedule that has only tiles so far, over `order`, whose inverse is `place`. Returns the rows by
/// position, of which those past the tiles are as in `order`.
template <class Space, class Pattern, class Ordinal>
HostArray<Ordinal> interleave_tiles(const Space& space, const Pattern& A, const HostArray<Ordinal>& order,
                                    const HostArray<Ordinal>& place, Schedule& schedule) {
  constexpr int height = Backend<Space>::slice_height;
  auto by_position = allocate_on_host<Ordinal>("seidel::Layout::order", length(order));
  const std::vector<Index>& tile_begin = schedule.level_begin;
  std::copy(order.data() + tile_begin.back(), order.data() + length(order),
            by_position.data() + tile_begin.back());
  schedule.slice_kinds.assign(length(order) / height + 1, SliceKind::row_by_row);
  std::vector<Index> steps(tile_begin.size() - 1);
  run_host_tasks(space, "seidel::interleave_tiles", static_cast<Index>(steps.size()), [&](Index tile) {
    steps[tile] = InterleavedTile<Ordinal, Pattern, height>(A, order.data(), place.data(), tile_begin[tile],
                                                            tile_begin[tile + 1])
                      .write(by_position.data(), schedule.slice_kinds.data());
  });
  for (const Stage& stage : schedule.stages)
    schedule.num_levels +=
        *std::max_element(steps.begin() + stage.chains_begin, steps.begin() + stage.chains_end);
  return by_position;
}

}  // namespace seidel::detail
