// First-fit colors on a device whose threads may wait: each row waits for the earlier rows that it lists.
//
// It gives the same colors as first_fit_colors, or none. It gives up on more than 64 colors, on chains so
// long that the host would be done sooner, and where an entry that only the earlier of two rows stores
// matters.
#pragma once

#include <cstdint>
#include <optional>
#include <seidel/launch/launch.hpp>
#include <seidel/launch/progress.hpp>
#include <seidel/support/arrays.hpp>
#include <seidel/support/loops.hpp>
#include <vector>

namespace seidel::detail {

using SmallColor = std::uint8_t;
inline constexpr int max_small_colors = 64;

template <class Space, class Csr>
struct WaitForColors {
  static constexpr SmallColor unknown = 255;
  static constexpr int depth = 8;

  Csr A;
  Array<SmallColor, typename Csr::memory_space> colors;
  Index* drawn;
  Index patience;  // the polls in vain after which a warp stops waiting

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    Index polls_left = patience;
    while (true) {
      const Index first = draw(team, drawn);
      if (first >= A.num_rows) return;
      if (first + team.team_rank() < A.num_rows) color(first + team.team_rank(), polls_left);
    }
  }

  /// Posts max_small_colors for a row that it could not color.
  KOKKOS_FUNCTION void color(Index row, Index& polls_left) const {
    volatile SmallColor* const posted = colors.data();
    const auto begin = static_cast<Index>(A.row_map(row));
    auto end = static_cast<Index>(A.row_map(row + 1));
    while (end > begin && static_cast<Index>(A.entries(end - 1)) >= row) --end;
    // The last batch, which in a sorted row holds the nearest columns, is a full one.
    Index k = end - divide_up(end - begin, depth) * depth;
    typename Csr::ordinal_type column[depth] = {};
    unsigned awaited = 0;
    std::uint64_t taken = 0;
    const Lockstep warp;
    bool has_advanced = true;
    for (bool is_busy = true; warp.any(is_busy);) {
      // Most warps are far from their turn. They must leave the cache and the cores to the few at the front.
      if (!warp.any(is_busy && has_advanced)) pause_briefly();
      if (warp.any(is_busy && awaited != 0)) --polls_left;
      if (!is_busy) continue;
      if (awaited == 0 && k < end) {
        SEIDEL_UNROLL(depth)
        for (int j = 0; j < depth; ++j) {
          if (k + j >= begin) column[j] = A.entries(k + j);
          if (k + j >= begin && static_cast<Index>(column[j]) < row) awaited |= 1U << j;
        }
        k += depth;
      }
      const unsigned before = awaited;
      const unsigned polled = has_advanced ? awaited : awaited & (0U - awaited);
      int seen[depth];
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j)
        seen[j] = (polled >> j & 1) != 0 ? posted[column[j]] : SmallColor{unknown};
      SEIDEL_UNROLL(depth)
      for (int j = 0; j < depth; ++j) {
        if (seen[j] == unknown) continue;
        awaited &= ~(1U << j);
        taken |= std::uint64_t{1} << seen[j] % max_small_colors;
      }
      has_advanced = awaited != before || awaited == 0;
      if (awaited != 0 ? polls_left > 0 : k < end) continue;
      int own = awaited != 0 ? max_small_colors : 0;
      while (own < max_small_colors && (taken >> own & 1) != 0) ++own;
      posted[row] = static_cast<SmallColor>(own);
      is_busy = false;
    }
  }
};

/// If no row has a fault, each has the least color that its earlier neighbors in A + A^T leave.
template <class Csr>
struct HasColorFault {
  Csr A;
  Array<SmallColor, typename Csr::memory_space> colors;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    const SmallColor own = colors(row);
    int faults = own == max_small_colors ? 1 : 0;
    const auto end = static_cast<Index>(A.row_map(row + 1));
    SEIDEL_UNROLL(8)
    for (auto k = static_cast<Index>(A.row_map(row)); k < end; ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      if (column > row && column < A.num_rows && colors(column) == own) ++faults;
    }
    return faults > 0;
  }
};

template <class Space, class Csr, class Memory = typename Csr::memory_space>
std::optional<Array<SmallColor, Memory>> try_first_fit_on_device(const Space& space, const Csr& A) {
  using Kernel = WaitForColors<Space, Csr>;
  const auto colors = allocate<SmallColor, Memory>(space, "seidel::first_fit::colors", A.num_rows);
  const auto drawn = allocate<Index, Memory>(space, "seidel::first_fit::drawn", 1);
  for_each(
      space, "seidel::first_fit::clear", A.num_rows, KOKKOS_LAMBDA(Index row) {
        colors(row) = Kernel::unknown;
        if (row == 0) drawn(0) = 0;
      });
  // A poll takes as long as the host needs for some 200 entries. The rest is a few milliseconds.
  const Index patience = 2000 + length(A.entries) / 500;
  // Teams of one warp, so that none holds another back, and few enough to leave the front its bandwidth.
  launch::Request request;
  request.tuned_team_size = is_host_space<Space> ? 1 : 32;
  request.league_size = divide_up(smaller<Index>(A.num_rows, larger<Index>(space.concurrency() / 4, 2)),
                                  request.tuned_team_size);
  launch::parallel_for(space, "seidel::first_fit", request, Kernel{A, colors, drawn.data(), patience});
  if (find_first(space, "seidel::first_fit::check", A.num_rows, HasColorFault<Csr>{A, colors}) < A.num_rows) {
    return std::nullopt;
  }
  return colors;
}

/// The rows by color, and within a color by number. `offsets` gets where each color begins, and the last
/// ends.
template <class Ordinal, class Space, class Memory>
Array<Ordinal, Memory> sort_by_color(const Space& space, const Array<SmallColor, Memory>& colors,
                                     std::vector<Index>& offsets) {
  constexpr Index run = 128;  // rows that one thread counts and places
  const Index rows = length(colors);
  const Index runs = divide_up(rows, run);
  const auto counts = allocate<int, Memory>(space, "seidel::sort_by_color::counts", max_small_colors * runs);
  for_each(
      space, "seidel::sort_by_color::count", runs, KOKKOS_LAMBDA(Index r) {
        for (Index color = 0; color < max_small_colors; ++color) counts(color * runs + r) = 0;
        for (Index row = r * run; row < smaller((r + 1) * run, rows); ++row) ++counts(colors(row) * runs + r);
      });
  const auto next = allocate<Index, Memory>(space, "seidel::sort_by_color::next", length(counts) + 1);
  scan_counts(space, "seidel::sort_by_color::scan", next, counts);

  auto order = allocate<Ordinal, Memory>(space, "seidel::SplitMatrix::order", rows);
  const auto ends = allocate<Index, Memory>(space, "seidel::sort_by_color::ends", max_small_colors);
  for_each(
      space, "seidel::sort_by_color::place", runs, KOKKOS_LAMBDA(Index r) {
        for (Index row = r * run; row < smaller((r + 1) * run, rows); ++row) {
          order(next(colors(row) * runs + r)++) = static_cast<Ordinal>(row);
        }
        for (Index color = 0; color < max_small_colors && r == runs - 1; ++color)
          ends(color) = next(color * runs + r);
      });
  const auto host_ends = to_host(space, ends);
  offsets = {0};
  for (Index color = 0; offsets.back() < rows; ++color) offsets.push_back(host_ends(color));
  return order;
}

}  // namespace seidel::detail
