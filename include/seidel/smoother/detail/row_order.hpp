// GaussSeidel's order on the device: found there if it can be, and else on the host.
#pragma once

#include <seidel/ordering/detail/sort_by_label.hpp>
#include <seidel/prepared/detail/lay_out.hpp>
#include <seidel/smoother/detail/choose_order.hpp>

namespace seidel::detail {

/// Whether the order is first-fit colors or the levels of the natural order, of all rows.
template <class Options>
bool is_labeled_row_by_row(const Options& options) {
  return options.ordering != Ordering::cluster && !options.colors && !options.coloring && !options.order &&
         !options.subset && options.block_size <= 1;
}

/// Replaces the last color, which holds the dense rows, with first-fit colors of its rows among themselves.
template <class Space, class Csr, class Ordinal, class Memory>
void color_dense_rows(const Space& space, const Csr& A, RowOrder<Ordinal, Memory>& rows) {
  rows.color_offsets.pop_back();
  const Index begin = rows.color_offsets.back();
  const Array<Ordinal, Memory> last =
      Kokkos::subview(rows.by_position, Kokkos::make_pair(begin, Index{A.num_rows}));
  const auto listed =
      list_rows(space, A, positions_in(space, rows.by_position), find_long_rows(space, A, last, -1));
  std::vector<Index> row_map{0};
  std::vector<Ordinal> entries;
  for (Index i = 0; i < length(last); ++i) {
    for (Index k = listed.first[i]; k < listed.first[i + 1]; ++k) {
      if (static_cast<Index>(listed.slots(k)) >= begin)
        entries.push_back(static_cast<Ordinal>(listed.slots(k) - begin));
    }
    row_map.push_back(static_cast<Index>(entries.size()));
  }
  auto colors = group_by(first_fit_colors<Ordinal>(
      HostPattern<Ordinal, Index>{length(last), host_array("seidel::dense_rows::row_map", row_map),
                                  host_array("seidel::dense_rows::entries", entries)}));
  const auto numbers = to_host(space, last);
  for (Ordinal& member : colors.members) member = numbers(member);
  deep_copy_on(space, last, to_device<Memory>(space, "seidel::dense_rows::order", colors.members));
  for (Index color = 1; color <= colors.count(); ++color)
    rows.color_offsets.push_back(begin + colors.offsets[color]);
}

/// A named order with a longer row is left to the host. So a row that no bundle takes is always a dense row
/// here.
inline constexpr Index longest_labeled_row = 1024;
static_assert(longest_labeled_row <= longest_bundled_row);

/// Only the automatic order may put dense rows last; a named one is the same on every backend. Whether this
/// gives up can depend on timing, so OrderChooser must find the same order.
template <class Space, class Csr, class Ordinal = typename Csr::ordinal_type,
          class Memory = typename Csr::memory_space>
std::optional<RowOrder<Ordinal, Memory>> try_order_on_device(const Space& space, const Csr& A,
                                                             Ordering ordering, ColorOrder color_order,
                                                             Index long_row_threshold) {
  const bool may_move_dense_rows = ordering == Ordering::automatic;
  const IsDense<Csr> is_dense{A.row_map, may_move_dense_rows
                                             ? automatic_long_row_threshold(A.num_rows, length(A.entries))
                                             : longest_labeled_row};
  const bool has_dense_rows = find_first(space, "seidel::find_dense_row", A.num_rows, is_dense) < A.num_rows;
  if (has_dense_rows && !may_move_dense_rows) return std::nullopt;
  const LabelRule rule = ordering == Ordering::natural ? LabelRule::level : LabelRule::first_fit;
  const auto labels = [&] {
    if constexpr (can_wait<Space>) {
      if (threads_may_wait(space)) return try_labels_on_device(space, A, is_dense, rule, ByWaiting{});
    }
    return try_labels_on_device(space, A, is_dense, rule,
                                InRounds{length(A.entries) / Backend<Space>::entries_for_a_round});
  }();
  if (!labels) return std::nullopt;
  RowOrder<Ordinal, Memory> rows;
  rows.reported = rows.by_position = sort_by_label<Ordinal>(
      space, *labels, has_dense_rows, color_order == ColorOrder::descending, rows.color_offsets);
  if (has_dense_rows) color_dense_rows(space, A, rows);

  const std::vector<Index>& offsets = rows.color_offsets;
  std::vector<char> has_huge_row(offsets.size(), 0);
  if (has_dense_rows) {
    const auto spans = to_host(
        space, find_long_rows(space, A, rows.by_position, larger(long_row_threshold, longest_bundled_row)));
    for (Index i = 0; i < length(spans); ++i)
      has_huge_row[std::upper_bound(offsets.begin(), offsets.end(), spans(i).position) - offsets.begin() -
                   1] = 1;
  }
  add_levels_in_bundles<Space>(rows.schedule, offsets, [&](Index level) { return has_huge_row[level] != 0; });
  if (ordering == Ordering::natural) {
    rows.reported = identity_order<Ordinal, Memory>(space, A.num_rows);
    rows.color_offsets = single_group(A.num_rows);
  }
  return rows;
}

template <class Stored, class Options, class Ordinal = typename Stored::ordinal_type,
          class Memory = typename Stored::memory_space>
RowOrder<Ordinal, Memory> order_rows(const char* call, const typename Stored::execution_space& space,
                                     const typename Stored::Csr& A, const Options& options,
                                     Index long_row_threshold, Index node_size = 1) {
  using Space = typename Stored::execution_space;
  if constexpr (!Backend<Space>::sweeps_tiles) {
    if (length(A.entries) >= Backend<Space>::entries_to_order_on_device && is_labeled_row_by_row(options)) {
      if (auto rows =
              try_order_on_device(space, A, options.ordering, options.color_order, long_row_threshold))
        return std::move(*rows);
    }
  }
  auto pattern = host_pattern(space, A);
  pattern.node_size = node_size;
  auto chosen = OrderChooser<Stored, Options>(call, space, pattern, options, long_row_threshold).choose();
  const auto by_position = to_device<Memory>(space, "seidel::Layout::order", chosen.by_position);
  const bool is_reported =
      chosen.reported.data() == chosen.by_position.data() && length(chosen.reported) == A.num_rows;
  return {is_reported ? by_position : to_device<Memory>(space, "seidel::GaussSeidel::order", chosen.reported),
          by_position, std::move(chosen.color_offsets), std::move(chosen.schedule)};
}

}  // namespace seidel::detail
