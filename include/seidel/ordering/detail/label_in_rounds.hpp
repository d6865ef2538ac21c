// Colors or levels with no waiting between teams. A launch labels the front: the rows whose earlier neighbors
// all have their labels. It tells the later neighbors, and the last to tell one adds it to the next front.
// The atomics are on integers, and no label depends on their order.
#pragma once

#include <seidel/launch/launch.hpp>
#include <seidel/ordering/detail/labels.hpp>

namespace seidel::detail {

/// Some rows, in one list for each team, since the threads would queue at a single counter.
template <class Ordinal>
struct Front {
  static constexpr int lists = 509;  // a prime, so that the lines of no grid fall into a few

  Ordinal* rows;
  Ordinal* sizes;
  Index capacity;

  KOKKOS_FUNCTION void add(Ordinal row) const {
    const auto list = static_cast<int>(row % lists);
    rows[list * capacity + Kokkos::atomic_fetch_add(sizes + list, Ordinal{1})] = row;
  }
  KOKKOS_FUNCTION std::uint64_t operator()(Index list) const { return sizes[list]; }
};

/// What a row has heard from its earlier neighbors.
template <class Csr>
struct Heard {
  using Offset = typename Csr::offset_type;

  Csr later;        // only its entries right of the diagonal count
  Offset* missing;  // the entries for this row that have yet to tell it
  unsigned* taken;  // a bit for each color
  int words;        // of those for each row, or 0 for levels
  Label* labels;

  /// For one of a row's lanes.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_later(Index row, int lane, int lanes, const Visit& visit) const {
    const auto end = static_cast<Index>(later.row_map(row + 1));
    for (Index k = static_cast<Index>(later.row_map(row)) + lane; k < end; k += lanes) {
      const auto column = static_cast<Index>(later.entries(k));
      if (column > row && column < later.num_rows) visit(column);
    }
  }

  KOKKOS_FUNCTION int first_free(Index row) const {
    for (int w = 0; w < words; ++w) {
      unsigned bits = taken[row * words + w];
      if (bits == ~0U) continue;
      int color = 32 * w;
      for (; (bits & 1) != 0; bits >>= 1) ++color;
      return color;
    }
    return failed_label;
  }
};

template <class Csr>
struct CountEarlier {
  Heard<Csr> heard;

  /// A dense row waits for itself, and so joins no front.
  KOKKOS_FUNCTION void operator()(Index row) const {
    const auto count = [&](Index column) {
      Kokkos::atomic_add(heard.missing + column, typename Csr::offset_type{1});
    };
    heard.labels[row] == dense_label ? count(row) : heard.for_each_later(row, 0, 1, count);
  }
};

template <class Csr, class Ordinal = typename Csr::ordinal_type>
struct FindFirstFront {
  Heard<Csr> heard;
  Front<Ordinal> front;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (heard.missing[row] == 0) front.add(static_cast<Ordinal>(row));
  }
};

template <class Space, class Csr, class Ordinal = typename Csr::ordinal_type>
struct LabelFront {
  Heard<Csr> heard;
  Front<Ordinal> front, next;
  int level, lane_bits;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const int list = team.league_rank(), lanes = 1 << lane_bits;
    const auto size = static_cast<Index>(front.sizes[list]);
    if (size == 0) return;
    for (Index i = team.team_rank(); i < size << lane_bits; i += team.team_size())
      label(static_cast<Index>(front.rows[list * front.capacity + (i >> lane_bits)]), i & (lanes - 1), lanes);
    team.team_barrier();
    if (team.team_rank() == 0) front.sizes[list] = 0;
  }

  KOKKOS_FUNCTION void label(Index row, int lane, int lanes) const {
    using Offset = typename Csr::offset_type;
    const int own = heard.words == 0 ? level : heard.first_free(row);
    if (lane == 0) heard.labels[row] = static_cast<Label>(own);
    if (own == failed_label) return;
    heard.for_each_later(row, lane, lanes, [&](Index column) {
      if (heard.words > 0) Kokkos::atomic_or(heard.taken + column * heard.words + own / 32, 1U << own % 32);
      if (Kokkos::atomic_fetch_sub(heard.missing + column, Offset{1}) == 1)
        next.add(static_cast<Ordinal>(column));
    });
  }
};

/// It takes as many rounds as the natural order has levels, and leaves the rows beyond `most_rounds` unknown.
template <class Space, class Csr>
void label_in_rounds(const Space& space, const Csr& later, LabelRule rule, Index most_rounds,
                     Label* labels) {  // NOLINT(readability-non-const-parameter): kernels write it
  using Ordinal = typename Csr::ordinal_type;
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string name = "seidel::labels::rounds";
  constexpr Index lists = Front<Ordinal>::lists, rounds_between_looks = 32;
  const Index rows = later.num_rows, capacity = divide_up(rows, lists);
  const Index mean_row = divide_up(length(later.entries), rows);
  // Room for about twice as many colors as a mean row has entries.
  const Index words = rule == LabelRule::level ? 0 : 1 + smaller<Index>(mean_row / 16, 1024);
  const auto missing = allocate<Offset, Memory>(space, name, rows);
  const auto taken = allocate<unsigned, Memory>(space, name, rows * words);
  const auto fronts = allocate<Ordinal, Memory>(space, name, 2 * lists * (1 + capacity));
  fill_with(space, name, missing.data(), rows, Offset{0});
  fill_with(space, name, taken.data(), rows * words, 0U);
  fill_with(space, name, fronts.data(), 2 * lists, Ordinal{0});
  const auto front = [&](Index k) {
    return Front<Ordinal>{fronts.data() + lists * (2 + k * capacity), fronts.data() + lists * k, capacity};
  };

  LabelFront<Space, Csr> kernel{{later, missing.data(), taken.data(), static_cast<int>(words), labels},
                                front(0),
                                front(1),
                                0,
                                Backend<Space>::coalesces ? smaller(ceil_log2(mean_row), 5) : 0};
  for_each(space, name, rows, CountEarlier<Csr>{kernel.heard});
  for_each(space, name, rows, FindFirstFront<Csr>{kernel.heard, kernel.front});
  launch::Request request;
  request.league_size = lists;
  request.tuned_team_size = Backend<Space>::cooperating_team_size;
  for (; kernel.level < smaller<Index>(most_rounds, failed_label); ++kernel.level) {
    if (kernel.level % rounds_between_looks == 0 && sum_integers(space, name, lists, kernel.front) == 0)
      break;
    launch::parallel_for(space, name, request, kernel);
    std::swap(kernel.front, kernel.next);
  }
  fence(space, name.c_str());
}

}  // namespace seidel::detail
