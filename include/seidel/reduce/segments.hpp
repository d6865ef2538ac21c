// Reduces each segment of a CRS-style range, balanced whatever the segments' lengths.
//
// Segments and their terms are laid on one line of units, each segment's own unit before those of
// its terms, and every team gets an equal share of the line. A short segment belongs to the team
// that holds its own unit, and is added in order. A long one is folded by each team that it
// crosses, and a second kernel joins those parts.
#pragma once

#include <seidel/reduce/fold.hpp>
#include <seidel/reduce/workspace.hpp>
#include <string>

namespace seidel::detail {

/// What a team leaves of the long segments that cross the two ends of its share.
template <class Value>
struct Crossings {
  Value* incoming;
  Value* outgoing;
  Index* outgoing_segment;  // -1 for none
};

template <class Space, class Offsets, class Reducer, class Term, class Store>
struct ReduceShares {
  using Tree = FoldFor<Space>;
  using Team = launch::Team<Space>;
  using Value = typename Reducer::value_type;
  using Staged = decltype(std::declval<Term>()(0));

  static constexpr Index longest_short = 512;
  static constexpr Index stage_size = larger<Index>(1, (is_host_space<Space> ? 512 : 16384) / sizeof(Staged));
  static constexpr std::size_t scratch_size =
      scratch_bytes<Value>(Tree::lanes) + scratch_bytes<Staged>(stage_size);

  Offsets offsets;
  Index segments;
  Index share;
  Reducer reducer;
  Term term;
  Store store;
  Crossings<Value> crossings;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (team.team_rank() == 0) reduce_alone(team.league_rank());
  }

  KOKKOS_FUNCTION void operator()(const Team& team, launch::Scratch scratch) const {
    if (team.team_size() == 1) return reduce_alone(team.league_rank());
    auto* lanes = take_scratch<Value>(team, scratch, Tree::lanes);
    auto* stage = take_scratch<Staged>(team, scratch, stage_size);
    const Index rank = team.league_rank();
    const bool writes = team.team_rank() == 0;
    const auto fold = [&](Index begin, Index end) {
      return Tree::together(team, lanes, reducer, term, begin, end);
    };

    const Index last = first_segment(rank + 1);
    Index s = first_segment(rank);
    open_share(rank, s, writes, fold);
    while (s < last) {
      const Index batch_end = smaller(last, s + team.team_size());
      const Index next_long = first_long(team, s, batch_end);
      reduce_staged(team, stage, s, next_long);
      s = next_long;
      if (s < batch_end) reduce_long(rank, s++, writes, fold);
    }
  }

  KOKKOS_FUNCTION Index start(Index s) const { return static_cast<Index>(offsets(s)); }
  KOKKOS_FUNCTION bool is_long(Index s) const { return start(s + 1) - start(s) > longest_short; }

  /// The share that holds the last term of segment s.
  KOKKOS_FUNCTION Index last_share(Index s) const { return (start(s + 1) + s) / share; }

  /// The first term of segment s, were it endless, that lies in or after a share.
  KOKKOS_FUNCTION Index first_term(Index s, Index rank) const { return rank * share - s - 1; }

  KOKKOS_FUNCTION Index first_segment(Index rank) const {
    return first_where(0, segments, [&](Index s) { return start(s) + s >= rank * share; });
  }

  KOKKOS_FUNCTION void reduce_alone(Index rank) const {
    const auto fold = [&](Index begin, Index end) { return Tree::alone(reducer, term, begin, end); };
    const Index first = first_segment(rank);
    const Index last = first_segment(rank + 1);
    open_share(rank, first, true, fold);
    for (Index s = first; s < last; ++s) {
      if (is_long(s)) {
        reduce_long(rank, s, true, fold);
      } else {
        Value value = reducer.identity();
        for (Index k = start(s), end = start(s + 1); k < end; ++k) reducer.add(value, term(k));
        store(s, value);
      }
    }
  }

  template <class FoldTerms>
  KOKKOS_FUNCTION void open_share(Index rank, Index first, bool writes, const FoldTerms& fold) const {
    if (writes) crossings.outgoing_segment[rank] = -1;
    const Index s = first - 1;
    if (s < 0 || !is_long(s) || last_share(s) < rank) return;
    const Value value = fold(first_term(s, rank), smaller(start(s + 1), first_term(s, rank + 1)));
    if (writes) crossings.incoming[rank] = value;
  }

  template <class FoldTerms>
  KOKKOS_FUNCTION void reduce_long(Index rank, Index s, bool writes, const FoldTerms& fold) const {
    const Value value = fold(start(s), smaller(start(s + 1), first_term(s, rank + 1)));
    if (!writes) return;
    if (last_share(s) == rank) {
      store(s, value);
    } else {
      crossings.outgoing[rank] = value;
      crossings.outgoing_segment[rank] = s;
    }
  }

  /// The first long segment in [begin, end), or end.
  KOKKOS_FUNCTION Index first_long(const Team& team, Index begin, Index end) const {
    const auto count = static_cast<int>(end - begin);
    int first = count;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count),
        [&](int i, int& least) {
          if (i < least && is_long(begin + i)) least = i;
        },
        Kokkos::Min<int>(first));
    return begin + smaller(first, count);
  }

  /// The team reads the terms side by side into scratch; then each thread adds up one segment.
  KOKKOS_FUNCTION void reduce_staged(const Team& team, Staged* stage, Index begin, Index end) const {
    const auto s = smaller<Index>(begin + team.team_rank(), end);
    const Index mine_begin = start(s);
    const Index mine_end = start(smaller(s + 1, end));
    const Index terms_end = start(end);
    Value value = reducer.identity();
    for (Index base = start(begin); base < terms_end; base += stage_size) {
      const auto count = static_cast<int>(smaller(Index{stage_size}, terms_end - base));
      stage_terms(team, stage, base, count);
      team.team_barrier();
      const auto from = static_cast<int>(larger<Index>(mine_begin - base, 0));
      const auto to = static_cast<int>(smaller<Index>(mine_end - base, count));
      for (int i = from; i < to; ++i) reducer.add(value, stage[i]);
      team.team_barrier();
    }
    if (s < end) store(s, value);
  }

  /// Loads four terms before storing any, to keep them in flight together.
  KOKKOS_FUNCTION void stage_terms(const Team& team, Staged* stage, Index base, int count) const {
    const int step = team.team_size();
    int i = team.team_rank();
    for (; i + 3 * step < count; i += 4 * step) {
      const Index k = base + i;
      const Staged terms[] = {term(k), term(k + step), term(k + Index{2} * step), term(k + Index{3} * step)};
      for (int j = 0; j < 4; ++j) stage[i + j * step] = terms[j];
    }
    for (; i < count; i += step) stage[i] = term(base + i);
  }
};

/// Finishes each long segment that crosses shares.
template <class Offsets, class Reducer, class Store>
struct JoinShares {
  using Value = typename Reducer::value_type;

  Joiner<Reducer> reducer;
  Load<Value> term;
  Offsets offsets;
  Index share;
  Store store_segment;
  Crossings<Value> crossings;

  KOKKOS_FUNCTION Kokkos::pair<Index, Index> range(Index rank) const {
    const Index s = crossings.outgoing_segment[rank];
    if (s < 0) return {0, -1};
    return {rank + 1, (static_cast<Index>(offsets(s + 1)) + s) / share + 1};
  }

  KOKKOS_FUNCTION void store(Index rank, const Value& later_parts) const {
    Value value = crossings.outgoing[rank];
    reducer.join(value, later_parts);
    store_segment(crossings.outgoing_segment[rank], value);
  }
};

/// Calls store(s, value) for each segment. `offsets` runs from 0 to `terms`. Does not wait.
template <class Space, class Offsets, class Reducer, class Term, class Store>
void reduce_segments(const Space& space, const std::string& label, const Offsets& offsets, Index terms,
                     const Reducer& reducer, const Term& term, const Store& store) {
  using Value = typename Reducer::value_type;
  using Shares = ReduceShares<Space, Offsets, Reducer, Term, Store>;
  const Index segments = length(offsets) - 1;
  if (segments <= 0) return;
  const Index units = segments + terms;
  const Index share = std::clamp<Index>(ceil_power_of_two(units / 1024), 2048, 16384);
  const Index shares = divide_up(units, share);

  const Workspace<typename Space::memory_space> values(space, 2 * shares * sizeof(Value));
  const Workspace<typename Space::memory_space> indices(space, shares * sizeof(Index));
  const Crossings<Value> crossings{values.template as<Value>(), values.template as<Value>() + shares,
                                   indices.template as<Index>()};
  launch::Request request;
  request.league_size = shares;
  request.work = units;
  request.tuned_team_size = reducing_team_size<Space>;
  request.scratch_per_team = Shares::scratch_size;
  launch::parallel_for(space, label, request,
                       Shares{offsets, segments, share, reducer, term, store, crossings});
  if (shares > 1) {
    fold_ranges(space, "seidel::join_shares", shares - 1, 0,
                JoinShares<Offsets, Reducer, Store>{
                    {reducer}, {crossings.incoming}, offsets, share, store, crossings});
  }
}

}  // namespace seidel::detail
