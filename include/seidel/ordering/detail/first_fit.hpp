// First-fit coloring of the pattern of A + A^T, in row order and in linear time.
#pragma once

#include <cstdint>
#include <numeric>
#include <seidel/support/detail/integers.hpp>
#include <vector>

namespace seidel::detail {

/// For each row, the colors that it must not take.
template <class Pattern>
class ForbiddenColors {
 public:
  explicit ForbiddenColors(const Pattern& A) : A_(A), low_(A.num_rows, 0) {}

  void forbid(Index row, Index color) {
    if (color < low_colors) {
      low_[row] |= std::uint64_t{1} << color;
      return;
    }
    if (high_begin_.empty()) make_room_for_high_colors();
    const Index bit = high_begin_[row] + color - low_colors;
    if (bit < high_begin_[row + 1]) high_[bit] = true;
  }

  Index first_allowed(Index row) const {
    Index color = 0;
    while (color < low_colors && (low_[row] >> color & 1) != 0) ++color;
    if (color < low_colors || high_begin_.empty()) return color;
    for (Index bit = high_begin_[row]; bit < high_begin_[row + 1] && high_[bit]; ++bit) ++color;
    return color;
  }

 private:
  static constexpr Index low_colors = 64;

  /// A row's color is at most the number of its earlier neighbors, so a bit for each of them is enough.
  void make_room_for_high_colors() {
    high_begin_.assign(A_.num_rows + 1, 0);
    for (Index row = 0; row < A_.num_rows; ++row) {
      for (Index k = A_.begin(row); k < A_.end(row); ++k) {
        if (A_.column(k) < A_.num_rows) ++high_begin_[larger<Index>(row, A_.column(k)) + 1];
      }
    }
    std::partial_sum(high_begin_.begin(), high_begin_.end(), high_begin_.begin());
    high_.assign(high_begin_.back(), false);
  }

  const Pattern& A_;
  std::vector<std::uint64_t> low_;
  std::vector<Index> high_begin_;  // empty while the low colors are enough, as they are for most matrices
  std::vector<bool> high_;
};

/// Each row takes the least color that no earlier neighbor has. A row reads the colors of the earlier
/// rows that it lists, and tells its own to the later ones, so the transpose is never formed.
template <class Ordinal, class Pattern>
std::vector<Ordinal> first_fit_colors(const Pattern& A) {
  std::vector<Ordinal> colors(A.num_rows);
  ForbiddenColors<Pattern> forbidden(A);
  for (Index row = 0; row < A.num_rows; ++row) {
    const Index begin = A.begin(row);
    const Index end = A.end(row);
    for (Index k = begin; k < end; ++k) {
      if (A.column(k) < row) forbidden.forbid(row, static_cast<Index>(colors[A.column(k)]));
    }
    const Index color = forbidden.first_allowed(row);
    colors[row] = static_cast<Ordinal>(color);
    for (Index k = begin; k < end; ++k) {
      if (A.column(k) > row && A.column(k) < A.num_rows) forbidden.forbid(A.column(k), color);
    }
  }
  return colors;
}

}  // namespace seidel::detail
