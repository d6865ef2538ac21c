// GaussSeidel's order on the device: found there if it can be, and else on the host.
#pragma once

#include <seidel/ordering/device_first_fit.hpp>
#include <seidel/smoother/detail/choose_order.hpp>
#include <seidel/sparse/split_setup.hpp>

namespace seidel::detail {

template <class Split>
struct RowOrder {
  using Rows = Array<typename Split::ordinal_type, typename Split::memory_space>;

  Rows by_position;
  Rows reported;
  std::vector<Index> color_offsets;
  Schedule<typename Split::ordinal_type> schedule;
};

template <class Options>
bool wants_first_fit(const Options& options) {
  return (options.ordering == Ordering::automatic || options.ordering == Ordering::multicolor) &&
         !options.colors && !options.coloring && !options.order && !options.subset && options.block_size <= 1;
}

/// Replaces the last color, which holds the hubs, with first-fit colors of its rows among themselves.
template <class Space, class Split, class Ordinal = typename Split::ordinal_type,
          class Memory = typename Split::memory_space>
void color_hubs(const Space& space, const typename Split::Csr& A, RowOrder<Split>& rows) {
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
      HostPattern<Ordinal, Index>{length(last), host_array("seidel::hubs::row_map", row_map),
                                  host_array("seidel::hubs::entries", entries)}));
  const auto numbers = to_host(space, last);
  for (Ordinal& member : colors.members) member = numbers(member);
  deep_copy_on(space, last, to_device<Memory>(space, "seidel::hubs::order", colors.members));
  for (Index color = 1; color <= colors.count(); ++color)
    rows.color_offsets.push_back(begin + colors.offsets[color]);
}

/// Only the automatic order may put hubs last; a named one is the same on every backend. Whether this gives
/// up can depend on timing, so OrderChooser must find the same order.
template <class Split>
std::optional<RowOrder<Split>> try_order_on_device(const typename Split::execution_space& space,
                                                   const typename Split::Csr& A, Ordering ordering,
                                                   ColorOrder color_order, Index long_row_threshold) {
  using Ordinal = typename Split::ordinal_type;
  const bool may_move_hubs = ordering == Ordering::automatic;
  const IsHub<typename Split::Csr> is_hub{
      A.row_map, may_move_hubs ? automatic_long_row_threshold(A.num_rows, length(A.entries)) : 256};
  const bool has_hubs = find_first(space, "seidel::find_hub", A.num_rows, is_hub) < A.num_rows;
  if (has_hubs && !may_move_hubs) return std::nullopt;
  const auto colors = try_first_fit_on_device(space, A, is_hub, has_hubs);
  if (!colors) return std::nullopt;
  if (color_order == ColorOrder::descending)
    reverse_colors(space, *colors, has_hubs ? int{hub_color} : int{max_small_colors});
  RowOrder<Split> rows;
  rows.reported = rows.by_position = sort_by_color<Ordinal>(space, *colors, rows.color_offsets);
  if (has_hubs) color_hubs(space, A, rows);

  const std::vector<Index>& offsets = rows.color_offsets;
  std::vector<char> has_long_row(offsets.size(), 0);
  if (has_hubs || long_row_threshold < is_hub.longest_other) {
    const auto spans = to_host(space, find_long_rows(space, A, rows.by_position, long_row_threshold));
    for (Index i = 0; i < length(spans); ++i)
      has_long_row[std::upper_bound(offsets.begin(), offsets.end(), spans(i).position) - offsets.begin() -
                   1] = 1;
  }
  rows.schedule = schedule_levels(Groups<Ordinal>{{}, offsets}, true,
                                  [&](Index color) { return has_long_row[color] != 0; });
  return rows;
}

template <class Split, class Options>
RowOrder<Split> order_rows(const char* call, const typename Split::execution_space& space,
                           const typename Split::Csr& A, const Options& options, Index long_row_threshold) {
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  const bool threads_wait = threads_may_wait(space);
  if constexpr (can_wait<Space>) {
    if (threads_wait && A.num_rows > 0 && wants_first_fit(options)) {
      if (auto rows =
              try_order_on_device<Split>(space, A, options.ordering, options.color_order, long_row_threshold))
        return std::move(*rows);
    }
  }
  RowOrder<Split> rows;
  auto [by_color, schedule] = OrderChooser<Split, Options>(call, space, host_pattern(space, A), options,
                                                           long_row_threshold, threads_wait)
                                  .choose();
  rows.by_position = to_device<Memory>(space, "seidel::SplitMatrix::order", schedule.rows);
  rows.reported = by_color.members == schedule.rows
                      ? rows.by_position
                      : to_device<Memory>(space, "seidel::GaussSeidel::order", by_color.members);
  rows.color_offsets = std::move(by_color.offsets);
  rows.schedule = std::move(schedule);
  return rows;
}

}  // namespace seidel::detail
