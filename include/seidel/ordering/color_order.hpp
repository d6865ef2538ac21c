#pragma once

#include <algorithm>
#include <numeric>
#include <seidel/support/integers.hpp>
#include <vector>

namespace seidel::detail {

/// The rows by color, and within a color by number.
template <class Ordinal>
struct ColorOrder {
  std::vector<Ordinal> order;
  std::vector<Index>
      color_offsets;  // color c has the positions from color_offsets[c] to color_offsets[c + 1]
};

/// `colors` uses every number from 0 to its largest.
template <class Ordinal>
ColorOrder<Ordinal> order_by_color(const std::vector<Ordinal>& colors) {
  const std::size_t count = colors.empty() ? 0 : *std::max_element(colors.begin(), colors.end()) + 1;
  ColorOrder<Ordinal> result{std::vector<Ordinal>(colors.size()), std::vector<Index>(count + 1, 0)};
  for (const Ordinal color : colors) ++result.color_offsets[color + 1];
  std::partial_sum(result.color_offsets.begin(), result.color_offsets.end(), result.color_offsets.begin());
  std::vector<Index> next = result.color_offsets;
  for (std::size_t row = 0; row < colors.size(); ++row)
    result.order[next[colors[row]]++] = static_cast<Ordinal>(row);
  return result;
}

}  // namespace seidel::detail
