// The arithmetic of DILU and ILU(0). Both give M = (E + L) E^-1 (E + U), with the pivots E. For DILU, L and U
// are the matrix's own.
#pragma once

#include <seidel/launch/launch.hpp>
#include <seidel/prepared/detail/in_order.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// A copy of the input's values, read through each row's entries in the order of their slots. The first of
/// several duplicates holds their sum, and the others 0.
template <class Scalar, class Ordinal, class Offset>
struct SortedRows {
  const Ordinal* order;
  const Offset* row_map;
  const Ordinal* slots;
  const Offset* sources;
  Scalar* values;

  struct Range {
    Index begin, end;
  };

  KOKKOS_FUNCTION Range row(Index p) const {
    return {static_cast<Index>(row_map[order[p]]), static_cast<Index>(row_map[order[p] + 1])};
  }
  KOKKOS_FUNCTION Index slot(Index k) const { return static_cast<Index>(slots[k]); }
  KOKKOS_FUNCTION Scalar& value(Index k) const { return values[sources[k]]; }

  KOKKOS_FUNCTION Index first_from(const Range& range, Index wanted) const {
    return first_where(range.begin, range.end, [&](Index k) { return slot(k) >= wanted; });
  }

  /// The entry with that slot, or -1.
  KOKKOS_FUNCTION Index find(const Range& range, Index wanted) const {
    const Index k = first_from(range, wanted);
    return k < range.end && slot(k) == wanted ? k : -1;
  }

  KOKKOS_FUNCTION Scalar at(Index p, Index wanted) const {
    const Index k = find(row(p), wanted);
    return k < 0 ? Scalar(0) : value(k);
  }
};

template <class Scalar>
struct Pivots {
  using Real = real_t<Scalar>;

  PermutedVector<Scalar> inverses;  // 0 for a pivot that is too small
  const Real* scales;
  Real tolerance, shift;

  KOKKOS_FUNCTION void accept(Index p, Scalar pivot) const {
    const Real size = magnitude(pivot);
    if (size <= tolerance * scales[p]) {
      pivot = shift == 0 ? Scalar(0)
                         : pivot + (size == 0 ? Scalar(1) : divided(pivot, size)) * (shift * scales[p]);
    }
    const Scalar inverse = pivot == Scalar(0) ? Scalar(0) : reciprocal(pivot);
    inverses(p) = is_finite(inverse) ? inverse : Scalar(0);
  }
};

/// A pivot is tiny if cancellation has left only rounding errors of a_pp, or if dividing by it would leave
/// only those of a later a_jj. Both limits follow any scaling of the rows and columns.
template <class Rows, class Scalar>
struct FindPivotScale {
  using Real = real_t<Scalar>;

  Rows rows;
  PermutedVector<Scalar> diagonal;
  Real* scales;
  Index num_rows;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto mine = rows.row(p);
    Real scale = magnitude(diagonal(p)), largest = 0;
    for (Index k = rows.first_from(mine, p + 1); k < mine.end && rows.slot(k) < num_rows; ++k) {
      const Real other = magnitude(diagonal(rows.slot(k)));
      if (other > 0)
        scale = larger(scale, magnitude(rows.value(k)) * (magnitude(rows.at(rows.slot(k), p)) / other));
    }
    for (Index k = mine.begin; scale == 0 && k < mine.end; ++k)
      largest = larger(largest, magnitude(rows.value(k)));
    scales[p] = scale > 0 ? scale : largest > 0 ? largest : 1;
  }
};

/// A thread takes a run.
template <class Rows, class Scalar>
struct EliminateDiagonal {
  Rows rows;
  PermutedVector<Scalar> diagonal;
  Pivots<Scalar> pivots;
  Runs runs;

  KOKKOS_FUNCTION void operator()(Index run) const {
    for (Index p = runs.begin(run), end = runs.begin(run + 1); p < end; ++p) {
      const auto mine = rows.row(p);
      Scalar pivot = diagonal(p);
      for (Index k = mine.begin; k < mine.end && rows.slot(k) < p; ++k)
        pivot -= rows.value(k) * pivots.inverses(rows.slot(k)) * rows.at(rows.slot(k), p);
      pivots.accept(p, pivot);
    }
  }
};

/// A team takes a run. It subtracts one earlier row after another, so that each entry has a fixed order of
/// operations. A pivot needs no entry of its own in the pattern.
template <class Space, class Rows, class Scalar>
struct EliminateRows {
  using Range = typename Rows::Range;

  Rows rows;
  PermutedVector<Scalar> diagonal;  // on the way to the pivots
  Pivots<Scalar> pivots;
  Runs runs;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    for (Index p = runs.begin(team.league_rank()), end = runs.begin(team.league_rank() + 1); p < end; ++p) {
      const Range mine = rows.row(p);
      for (Index k = mine.begin; k < mine.end && rows.slot(k) < p; ++k) {
        const Scalar factor = rows.value(k) * pivots.inverses(rows.slot(k));
        if (factor != Scalar(0)) subtract(team, p, {k + 1, mine.end}, rows.slot(k), factor);
        sync(team);
      }
      if (team.team_rank() == 0) pivots.accept(p, diagonal(p));
      sync(team);
    }
  }

  KOKKOS_FUNCTION static void sync(const launch::Team<Space>& team) {
    if (team.team_size() > 1) team.team_barrier();
  }

  /// Goes along the shorter of the two rows, and searches the other.
  KOKKOS_FORCEINLINE_FUNCTION void subtract(const launch::Team<Space>& team, Index p, Range rest,
                                            Index earlier, const Scalar& factor) const {
    const Range its = rows.row(earlier);
    const bool goes_along_mine = 4 * (rest.end - rest.begin) < its.end - its.begin;
    const Range along = goes_along_mine ? rest : its;
    if (goes_along_mine && team.team_rank() == 0) diagonal(p) -= factor * rows.at(earlier, p);
    for (Index k = along.begin + team.team_rank(); k < along.end; k += team.team_size()) {
      const Index slot = rows.slot(k);
      if (slot <= earlier || (k > along.begin && rows.slot(k - 1) == slot)) continue;
      if (slot == p) {
        if (!goes_along_mine) diagonal(p) -= factor * rows.value(k);
        continue;
      }
      const Index match = rows.find(goes_along_mine ? its : rest, slot);
      if (match >= 0)
        rows.value(goes_along_mine ? k : match) -= factor * rows.value(goes_along_mine ? match : k);
    }
  }
};

}  // namespace seidel::detail
