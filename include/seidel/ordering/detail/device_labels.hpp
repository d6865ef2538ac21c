// Gives the rows other than dense rows the same labels as first_fit_colors or find_levels would, or none: it
// gives up on chains so long that the host would be done sooner.
#pragma once

#include <optional>
#include <seidel/ordering/detail/wait_for_labels.hpp>

namespace seidel::detail {

template <class Memory>
struct DeviceLabels {
  Array<Label, Memory> of_row;
  Index count;  // from 0, with no gaps, and without dense_label
};

/// A row's label, or a mark. Where no row clashes with a later one that it reads, the labels are those of A +
/// A^T.
template <class Csr>
struct CheckLabel {
  static constexpr Index clash = failed_label, failure = clash + 1;

  Csr A;
  const Label* labels;
  LabelRule rule;

  KOKKOS_FUNCTION Index operator()(Index row) const {
    const Label own = labels[row];
    if (own == dense_label) return -1;
    if (own == failed_label) return failure;
    int clashes = 0;
    const auto end = static_cast<Index>(A.row_map(row + 1));
    SEIDEL_UNROLL(8)
    for (auto k = static_cast<Index>(A.row_map(row)); k < end; ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      if (column <= row || column >= A.num_rows) continue;
      if (rule == LabelRule::level ? labels[column] <= own : labels[column] == own) ++clashes;
    }
    return clashes > 0 ? Index{clash} : Index{own};
  }
};

/// Counts each entry for the later of its two rows, and lists it too once there is room.
template <class Csr>
struct ListEarlierNeighbors {
  using Offset = typename Csr::offset_type;
  using Ordinal = typename Csr::ordinal_type;

  Csr A;
  const Label* labels;
  Offset* next;
  Ordinal* entries;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (labels[row] == dense_label) return;
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      if (column == row || column >= A.num_rows || labels[column] == dense_label) continue;
      const Offset at = Kokkos::atomic_fetch_add(next + larger(row, column), Offset{1});
      if (entries != nullptr) entries[at] = static_cast<Ordinal>(smaller(row, column));
    }
  }
};

/// The strict lower triangle of the pattern of A + A^T, with repeats and in no fixed order.
template <class Space, class Csr>
Csr earlier_neighbors(const Space& space, const Csr& A, const Label* labels) {
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string name = "seidel::earlier_neighbors";
  const auto next = allocate<Offset, Memory>(space, name, A.num_rows + 1);
  const auto row_map = allocate<Offset, Memory>(space, name, A.num_rows + 1);
  fill_with(space, name, next.data(), A.num_rows, Offset{0});
  for_each(space, name, A.num_rows, ListEarlierNeighbors<Csr>{A, labels, next.data(), nullptr});
  const auto entries =
      allocate<typename Csr::ordinal_type, Memory>(space, name, scan_counts(space, name, row_map, next));
  deep_copy_on(space, next, row_map);
  for_each(space, name, A.num_rows, ListEarlierNeighbors<Csr>{A, labels, next.data(), entries.data()});
  fence(space, name.c_str());
  Csr lists = A;
  lists.row_map = row_map;
  lists.entries = entries;
  return lists;
}

template <class Csr>
struct ClearLabel {
  IsDense<Csr> is_dense;
  Label* labels;
  Index* next_row;

  KOKKOS_FUNCTION void operator()(Index row) const {
    labels[row] = is_dense(row) ? Label{dense_label} : Label{unknown_label};
    if (row == 0) *next_row = 0;
  }
};

/// Returns the largest that CheckLabel finds.
template <class Space, class Csr>
Index wait_for_labels(const Space& space, const Csr& A, const Csr& waits, const IsDense<Csr>& is_dense,
                      LabelRule rule,
                      Label* labels) {  // NOLINT(readability-non-const-parameter): kernels write it
  using Kernel = WaitForLabels<Space, Csr>;
  const auto next_row = allocate<Index, typename Csr::memory_space>(space, "seidel::labels::next_row", 1);
  for_each(space, "seidel::labels::clear", A.num_rows, ClearLabel<Csr>{is_dense, labels, next_row.data()});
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
  launch::parallel_for(
      space, "seidel::labels", request,
      Kernel{A, waits, is_dense, rule, static_cast<int>(run), labels, next_row.data(), patience});
  return largest_integer(space, "seidel::labels::check", A.num_rows, CheckLabel<Csr>{A, labels, rule});
}

/// Most patterns are symmetric, so it forms the transpose only once a clash has shown the need.
template <class Space, class Csr, class Memory = typename Csr::memory_space>
std::optional<DeviceLabels<Memory>> try_labels_on_device(const Space& space, const Csr& A,
                                                         const IsDense<Csr>& is_dense, LabelRule rule) {
  const auto labels = allocate<Label, Memory>(space, "seidel::labels", A.num_rows);
  Index largest = wait_for_labels(space, A, A, is_dense, rule, labels.data());
  if (largest == CheckLabel<Csr>::clash)
    largest =
        wait_for_labels(space, A, earlier_neighbors(space, A, labels.data()), is_dense, rule, labels.data());
  if (largest >= CheckLabel<Csr>::clash) return std::nullopt;
  return DeviceLabels<Memory>{labels, largest + 1};
}

}  // namespace seidel::detail
