// First-fit coloring of the pattern of A + A^T, in row order and in linear time.
#pragma once

#include <cstdint>
#include <seidel/support/integers.hpp>
#include <vector>

namespace seidel::detail {

/// For each row, the colors that it must not take.
class ForbiddenColors {
 public:
  explicit ForbiddenColors(Index rows) : low_(rows, 0) {}

  void forbid(Index row, Index color) {
    if (color < low_colors) {
      low_[row] |= std::uint64_t{1} << color;
      return;
    }
    if (high_head_.empty()) high_head_.assign(low_.size(), -1);
    Index link = free_;
    if (link < 0) {
      link = static_cast<Index>(high_.size());
      high_.emplace_back();
    } else {
      free_ = high_[link].next;
    }
    high_[link] = {color, high_head_[row]};
    high_head_[row] = link;
  }

  /// Call it once for a row: it recycles the row's list.
  Index take_first_allowed(Index row) {
    for (Index link = high_head_.empty() ? -1 : high_head_[row]; link >= 0;) {
      const Link taken = high_[link];
      if (taken.color >= static_cast<Index>(last_forbidden_to_.size()))
        last_forbidden_to_.resize(taken.color + 1, -1);
      last_forbidden_to_[taken.color] = row;
      high_[link].next = free_;
      free_ = link;
      link = taken.next;
    }
    Index color = 0;
    while (color < low_colors && (low_[row] >> color & 1) != 0) ++color;
    if (color < low_colors) return color;
    while (color < static_cast<Index>(last_forbidden_to_.size()) && last_forbidden_to_[color] == row) ++color;
    return color;
  }

 private:
  static constexpr Index low_colors = 64;

  struct Link {
    Index color;
    Index next;
  };

  // The first 64 colors are bits. The rest, which few matrices need, are linked lists.
  std::vector<std::uint64_t> low_;
  std::vector<Index> high_head_;
  std::vector<Link> high_;
  Index free_ = -1;
  std::vector<Index> last_forbidden_to_;
};

/// Each row takes the least color that no earlier neighbor has. A row reads the colors of the earlier
/// rows that it lists, and tells its own to the later ones, so the transpose is never formed.
template <class Ordinal, class Pattern>
std::vector<Ordinal> first_fit_colors(const Pattern& A) {
  std::vector<Ordinal> colors(A.num_rows);
  ForbiddenColors forbidden(A.num_rows);
  for (Index row = 0; row < A.num_rows; ++row) {
    const Index begin = A.begin(row);
    const Index end = A.end(row);
    for (Index k = begin; k < end; ++k) {
      if (A.column(k) < row) forbidden.forbid(row, static_cast<Index>(colors[A.column(k)]));
    }
    const Index color = forbidden.take_first_allowed(row);
    colors[row] = static_cast<Ordinal>(color);
    for (Index k = begin; k < end; ++k) {
      if (A.column(k) > row && A.column(k) < A.num_rows) forbidden.forbid(A.column(k), color);
    }
  }
  return colors;
}

}  // namespace seidel::detail
