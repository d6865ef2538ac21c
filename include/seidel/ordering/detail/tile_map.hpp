// Which tile each row lies in, and the tiles' colors.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/ordering/detail/groups.hpp>
#include <seidel/support/detail/arrays.hpp>

namespace seidel::detail {

/// Which tiles read which. It has a row and a column to spare, for the rows in no tile.
class TileContacts {
 public:
  explicit TileContacts(Index tiles) : stride_(tiles + 1), reads_(stride_ * stride_, 0) {}

  void add(Index tile, Index other) { reads_[tile * stride_ + other] = 1; }
  void add(const TileContacts& more) {
    for (std::size_t k = 0; k < reads_.size(); ++k) reads_[k] |= more.reads_[k];
  }

  /// A tile takes the first color from its wish on that no earlier neighbor has.
  template <class Ordinal>
  Groups<Ordinal> color(std::vector<Ordinal> wishes) const {
    for (Index tile = 0; tile + 1 < stride_; ++tile) {
      std::vector<unsigned char> is_taken(stride_ + 4, 0);
      for (Index earlier = 0; earlier < tile; ++earlier)
        is_taken[wishes[earlier]] |= reads_[tile * stride_ + earlier] | reads_[earlier * stride_ + tile];
      while (is_taken[wishes[tile]] != 0) ++wishes[tile];
    }
    return group_by(without_gaps(wishes));
  }

 private:
  Index stride_;
  std::vector<unsigned char> reads_;
};

template <class Ordinal>
struct TileMap {
  /// By row. Dense rows would join every tile to every other, so they have count().
  HostArray<Ordinal> tile_of;
  std::vector<Index> sizes;  // in rows
  Groups<Ordinal> colors;    // of tiles

  Index count() const { return static_cast<Index>(sizes.size()); }

  /// How many threads the tiles keep busy.
  double parallelism() const {
    Index steps = 1;
    for (Index color = 0; color < colors.count(); ++color) {
      Index longest = 0;
      std::for_each(colors.begin(color), colors.end(color),
                    [&](Index tile) { longest = larger(longest, sizes[tile]); });
      steps += longest;
    }
    return static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), Index{0})) /
           static_cast<double>(steps);
  }
};

}  // namespace seidel::detail
