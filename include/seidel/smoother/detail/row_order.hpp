// GaussSeidel's order on the device: found there if it can be, and else on the host.
#pragma once

#include <seidel/ordering/device_first_fit.hpp>
#include <seidel/smoother/detail/choose_order.hpp>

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

template <class Space, class Csr>
bool has_row_longer_than(const Space& space, const Csr& A, Index limit) {
  const auto row_map = A.row_map;
  return find_first(
             space, "seidel::find_long_row", A.num_rows, KOKKOS_LAMBDA(Index row) {
               return static_cast<Index>(row_map(row + 1) - row_map(row)) > limit;
             }) < A.num_rows;
}

template <class Split, class Options>
RowOrder<Split> order_rows(const char* call, const typename Split::execution_space& space,
                           const typename Split::Csr& A, const Options& options, Index long_row_threshold) {
  using Ordinal = typename Split::ordinal_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  const bool threads_wait = threads_may_wait(space);
  RowOrder<Split> rows;
  if constexpr (can_wait<Space>) {
    // A long row would keep one thread, and all that wait for it, busy for too long.
    if (threads_wait && A.num_rows > 0 && wants_first_fit(options) &&
        !has_row_longer_than(space, A, smaller<Index>(long_row_threshold, 256))) {
      if (const auto colors = try_first_fit_on_device(space, A)) {
        rows.reported = rows.by_position = sort_by_color<Ordinal>(space, *colors, rows.color_offsets);
        rows.schedule = schedule_levels(Groups<Ordinal>{{}, rows.color_offsets}, threads_wait,
                                        [](Index /*color*/) { return false; });
        return rows;
      }
    }
  }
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
