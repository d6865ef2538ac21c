// Rearranges the rows of each tile, without changing what a sweep computes, so that the rows of a slice do
// not read each other and a CPU can take them in vector registers.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/ordering/detail/schedule.hpp>
#include <utility>

namespace seidel::detail {

/// Each row joins the first batch that has room, after those of its earlier neighbors.
template <class Ordinal, class Pattern>
class InterleavedTile {
 public:
  /// `place` is the inverse of `order`, of which the tile is the part [begin, end).
  InterleavedTile(const Pattern& A, const Ordinal* order, const Ordinal* place, Index begin, Index end,
                  int height)
      : A_(A),
        rows_(order + begin),
        place_(place),
        begin_(begin),
        size_(end - begin),
        height_(height),
        batch_of_(size_ + 1),
        members_(size_) {
    assign_batches();
  }

  /// Returns the steps that the tile takes.
  Index write(Ordinal* by_position, SliceKind* kinds) {
    Ordinal next = 0;
    for (Ordinal& count : members_) next += std::exchange(count, next);
    std::vector<Ordinal> moved_to(size_ + 1, static_cast<Ordinal>(size_)), moved_from(size_);
    for (Index i = 0; i < size_; ++i) {
      moved_to[i] = members_[batch_of_[i]]++;
      moved_from[moved_to[i]] = static_cast<Ordinal>(i);
      by_position[begin_ + moved_to[i]] = rows_[i];
    }
    Index steps = size_;
    for (Index slice = divide_up(begin_, height_); slice < (begin_ + size_) / height_; ++slice) {
      const Index first = slice * height_ - begin_;
      bool reads_itself = false;
      if (batch_of_[moved_from[first]] != batch_of_[moved_from[first + height_ - 1]]) {
        for (Index k = first; k < first + height_; ++k) {
          A_.for_each_neighbor(rows_[moved_from[k]], [&](Index other) {
            reads_itself |= is_below(static_cast<Index>(moved_to[in_tile(other)]) - first, height_);
          });
        }
      }
      if (reads_itself) continue;
      kinds[slice] = SliceKind::at_once;
      steps -= height_ - 1;
    }
    return steps;
  }

 private:
  static bool is_below(Index i, Index limit) {
    return static_cast<std::uint64_t>(i) < static_cast<std::uint64_t>(limit);
  }

  /// The row's index in the tile, or the tile's size. The loops that use it have no branch to mispredict.
  Index in_tile(Index row) const {
    const Index i = static_cast<Index>(place_[row]) - begin_;
    return is_below(i, size_) ? i : size_;
  }

  void assign_batches() {
    std::vector<Ordinal> skip(size_ + 1);  // a batch nearer to the next with room, or 0 if this has room
    std::vector<Ordinal> later;
    for (Index i = 0; i < size_; ++i) {
      const auto row = static_cast<Index>(rows_[i]);
      if (static_cast<Index>(later.size()) < A_.row_length(row)) later.resize(A_.row_length(row));
      Ordinal wanted = batch_of_[i];
      Ordinal* end_of_later = later.data();
      A_.for_each_neighbor(row, [&](Index other) {
        const Index j = in_tile(other);
        wanted = larger<Ordinal>(wanted, (batch_of_[j] + 1) * (j < i));
        *end_of_later = static_cast<Ordinal>(j);
        end_of_later += (j > i) & (j < size_);
      });
      Ordinal batch = wanted;
      while (skip[batch] != 0) batch = skip[batch];
      while (wanted != batch) wanted = std::exchange(skip[wanted], batch);
      batch_of_[i] = batch;
      if (++members_[batch] == static_cast<Ordinal>(height_)) skip[batch] = batch + 1;
      for (const Ordinal* j = later.data(); j != end_of_later; ++j)
        batch_of_[*j] = larger<Ordinal>(batch_of_[*j], batch + 1);
    }
  }

  const Pattern& A_;
  const Ordinal *rows_, *place_;
  Index begin_, size_;
  int height_;
  std::vector<Ordinal> batch_of_;  // until a row has its batch, the least that it may take
  std::vector<Ordinal> members_;   // by batch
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
    steps[tile] = InterleavedTile<Ordinal, Pattern>(A, order.data(), place.data(), tile_begin[tile],
                                                    tile_begin[tile + 1], height)
                      .write(by_position.data(), schedule.slice_kinds.data());
  });
  for (const Stage& stage : schedule.stages)
    schedule.num_levels +=
        *std::max_element(steps.begin() + stage.chains_begin, steps.begin() + stage.chains_end);
  return by_position;
}

}  // namespace seidel::detail
