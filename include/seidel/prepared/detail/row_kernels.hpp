// Dealing the rows of sliced storage to threads. A `Rows` has `run<count>(first)`, for `count`
// neighbors in one slice.
#pragma once

#include <seidel/launch/detail/backend.hpp>
#include <seidel/launch/launch.hpp>
#include <string>

namespace seidel::detail {

template <class Space>
KOKKOS_FUNCTION Index slice_edge(Index position) {
  return position - position % Backend<Space>::slice_height;
}

/// The team runs those of the `span` rows from `edge`, the edge of a slice, that lie in [begin, end).
template <class Space, class Rows>
KOKKOS_FORCEINLINE_FUNCTION void deal_rows(const launch::Team<Space>& team, const Rows& rows, Index edge,
                                           int span, Index begin, Index end) {
  constexpr int count = Backend<Space>::rows_per_thread;
  if constexpr (count == 1) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, span), [&](int i) {
      if (edge + i >= begin && edge + i < end) rows.template run<1>(edge + i);
    });
  } else {
    // A CPU would load the members of the original again after each store, and would not inline a lambda.
    const Rows own = rows;
    const Index last = smaller(edge + span, end), step = Index{team.team_size()} * count;
    for (Index first = edge + Index{team.team_rank()} * count; first < last; first += step) {
      if (first >= begin && first + count <= end) {
        own.template run<count>(first);
      } else {
        for (Index p = larger(first, begin); p < smaller(first + count, end); ++p) own.template run<1>(p);
      }
    }
  }
}

template <class Space, class Rows>
KOKKOS_FORCEINLINE_FUNCTION void deal_rows(const launch::Team<Space>& team, const Rows& rows, Index begin,
                                           Index end) {
  const Index edge = slice_edge<Space>(begin);
  deal_rows<Space>(team, rows, edge, static_cast<int>(end - edge), begin, end);
}

inline constexpr int rows_per_team = 256;

template <class Space, class Rows>
struct IndependentRows {
  Rows rows;
  Index begin, end;
  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index edge = slice_edge<Space>(begin) + Index{team.league_rank()} * rows_per_team;
    deal_rows<Space>(team, rows, edge, rows_per_team, begin, end);
  }
};

/// A `Rows` `is_lean` if it should give up registers for threads. Left alone, a compiler tips either way.
template <class Space, class Rows>
struct BoundsFor<IndependentRows<Space, Rows>> {
  using type =
      std::conditional_t<Rows::is_lean, typename Backend<Space>::FullOccupancy, Kokkos::LaunchBounds<>>;
};

/// Runs the rows at positions [begin, end), in any order.
template <class Space, class Rows>
void launch_rows(const Space& space, const std::string& label, Index begin, Index end, const Rows& rows) {
  if (begin == end) return;
  launch::Request request;
  request.work = end - slice_edge<Space>(begin);
  request.league_size = divide_up(request.work, rows_per_team);
  request.tuned_team_size = Backend<Space>::team_size;
  launch::parallel_for(space, label, request, IndependentRows<Space, Rows>{rows, begin, end});
}

}  // namespace seidel::detail
