// Reduces each segment of a CRS-style range, balanced whatever the segments' lengths.
//
// Segments and their terms are laid on one line of units, each segment's own unit before those of
// its terms, and every team gets an equal partition of the line. A short segment belongs to the team
// that holds its own unit, and is added in order unless its terms may be regrouped. A long one is folded by
// each team that it crosses, and the last of them to finish joins the parts, in order.
#pragma once

#include <algorithm>
#include <seidel/reduce/detail/reducers.hpp>
#include <seidel/reduce/detail/segments_in_lanes.hpp>
#include <seidel/reduce/detail/team_job.hpp>
#include <seidel/reduce/detail/workspace.hpp>
#include <string>

namespace seidel::detail {

struct Partitions {
  Index units;
  Index size;
  Index count;

  /// Teams that add in lanes are fastest in a single wave, or in many.
  Partitions(Index segments, Index terms, bool in_lanes = false)
      : units(segments + terms),
        size(in_lanes && units <= Index{1} << 25
                 ? larger<Index>(divide_up(units, 512), 2048)
                 : std::clamp<Index>(ceil_power_of_two(units / 1024), 2048, 16384)),
        count(segments > 0 ? divide_up(units, size) : 0) {}
};

/// A sink takes each segment's value. This one hands it to `store(s, value)`, and keeps no state.
template <class Store>
struct StoreEach {
  struct State {};
  Store store;

  KOKKOS_FUNCTION State open() const { return {}; }

  template <class Value>
  KOKKOS_FUNCTION void put(State& /*state*/, Index s, const Value& value) const {
    store(s, value);
  }

  /// For a segment that runs on past the end of partition `owner`. Any team may be the one to call this.
  template <class Value>
  KOKKOS_FUNCTION void put_crossing(Index /*owner*/, Index s, const Value& value) const {
    store(s, value);
  }

  template <class Threads>
  KOKKOS_FUNCTION void close(const Threads& /*threads*/, State /*state*/, Index /*partition*/,
                             bool /*has_crossing*/) const {}
};

/// Whether reading a term again costs less than a branch that would spare it.
template <class Term>
inline constexpr bool is_cheap = true;

template <class Space, class Offsets, class Reducer, class Term, class Sink>
struct ReducePartitions {
  using Value = typename Reducer::value_type;
  using State = typename Sink::State;
  using Loaded = decltype(std::declval<Term>()(0));

  static constexpr Index longest_short = 512;
  static constexpr Index buffer_size =
      adds_in_lanes<Space, Reducer, Term>
          ? 1
          : larger<Index>(1, Backend<Space>::segment_buffer_bytes / sizeof(Loaded));
  static constexpr std::size_t scratch_size =
      larger(buffer_size * sizeof(Loaded), larger(fold_bytes<Space, Value>, fold_bytes<Space, State>));

  Offsets offsets;
  Index partition_size;
  float segments_per_unit;
  Reducer reducer;
  Term term;
  Sink sink;
  Value* parts;   // two for each partition: of a segment that comes in, and of one that goes on
  int* arrivals;  // for each partition, of the teams that the segment which goes on crosses

  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index partition) const {
    const Index near_first = guess_segment(partition), near_last = guess_segment(partition + 1);
    const Index last = first_segment(partition + 1, near_last);
    Index s = first_segment(partition, near_first);
    const bool has_crossing = s < last && is_long(last - 1) && last_partition(last - 1) > partition;
    State state = sink.open();
    if (s > 0 && is_long(s - 1) && last_partition(s - 1) >= partition)
      reduce_long(threads, state, partition, s - 1);
    while (s < last) {
      s = reduce_short(threads, state, s, last);
      if (s < last && is_long(s)) reduce_long(threads, state, partition, s++);
    }
    sink.close(threads, state, partition, has_crossing);
  }

  KOKKOS_FUNCTION Index start(Index s) const { return static_cast<Index>(offsets(s)); }
  KOKKOS_FUNCTION bool is_long(Index s) const { return start(s + 1) - start(s) > longest_short; }
  KOKKOS_FUNCTION Index own_unit(Index s) const { return start(s) - start(0) + s; }
  KOKKOS_FUNCTION Index last_partition(Index s) const { return (own_unit(s + 1) - 1) / partition_size; }

  /// Each round of a bisection would wait for memory. Newton's method with the mean slope mostly lands close.
  KOKKOS_FUNCTION Index guess_segment(Index partition) const {
    Index s = 0;
    for (int round = 0; round < 3; ++round) {
      const auto ahead = static_cast<float>(partition * partition_size - own_unit(s));
      s = smaller(larger<Index>(s + static_cast<Index>(ahead * segments_per_unit), 0), length(offsets) - 1);
    }
    return s;
  }

  KOKKOS_FUNCTION Index first_segment(Index partition, Index guess) const {
    return first_where_near(guess, 0, length(offsets) - 1,
                            [&](Index s) { return own_unit(s) >= partition * partition_size; });
  }

  /// Folds the terms of segment s that lie in this partition.
  template <class Threads>
  KOKKOS_FUNCTION void reduce_long(const Threads& threads, State& state, Index partition, Index s) const {
    const Index partition_begin = partition * partition_size + start(0) - s - 1;
    Value value = threads.fold(reducer, term, larger(start(s), partition_begin),
                               smaller(start(s + 1), partition_begin + partition_size));
    const Index owner = own_unit(s) / partition_size;
    const Index crossed = last_partition(s) - owner + 1;
    if (crossed == 1) {
      if (threads.leads()) sink.put(state, s, value);
      return;
    }
    if (threads.leads()) parts[2 * partition + (partition == owner ? 1 : 0)] = value;
    if (!threads.agree(threads.leads() && is_last_to_arrive(arrivals + owner, crossed))) return;
    const auto part = [&](Index k) { return parts[2 * (owner + k) + (k == 0 ? 1 : 0)]; };
    value = threads.fold(Joiner<Reducer>{reducer}, part, 0, crossed);
    if (threads.leads()) sink.put_crossing(owner, s, value);
  }

  /// Reduces some of the short segments from s on, and returns the next segment.
  KOKKOS_FUNCTION Index reduce_short(const OneThread<Space>& /*threads*/, State& state, Index s,
                                     Index last) const {
    // A CPU would load the members of the originals again after each store.
    const Term own_term = term;
    const Sink own_sink = sink;
    for (Index k = start(s); s < last; ++s) {
      const Index end = start(s + 1);
      if (end - k > longest_short) break;
      Value value = reducer.identity();
      for (; k < end; ++k) reducer.add(value, own_term(k));
      own_sink.put(state, s, value);
    }
    return s;
  }

  KOKKOS_FUNCTION Index reduce_short(const WholeTeam<Space>& threads, State& state, Index begin,
                                     Index last) const {
    if constexpr (adds_in_lanes<Space, Reducer, Term>) {
      const Index end = first_long(threads.team, begin, last);
      SegmentsInLanes<Space, Offsets, Term>{offsets, term}.sum(
          threads.team, begin, end, [&](Index s, const Value& sum) { sink.put(state, s, sum); });
      return end;
    } else {
      return reduce_in_scratch(threads, state, begin, last);
    }
  }

  /// The team reads the terms side by side into scratch; then each thread adds up one segment.
  KOKKOS_FUNCTION Index reduce_in_scratch(const WholeTeam<Space>& threads, State& state, Index begin,
                                          Index last) const {
    const auto& team = threads.team;
    auto* const buffer = static_cast<Loaded*>(threads.scratch);
    const Index end = first_long(team, begin, smaller(last, begin + team.team_size()));
    const auto s = smaller<Index>(begin + team.team_rank(), end);
    const Index mine_begin = start(s);
    const Index mine_end = start(smaller(s + 1, end));
    const Index terms_end = start(end);
    Value value = reducer.identity();
    for (Index base = start(begin); base < terms_end; base += buffer_size) {
      const auto count = static_cast<int>(smaller(Index{buffer_size}, terms_end - base));
      buffer_terms(team, buffer, base, count);
      team.team_barrier();
      const auto from = static_cast<int>(larger<Index>(mine_begin - base, 0));
      const auto to = static_cast<int>(smaller<Index>(mine_end - base, count));
      for (int i = from; i < to; ++i) reducer.add(value, buffer[i]);
      team.team_barrier();
    }
    if (s < end) sink.put(state, s, value);
    return end;
  }

  /// The first long segment in [begin, end), or end.
  KOKKOS_FUNCTION Index first_long(const launch::Team<Space>& team, Index begin, Index end) const {
    const auto count = static_cast<int>(end - begin);
    int first = count;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count),
        [&](int i, int& least) { least = smaller(least, is_long(begin + i) ? i : count); },
        Kokkos::Min<int>(first));
    if (!team_reduction_ends_in_barrier) team.team_barrier();
    return begin + smaller(first, count);
  }

  /// Loads several terms before storing any, to keep them in flight together.
  KOKKOS_FUNCTION void buffer_terms(const launch::Team<Space>& team, Loaded* buffer, Index base,
                                    int count) const {
    constexpr int unroll = sizeof(Loaded) <= 8 ? 8 : 4;
    const int stride = team.team_size();
    for (int i = team.team_rank(); i < count; i += unroll * stride) {
      Loaded terms[unroll] = {};
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        const bool is_wanted = i + j * stride < count;
        if (is_wanted || is_cheap<Term>) terms[j] = term(base + (is_wanted ? i + j * stride : i));
      }
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (i + j * stride < count) buffer[i + j * stride] = terms[j];
      }
    }
  }
};

/// `offsets` must not decrease, nor span more terms than `partitions` was made for. Does not wait.
template <class Space, class Offsets, class Reducer, class Term, class Sink>
void reduce_partitions(const Space& space, const std::string& label, const Offsets& offsets,
                       const Partitions& partitions, const Reducer& reducer, const Term& term,
                       const Sink& sink) {
  using Memory = typename Space::memory_space;
  if (partitions.count == 0) return;
  const Workspace<typename Reducer::value_type, Memory> parts(space, 2 * partitions.count);
  const Workspace<int, Memory> arrivals(space, partitions.count, Contents::zeros);
  const float segments_per_unit =
      static_cast<float>(length(offsets) - 1) / static_cast<float>(partitions.units);
  launch_job(
      space, label, partitions.count, partitions.units,
      ReducePartitions<Space, Offsets, Reducer, Term, Sink>{
          offsets, partitions.size, segments_per_unit, reducer, term, sink, parts.data(), arrivals.data()});
}

/// Calls store(s, value) for each segment.
template <class Space, class Offsets, class Reducer, class Term, class Store>
void store_segments(const Space& space, const std::string& label, const Offsets& offsets, Index terms,
                    const Reducer& reducer, const Term& term, const Store& store) {
  reduce_partitions(space, label, offsets,
                    Partitions(length(offsets) - 1, terms, adds_in_lanes<Space, Reducer, Term>), reducer,
                    term, StoreEach<Store>{store});
}

}  // namespace seidel::detail
