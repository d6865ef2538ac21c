// The choices in how a matrix is split into triangles.
#pragma once

#include <algorithm>
#include <seidel/support/detail/integers.hpp>

namespace seidel::detail {

/// The strict triangles of the reordered matrix. Ghost columns belong to the upper.
enum Side : int { lower = 0, upper = 1 };

constexpr Side opposite(Side side) { return side == lower ? upper : lower; }

/// Rows with more entries than this are long: four times the mean, which bounds the padding that
/// one row causes, but no fewer than repay a team and no more than one thread should wait for.
inline Index automatic_long_row_threshold(Index rows, Index entries) {
  return std::clamp<Index>(4 * divide_up(entries, larger<Index>(rows, 1)), 64, 256);
}

/// A range of positions.
struct DiagonalBlock {
  Index begin, end;
};

/// As a block size: the matrix has no diagonal, and whole_rows.hpp describes its layout.
inline constexpr Index whole_rows = 0;

/// The largest blocks that are stored with one index each.
inline constexpr int largest_node = 8;

struct StorageFormat {
  Index long_row_threshold = 0;
  Index block_size = 1;  // the diagonal blocks belong to neither triangle
  Index near = 0;        // a row stores first the entries that read positions closer to it than this
  Index node_size = 1;   // the slices hold dense blocks of this size, as node_triangle.hpp describes
  bool is_one_sided =
      false;  // the upper slices also hold the lower triangle, since nothing tells the two apart

  KOKKOS_FUNCTION bool is_whole() const { return block_size == whole_rows; }

  KOKKOS_FUNCTION DiagonalBlock block_of(Index position) const {
    if (is_whole()) return {0, 0};
    const Index begin = block_size <= 1 ? position : position - position % block_size;
    return {begin, begin + block_size};
  }
};

}  // namespace seidel::detail
