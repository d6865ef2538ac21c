// The order in which a level holds its vectors.
#pragma once

#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// Both are null for the caller's own numbering.
template <class Ordinal>
struct Numbering {
  const Ordinal *order = nullptr, *position = nullptr;

  KOKKOS_FUNCTION Index row_at(Index p) const { return order == nullptr ? p : static_cast<Index>(order[p]); }
  KOKKOS_FUNCTION Index position_of(Index row) const {
    return position == nullptr ? row : static_cast<Index>(position[row]);
  }
};

/// Between the caller's rows and the positions, or between precisions.
template <class Ordinal, class Element, class Inner>
struct MoveRow {
  Numbering<Ordinal> numbering;
  Columns<Element> by_row;  // const if it is the source
  PermutedVector<Inner> by_position;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if constexpr (std::is_const_v<Element>) {
      by_position(numbering.position_of(row)) = Inner(by_row(row));
    } else {
      by_row(row) = Element(by_position(numbering.position_of(row)));
    }
  }
};

template <class Space, class Ordinal, class Element, class Inner>
void move_rows(const Space& space, const Numbering<Ordinal>& numbering, const Columns<Element>& by_row,
               const PermutedVector<Inner>& by_position) {
  static const std::string label = "seidel::Multigrid::permute";
  for_each(space, label, by_row.rows, MoveRow<Ordinal, Element, Inner>{numbering, by_row, by_position});
}

}  // namespace seidel::detail
