// GaussSeidel's order on the device: found there if it can be, and else on the host.
#pragma once

#include <seidel/ordering/detail/device_first_fit.hpp>
#include <seidel/prepared/detail/lay_out.hpp>
#include <seidel/smoother/detail/choose_order.hpp>

namespace seidel::detail {

template <class Stored>
struct RowOrder {
  using Rows = Array<typename Stored::ordinal_type, typename Stored::memory_space>;

  Rows by_position;
  Rows reported;
  std::vector<Index> color_offsets;
  Schedule<typename Stored::ordinal_type> schedule;
};

template <class Options>
bool wants_first_fit(const Options& options) {
  return (options.ordering == Ordering::automatic || options.ordering == Ordering::multicolor) &&
         !options.colors && !options.coloring && !options.order && !options.subset && options.block_size <= 1;
}

/// Replaces the last color, which holds the dense rows, with first-fit colors of its rows among themselves.
template <class Space, class Stored, class Ordinal = typename Stored::ordinal_type,
          class Memory = typename Stored::memory_space>
void color_dense_rows(const Space& space, const typename Stored::Csr& A, RowOrder<Stored>& rows) {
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

/// Only the automatic order may put dense rows last; a named one is the same on every backend. Whether this
/// gives up can depend on timing, so OrderChooser must find the same order.
template <class Stored>
std::optional<RowOrder<Stored>> try_order_on_device(const typename Stored::execution_space& space,
                                                    const typename Stored::Csr& A, Ordering ordering,
                                                    ColorOrder color_order, Index long_row_threshold) {
  using Ordinal = typename Stored::ordinal_type;
  const bool may_move_dense_rows = ordering == Ordering::automatic;
  const IsDense<typename Stored::Csr> is_dense{
      A.row_map, may_move_dense_rows ? automatic_long_row_threshold(A.num_rows, length(A.entries)) : 256};
  const bool has_dense_rows = find_first(space, "seidel::find_dense_row", A.num_rows, is_dense) < A.num_rows;
  if (has_dense_rows && !may_move_dense_rows) return std::nullopt;
  const auto colors = try_first_fit_on_device(space, A, is_dense, has_dense_rows);
  if (!colors) return std::nullopt;
  if (color_order == ColorOrder::descending)
    reverse_colors(space, *colors, has_dense_rows ? int{dense_color} : int{max_small_colors});
  RowOrder<Stored> rows;
  rows.reported = rows.by_position = sort_by_color<Ordinal>(space, *colors, rows.color_offsets);
  if (has_dense_rows) color_dense_rows(space, A, rows);

  const std::vector<Index>& offsets = rows.color_offsets;
  std::vector<char> has_long_row(offsets.size(), 0);
  if (has_dense_rows || long_row_threshold < is_dense.longest_other) {
    const auto spans = to_host(space, find_long_rows(space, A, rows.by_position, long_row_threshold));
    for (Index i = 0; i < length(spans); ++i)
      has_long_row[std::upper_bound(offsets.begin(), offsets.end(), spans(i).position) - offsets.begin() -
                   1] = 1;
  }
  rows.schedule = schedule_levels(Groups<Ordinal>{{}, offsets}, true,
                                  [&](Index color) { return has_long_row[color] != 0; });
  return rows;
}

template <class Stored, class Options>
RowOrder<Stored> order_rows(const char* call, const typename Stored::execution_space& space,
                            const typename Stored::Csr& A, const Options& options, Index long_row_threshold) {
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  const bool threads_wait = threads_may_wait(space);
  if constexpr (can_wait<Space>) {
    if (threads_wait && A.num_rows > 0 && wants_first_fit(options)) {
      if (auto rows = try_order_on_device<Stored>(space, A, options.ordering, options.color_order,
                                                  long_row_threshold))
        return std::move(*rows);
    }
  }
  RowOrder<Stored> rows;
  auto [by_color, schedule] = OrderChooser<Stored, Options>(call, space, host_pattern(space, A), options,
                                                            long_row_threshold, threads_wait)
                                  .choose();
  rows.by_position = to_device<Memory>(space, "seidel::Layout::order", schedule.rows);
  rows.reported = by_color.members == schedule.rows
                      ? rows.by_position
                      : to_device<Memory>(space, "seidel::GaussSeidel::order", by_color.members);
  rows.color_offsets = std::move(by_color.offsets);
  rows.schedule = std::move(schedule);
  return rows;
}

}  // namespace seidel::detail
