#pragma once

#include <seidel/ordering/detail/groups.hpp>

namespace seidel::detail {

/// Each row gets the least level above those of the rows before it in `order` that it reads or that read
/// it. Sweeping level by level, in either direction, then equals sweeping in that order.
template <class Ordinal, class Pattern>
Groups<Ordinal> find_levels(const Pattern& A, const std::vector<Ordinal>& order) {
  std::vector<Ordinal> level(A.num_rows, 0);
  std::vector<char> is_done(A.num_rows, 0);
  for (const Ordinal row : order) {
    Ordinal own = level[row];
    A.for_each_neighbor(row, [&](Index other) {
      if (is_done[other] != 0) own = larger<Ordinal>(own, level[other] + 1);
    });
    level[row] = own;
    is_done[row] = 1;
    A.for_each_neighbor(row, [&](Index other) {
      if (is_done[other] == 0) level[other] = larger<Ordinal>(level[other], own + 1);
    });
  }
  return group_by(level);
}

}  // namespace seidel::detail
