// The arithmetic of DILU and ILU(0). Both give M = (E + L) E^-1 (E + U), with the pivots E. For DILU, L and U
// are the matrix's own.
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/in_order.hpp>
#include <seidel/smoother/detail/pivots.hpp>

namespace seidel::detail {

/// A thread takes a run.
template <class Rows, class Scalar>
struct EliminateDiagonal {
  Pivots<Rows, Scalar> pivots;
  Runs runs;

  KOKKOS_FUNCTION void operator()(Index run) const {
    const Rows& rows = pivots.rows;
    for (Index p = runs.begin(run), end = runs.begin(run + 1); p < end; ++p) {
      Scalar pivot = pivots.diagonal(p);
      const auto mine = rows.below(p);
      for (Index k = 0; k < mine.count; ++k) {
        const auto earlier = static_cast<Index>(mine.slots[k]);
        pivot -= mine.values[k] * pivots.inverses(earlier) * rows.above(earlier).at(p);
      }
      pivots.accept(p, pivot);
    }
  }
};

/// A team takes a run, and holds a short row in scratch. It subtracts one earlier row after another, so that
/// each entry has a fixed order of operations. A pivot needs no entry of its own in the pattern.
template <class Space, class Rows, class Scalar>
struct EliminateRows {
  using Team = launch::Team<Space>;
  using Part = typename Rows::Part;
  using Ordinal = typename Rows::ordinal_type;

  struct Earlier {
    Part above;
    Scalar inverse;
  };

  static constexpr int capacity = Backend<Space>::coalesces ? 128 : 0;
  static constexpr std::size_t scratch_size = capacity == 0 ? 0
                                                            : scratch_bytes<Earlier>(capacity / 2) +
                                                                  scratch_bytes<Scalar>(capacity + 1) +
                                                                  scratch_bytes<Ordinal>(capacity);

  Pivots<Rows, Scalar> pivots;
  Runs runs;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    for (Index p = runs.begin(team.league_rank()); p < runs.begin(team.league_rank() + 1); ++p)
      in_place(team, p);
  }

  KOKKOS_FUNCTION void operator()(const Team& team, launch::Scratch scratch) const {
    auto* const earlier = take_scratch<Earlier>(team, scratch, capacity / 2);
    auto* const values = take_scratch<Scalar>(team, scratch, capacity + 1);
    auto* const slots = take_scratch<Ordinal>(team, scratch, capacity);
    for (Index p = runs.begin(team.league_rank()); p < runs.begin(team.league_rank() + 1); ++p) {
      const Part mine = pivots.rows.whole(p);
      const Index below = pivots.rows.below(p).count;
      if (mine.count > capacity || below > capacity / 2) {
        in_place(team, p);
        continue;
      }
      for (Index k = team.team_rank(); k < mine.count; k += team.team_size()) {
        const Ordinal slot = slots[k] = mine.slots[k];
        values[k] = mine.values[k];
        if (k < below) earlier[k] = earlier_row(slot);
      }
      eliminate(team, p, {slots, values, mine.count}, below, values[capacity],
                [&](Index k) { return earlier[k]; });
      for (Index k = team.team_rank(); k < mine.count; k += team.team_size()) mine.values[k] = values[k];
      sync(team);
    }
  }

  KOKKOS_FUNCTION static void sync(const Team& team) {
    if (team.team_size() > 1) team.team_barrier();
  }

  KOKKOS_FUNCTION Earlier earlier_row(Ordinal slot) const {
    return {pivots.rows.above(static_cast<Index>(slot)), pivots.inverses(static_cast<Index>(slot))};
  }

  KOKKOS_FUNCTION void in_place(const Team& team, Index p) const {
    const Part mine = pivots.rows.whole(p);
    eliminate(team, p, mine, pivots.rows.below(p).count, pivots.inverses(p),
              [&](Index k) { return earlier_row(mine.slots[k]); });
    sync(team);
  }

  template <class EarlierAt>
  KOKKOS_FORCEINLINE_FUNCTION void eliminate(const Team& team, Index p, const Part& mine, Index below,
                                             Scalar& pivot, const EarlierAt& earlier_at) const {
    if (team.team_rank() == 0) pivot = pivots.diagonal(p);
    sync(team);
    for (Index k = 0; k < below; ++k) {
      const Earlier earlier = earlier_at(k);
      const Scalar factor = mine.values[k] * earlier.inverse;
      if (factor != Scalar(0)) subtract(team, p, mine.from(k + 1), pivot, earlier.above, factor);
      sync(team);
    }
    if (team.team_rank() == 0) pivots.accept(p, pivot);
  }

  /// Goes along one of the two rows, and searches the other.
  KOKKOS_FORCEINLINE_FUNCTION static void subtract(const Team& team, Index p, const Part& mine, Scalar& pivot,
                                                   const Part& its, const Scalar& factor) {
    if (its.count > 4 * mine.count) {
      if (team.team_rank() == 0) pivot -= factor * its.at(p);
      for (Index k = team.team_rank(); k < mine.count; k += team.team_size()) {
        if (!mine.repeats(k)) mine.values[k] -= factor * its.at(static_cast<Index>(mine.slots[k]));
      }
      return;
    }
    for (Index k = team.team_rank(), match = 0; k < its.count; k += team.team_size()) {
      const auto slot = static_cast<Index>(its.slots[k]);
      const Scalar change = factor * its.values[k];
      if (change == Scalar(0)) continue;
      if (slot == p) pivot -= change;
      match = team.team_size() > 1 ? mine.first_from(slot) : mine.first_from(slot, match);
      if (mine.has(match, slot)) mine.values[match] -= change;
    }
  }
};

}  // namespace seidel::detail
