// Colors or levels on a GPU. Each row waits for the labels of the earlier rows that it lists, and then posts
// its own.
#pragma once

#include <algorithm>
#include <seidel/launch/detail/progress.hpp>
#include <seidel/launch/launch.hpp>
#include <seidel/ordering/detail/labels.hpp>

namespace seidel::detail {

template <class Space, class Csr>
struct WaitForLabels {
  static constexpr int unroll = 8;
  static constexpr int window = 128;      // the colors that one pass over a row tells apart
  static constexpr int longest_run = 31;  // Run shifts by as many bits

  Csr A;
  Csr waits;  // what each row waits for: A, or its earlier neighbors in A + A^T
  IsDense<Csr> is_dense;
  LabelRule rule;
  int run;  // consecutive rows for one thread
  Label* labels;
  Index* next_row;
  Index patience;  // the polls in vain after which a subgroup stops waiting

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    Index polls_left = patience;
    while (true) {
      const Index first = run * take_next(team, next_row);
      if (first >= A.num_rows) return;
      label(team, first + Index{run} * team.team_rank(), polls_left);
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

  /// The labels of a row's earlier neighbors, collected a batch at a time.
  struct Neighbors {
    Index begin = 0, end = 0, next = 0;  // entries
    typename Csr::ordinal_type column[unroll] = {};
    unsigned awaited = 0;
    int above = 0;                // all of them
    int base = 0;                 // of a window of colors
    std::uint64_t taken[2] = {};  // in that window

    KOKKOS_FUNCTION bool are_known() const { return awaited == 0 && next >= end; }

    KOKKOS_FUNCTION void open(const Csr& matrix, Index row, int first_color) {
      begin = static_cast<Index>(matrix.row_map(row));
      end = static_cast<Index>(matrix.row_map(row + 1));
      while (end > begin && static_cast<Index>(matrix.entries(end - 1)) >= row) --end;
      // The last batch, which in a sorted row holds the nearest columns, is a full one.
      next = end - divide_up(end - begin, unroll) * unroll;
      awaited = 0;
      above = 0;
      base = first_color;
      taken[0] = taken[1] = 0;
    }

    /// Whether it learned anything. Unless it is `eager`, it asks for one label only.
    KOKKOS_FUNCTION bool poll(const Csr& matrix, Index row, const volatile Label* posted, bool eager) {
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
        seen[j] = (polled >> j & 1) != 0 ? posted[column[j]] : Label{unknown_label};
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (seen[j] == unknown_label) continue;
        awaited &= ~(1U << j);
        if (seen[j] != dense_label) above = larger(above, seen[j] + 1);
        const auto bit = static_cast<unsigned>(seen[j] == dense_label ? window : seen[j] - base);
        if (bit < 64) taken[0] |= std::uint64_t{1} << bit;
        if (bit >= 64 && bit < window) taken[1] |= std::uint64_t{1} << (bit - 64);
      }
      return awaited != before || awaited == 0;
    }

    /// The end of the window if all its colors are taken.
    KOKKOS_FUNCTION int first_free() const {
      const bool is_high = taken[0] == ~std::uint64_t{0};
      int color = base + (is_high ? 64 : 0);
      std::uint64_t bits = is_high ? taken[1] : taken[0];
      for (; (bits & 255) == 255; bits >>= 8) color += 8;
      for (; (bits & 1) != 0; bits >>= 1) ++color;
      return color;
    }
  };

  KOKKOS_FUNCTION void label(const launch::Team<Space>& team, Index first, Index& polls_left) const {
    volatile Label* const posted = labels;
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
      if (current != wanted) neighbors.open(waits, first + (current = wanted), 0);
      in_vain = neighbors.poll(waits, first + current, posted, in_vain == 0) ? 0 : in_vain + 1;
      if (neighbors.are_known() || (in_vain > 0 && polls_left <= 0)) {
        const int own = rule == LabelRule::level ? neighbors.above : neighbors.first_free();
        if (rule == LabelRule::first_fit && neighbors.are_known() && own == neighbors.base + window) {
          neighbors.open(waits, first + current, own);
          continue;
        }
        posted[first + current] =
            neighbors.are_known() && own < failed_label ? static_cast<Label>(own) : Label{failed_label};
        rows.left &= ~(1U << current);
        if (rows.left != 0) wanted = rows.after(current);
      } else if (in_vain % 4 == 3) {
        wanted = rows.after(current);
      }
    }
  }
};

template <class Space, class Csr>
void wait_for_labels(const Space& space, const Csr& A, const Csr& waits, const IsDense<Csr>& is_dense,
                     LabelRule rule,
                     Label* labels) {  // NOLINT(readability-non-const-parameter): kernels write it
  using Kernel = WaitForLabels<Space, Csr>;
  const auto next_row = allocate<Index, typename Csr::memory_space>(space, "seidel::labels::next_row", 1);
  fill_with(space, "seidel::labels::clear", next_row.data(), 1, Index{0});
  // A poll takes as long as the host needs for some 200 entries. The rest is a few milliseconds.
  const Index patience = 2000 + length(A.entries) / 500;
  // Teams of one subgroup, so that none holds another back, and few enough to leave the front its bandwidth.
  const auto threads = larger<Index>(space.concurrency() / 4, 2);
  // Runs of short rows widen the window of rows in flight, and with it the front. More than 8 rows pay only
  // where the window is a small part of the matrix. Rows are short up to the length of a 27-point stencil's.
  const Index per_thread = A.num_rows / threads;
  const Index longest = std::clamp<Index>(per_thread / 4, 8, Index{Kernel::longest_run});
  const Index run = length(A.entries) > 27 * A.num_rows ? 1 : std::clamp<Index>(per_thread, 1, longest);
  launch::Request request;
  request.tuned_team_size = Backend<Space>::subgroup_width;
  request.league_size = divide_up(smaller<Index>(A.num_rows, threads), request.tuned_team_size);
  launch::parallel_for(
      space, "seidel::labels", request,
      Kernel{A, waits, is_dense, rule, static_cast<int>(run), labels, next_row.data(), patience});
  fence(space, "seidel::labels");
}

}  // namespace seidel::detail
