// Gives the rows other than dense rows the same labels as first_fit_colors or find_levels would, or none: it
// gives up on chains so long that the host would be done sooner.
#pragma once

#include <optional>
#include <seidel/ordering/detail/label_in_rounds.hpp>
#include <seidel/ordering/detail/wait_for_labels.hpp>

namespace seidel::detail {

/// The two labelers. Each follows the entries on one side of the diagonal.
struct ByWaiting {
  static constexpr bool follows_later = false;
};

struct InRounds {
  static constexpr bool follows_later = true;
  Index most_rounds;
};

template <class Memory>
struct DeviceLabels {
  Array<Label, Memory> of_row;
  Index count;  // from 0, with no gaps, and without dense_label
};

/// A row's label, or a mark. Where the entries that were not followed show no clash, the labels are those of
/// A + A^T.
template <class Csr>
struct CheckLabel {
  static constexpr Index clash = failed_label, failure = clash + 1;

  Csr A;
  const Label* labels;
  LabelRule rule;
  bool followed_later;

  KOKKOS_FUNCTION Index operator()(Index row) const {
    const Label own = labels[row];
    if (own == dense_label) return -1;
    if (own >= failed_label) return failure;
    int clashes = 0;
    const auto end = static_cast<Index>(A.row_map(row + 1));
    SEIDEL_UNROLL(8)
    for (auto k = static_cast<Index>(A.row_map(row)); k < end; ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      if (followed_later ? column >= row : column <= row || column >= A.num_rows) continue;
      const Label other = labels[column];
      const bool is_out_of_order = other != dense_label && (other < own) != followed_later;
      if (other == own || (rule == LabelRule::level && is_out_of_order)) ++clashes;
    }
    return clashes > 0 ? Index{clash} : Index{own};
  }
};

/// Counts each entry for one of its two rows, and lists it too once there is room.
template <class Csr>
struct ListNeighbors {
  using Offset = typename Csr::offset_type;
  using Ordinal = typename Csr::ordinal_type;

  Csr A;
  const Label* labels;
  bool lists_later;
  Offset* next;
  Ordinal* entries;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (labels[row] == dense_label) return;
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      const auto column = static_cast<Index>(A.entries(k));
      if (column == row || column >= A.num_rows || labels[column] == dense_label) continue;
      const bool is_own = (column > row) == lists_later;
      const Offset at = Kokkos::atomic_fetch_add(next + (is_own ? row : column), Offset{1});
      if (entries != nullptr) entries[at] = static_cast<Ordinal>(is_own ? column : row);
    }
  }
};

/// A strict triangle of the pattern of A + A^T, with repeats and in no fixed order.
template <class Space, class Csr>
Csr list_neighbors(const Space& space, const Csr& A, const Label* labels, bool lists_later) {
  using Offset = typename Csr::offset_type;
  using Memory = typename Csr::memory_space;
  static const std::string name = "seidel::list_neighbors";
  const auto next = allocate<Offset, Memory>(space, name, A.num_rows + 1);
  const auto row_map = allocate<Offset, Memory>(space, name, A.num_rows + 1);
  fill_with(space, name, next.data(), A.num_rows, Offset{0});
  for_each(space, name, A.num_rows, ListNeighbors<Csr>{A, labels, lists_later, next.data(), nullptr});
  const auto entries =
      allocate<typename Csr::ordinal_type, Memory>(space, name, scan_counts(space, name, row_map, next));
  deep_copy_on(space, next, row_map);
  for_each(space, name, A.num_rows, ListNeighbors<Csr>{A, labels, lists_later, next.data(), entries.data()});
  fence(space, name.c_str());
  Csr lists = A;
  lists.row_map = row_map;
  lists.entries = entries;
  return lists;
}

/// Most patterns are symmetric, so it forms the transpose only once a clash has shown the need.
template <class Space, class Csr, class Labeler, class Memory = typename Csr::memory_space>
std::optional<DeviceLabels<Memory>> try_labels_on_device(const Space& space, const Csr& A,
                                                         const IsDense<Csr>& is_dense, LabelRule rule,
                                                         [[maybe_unused]] const Labeler& labeler) {
  constexpr bool follows_later = Labeler::follows_later;
  const auto labels = allocate<Label, Memory>(space, "seidel::labels", A.num_rows);
  const auto label_by = [&](const Csr& neighbors) {
    for_each(space, "seidel::labels::clear", A.num_rows, ClearLabel<Csr>{is_dense, labels.data()});
    if constexpr (follows_later) {
      label_in_rounds(space, neighbors, rule, labeler.most_rounds, labels.data());
    } else {
      wait_for_labels(space, A, neighbors, is_dense, rule, labels.data());
    }
    return largest_integer(space, "seidel::labels::check", A.num_rows,
                           CheckLabel<Csr>{A, labels.data(), rule, follows_later});
  };
  Index largest = label_by(A);
  if (largest == CheckLabel<Csr>::clash)
    largest = label_by(list_neighbors(space, A, labels.data(), follows_later));
  if (largest >= CheckLabel<Csr>::clash) return std::nullopt;
  return DeviceLabels<Memory>{labels, largest + 1};
}

}  // namespace seidel::detail
