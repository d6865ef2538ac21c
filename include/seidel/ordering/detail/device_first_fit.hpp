// First-fit colors on a device whose threads may wait: each row waits for the earlier rows that it lists.
//
// It gives the rows other than dense rows the same colors as first_fit_colors would, or none. It gives up on
// more than 64 colors, on chains so long that the host would be done sooner, and where an entry that only the
// earlier of two rows stores matters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <seidel/launch/detail/progress.hpp>
#include <seidel/launch/launch.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>
#include <vector>

namespace seidel::detail {

using SmallColor = std::uint8_t;
inline constexpr int max_small_colors = 64;

/// Dense rows would keep one thread, and all that wait for it, busy for too long. They all get this color,
/// although they may read each other.
inline constexpr SmallColor dense_color = max_small_colors - 1;

template <class Csr>
struct IsDense {
  decltype(Csr::row_map) row_map;
  Index longest_other;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    return static_cast<Index>(row_map(row + 1) - row_map(row)) > longest_other;
  }
};

template <class Space, class Csr>
struct WaitForColors {
  static constexpr SmallColor unknown = 255;
  static constexpr int unroll = 8;
  static constexpr int longest_run = 31;  // Run shifts by as many bits

  Csr A;
  IsDense<Csr> is_dense;
  int run;  // consecutive rows for one thread
  Array<SmallColor, typename Csr::memory_space> colors;
  Index* next_row;
  Index patience;  // the polls in vain after which a subgroup stops waiting

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    Index polls_left = patience;
    while (true) {
      const Index first = run * take_next(team, next_row);
      if (first >= A.num_rows) return;
      color(team, first + Index{run} * team.team_rank(), polls_left);
    }
  }

  /// A thread's rows, as bits. It keeps to the first that is left, but must not hold back one that begins a
  /// new line of a grid behind the end of the last, so it takes such `heads` in turn while it waits.
  struct Run {
    unsigned left = 0, heads = 0;

    KOKKOS_FUNCTION int after(int current) const {
      const unsigned ready = left & (heads | ~(left << 1));
      const unsigned later = ready >> (current + 1) << (current + 1);
      int next = 0;
      while (((later != 0 ? later : ready) >> next & 1) == 0) ++next;
      return next;
    }
  };

  /// Whether the two share a column, other than a dense row or a ghost, which rows far apart share too. It
  /// may miss one in unsorted rows, which only costs time.
  KOKKOS_FUNCTION bool meets_row_before(Index row) const {
    auto before = A.row_map(row - 1), own = A.row_map(row);
    const auto before_end = own, own_end = A.row_map(row + 1);
    while (before < before_end && own < own_end) {
      const auto column = static_cast<Index>(A.entries(own));
      if (A.entries(before) == A.entries(own) && column < A.num_rows && !is_dense(column)) return true;
      A.entries(before) < A.entries(own) ? ++before : ++own;
    }
    return false;
  }

  KOKKOS_FUNCTION Run run_from(Index first) const {
    Run rows;
    for (int j = 0; j < run && first + j < A.num_rows; ++j) {
      if (is_dense(first + j)) continue;
      rows.left |= 1U << j;
      if (j == 0 || is_dense(first + j - 1) || !meets_row_before(first + j)) rows.heads |= 1U << j;
    }
    return rows;
  }

  /// The colors of a row's earlier neighbors, collected a batch at a time.
  struct Neighbors {
    Index begin = 0, end = 0, next = 0;  // entries
    typename Csr::ordinal_type column[unroll] = {};
    unsigned awaited = 0;
    std::uint64_t taken = 0;

    KOKKOS_FUNCTION bool are_known() const { return awaited == 0 && next >= end; }

    KOKKOS_FUNCTION void open(const Csr& matrix, Index row) {
      begin = static_cast<Index>(matrix.row_map(row));
      end = static_cast<Index>(matrix.row_map(row + 1));
      while (end > begin && static_cast<Index>(matrix.entries(end - 1)) >= row) --end;
      // The last batch, which in a sorted row holds the nearest columns, is a full one.
      next = end - divide_up(end - begin, unroll) * unroll;
      awaited = 0;
      taken = 0;
    }

    /// Whether it learned anything. Unless it is `eager`, it asks for one color only.
    KOKKOS_FUNCTION bool poll(const Csr& matrix, Index row, const volatile SmallColor* posted, bool eager) {
      if (awaited == 0 && next < end) {
        SEIDEL_UNROLL(unroll)
        for (int j = 0; j < unroll; ++j) {
          if (next + j >= begin) column[j] = matrix.entries(next + j);
          if (next + j >= begin && static_cast<Index>(column[j]) < row) awaited |= 1U << j;
        }
        next += unroll;
      }
      const unsigned before = awaited;
      const unsigned polled = eager ? awaited : awaited & (0U - awaited);
      int seen[unroll];
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j)
        seen[j] = (polled >> j & 1) != 0 ? posted[column[j]] : SmallColor{unknown};
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (seen[j] == unknown) continue;
        awaited &= ~(1U << j);
        taken |= std::uint64_t{1} << seen[j] % max_small_colors;
      }
      return awaited != before || awaited == 0;
    }

    /// max_small_colors if there is none, or if some are still awaited.
    KOKKOS_FUNCTION SmallColor first_free() const {
      int color = awaited != 0 ? max_small_colors : 0;
      while (color < max_small_colors && (taken >> color & 1) != 0) ++color;
      return static_cast<SmallColor>(color);
    }
  };

  KOKKOS_FUNCTION void color(const launch::Team<Space>& team, Index first, Index& polls_left) const {
    volatile SmallColor* const posted = colors.data();
    Run rows = run_from(first);
    Neighbors neighbors;
    int current = -1, wanted = rows.left != 0 ? rows.after(-1) : 0;
    int in_vain = 0;
    const Subgroup<Space> subgroup(team);
    while (subgroup.any(rows.left != 0)) {
      // Most subgroups are far from their turn. They must leave the cache and the cores to the few at the
      // front.
      if (!subgroup.any(rows.left != 0 && in_vain == 0)) pause_briefly();
      if (subgroup.any(rows.left != 0 && in_vain > 0)) --polls_left;
      if (rows.left == 0) continue;
      if (current != wanted) neighbors.open(A, first + (current = wanted));
      in_vain = neighbors.poll(A, first + current, posted, in_vain == 0) ? 0 : in_vain + 1;
      if (neighbors.are_known() || (in_vain > 0 && polls_left <= 0)) {
        posted[first + current] = neighbors.first_free();
        rows.left &= ~(1U << current);
        if (rows.left != 0) wanted = rows.after(current);
      } else if (in_vain % 4 == 3) {
        wanted = rows.after(current);
      }
    }
  }
};

/// If no row has a fault, each has the least color that its earlier neighbors in A + A^T leave.
template <class Csr>
struct HasColorFault {
  Csr A;
  IsDense<Csr> is_dense;
  Array<SmallColor, typename Csr::memory_space> colors;
  int allowed;  // colors

  KOKKOS_FUNCTION bool operator()(Index row) const {
    if (is_dense(row)) return false;
    const SmallColor own = colors(row);
    int faults = own >= allowed ? 1 : 0;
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
std::optional<Array<SmallColor, Memory>> try_first_fit_on_device(const Space& space, const Csr& A,
                                                                 const IsDense<Csr>& is_dense,
                                                                 bool has_dense_rows) {
  using Kernel = WaitForColors<Space, Csr>;
  const auto colors = allocate<SmallColor, Memory>(space, "seidel::first_fit::colors", A.num_rows);
  const auto next_row = allocate<Index, Memory>(space, "seidel::first_fit::next_row", 1);
  for_each(
      space, "seidel::first_fit::clear", A.num_rows, KOKKOS_LAMBDA(Index row) {
        colors(row) = is_dense(row) ? SmallColor{dense_color} : SmallColor{Kernel::unknown};
        if (row == 0) next_row(0) = 0;
      });
  // A poll takes as long as the host needs for some 200 entries. The rest is a few milliseconds.
  const Index patience = 2000 + length(A.entries) / 500;
  // Teams of one subgroup, so that none holds another back, and few enough to leave the front its bandwidth.
  const auto threads = larger<Index>(space.concurrency() / 4, 2);
  // Runs of short rows widen the window of rows in flight, and with it the front. More than 8 rows pay only
  // where the window is a small part of the matrix.
  const Index per_thread = A.num_rows / threads;
  const Index longest = std::clamp<Index>(per_thread / 4, 8, Index{Kernel::longest_run});
  const Index run = length(A.entries) > 32 * A.num_rows ? 1 : std::clamp<Index>(per_thread, 1, longest);
  launch::Request request;
  request.tuned_team_size = Backend<Space>::subgroup_width;
  request.league_size = divide_up(smaller<Index>(A.num_rows, threads), request.tuned_team_size);
  launch::parallel_for(space, "seidel::first_fit", request,
                       Kernel{A, is_dense, static_cast<int>(run), colors, next_row.data(), patience});
  if (find_first(space, "seidel::first_fit::check", A.num_rows,
                 HasColorFault<Csr>{A, is_dense, colors,
                                    has_dense_rows ? int{dense_color} : int{max_small_colors}}) <
      A.num_rows) {
    return std::nullopt;
  }
  return colors;
}

/// Those below `count`.
template <class Space, class Memory>
void reverse_colors(const Space& space, const Array<SmallColor, Memory>& colors, int count) {
  for_each(
      space, "seidel::first_fit::reverse", length(colors), KOKKOS_LAMBDA(Index row) {
        if (colors(row) < count) colors(row) = static_cast<SmallColor>(count - 1 - colors(row));
      });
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

  auto order = allocate<Ordinal, Memory>(space, "seidel::Layout::order", rows);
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
  for (Index color = 0; offsets.back() < rows; ++color) {
    if (host_ends(color) > offsets.back()) offsets.push_back(host_ends(color));
  }
  return order;
}

}  // namespace seidel::detail
