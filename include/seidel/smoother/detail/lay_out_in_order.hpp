// The layout of a method whose rows wait for each other.
#pragma once

#include <seidel/smoother/detail/method.hpp>
#include <seidel/smoother/detail/row_order.hpp>

namespace seidel::detail {

template <class Stored, class Space, class Rows>
typename Stored::Layout lay_out_along(const char* call, const Space& space, const typename Stored::Csr& A,
                                      StorageFormat format, Rows rows, Index node_size) {
  format.near = reach_of_one_level(rows.schedule);
  auto layout = lay_out<Stored>(call, space, A, rows.by_position, format);
  add_schedule(space, layout, std::move(rows.schedule));
  layout.sweep_order = rows.reported;
  layout.color_offsets = rows.color_offsets;
  if (A.num_rows * node_size >= Backend<Space>::rows_to_permute_apart) {
    // A tile stays in cache, so it does not matter how its rows are interleaved.
    layout.gathers_apart =
        is_scattered(space, Backend<Space>::sweeps_tiles ? rows.reported : rows.by_position);
    layout.scatters_apart = layout.gathers_apart || (Backend<Space>::coalesces && node_size == 1);
  }
  return layout;
}

/// The nodes take the order that rows with their pattern would. `block_size` is that of StorageFormat.
template <class Stored, class Space, class Options>
typename Stored::Layout lay_out_nodes_in_order(const char* call, const Space& space,
                                               const typename Stored::Csr& A, Options options, Index size,
                                               Index block_size) {
  const auto nodes = node_pattern(space, A, size);
  options.block_size = 1;
  auto rows = order_rows<Stored>(call, space, nodes, options, no_source, size);
  if constexpr (!Backend<Space>::sweeps_tiles) {
    const std::vector<Index> levels = std::exchange(rows.schedule, {}).level_begin;
    add_levels(rows.schedule, levels, StageKind::level, 1, [](Index /*level*/) { return true; });
  }
  auto layout = lay_out_along<Stored>(call, space, nodes, {no_source}, std::move(rows), size);
  spread_to_rows(space, layout, size, block_size);
  if (block_size == 1) layout.num_levels *= size;
  return layout;
}

/// Whether a pointwise sweep stores the blocks that the options name as nodes. That saves memory, but no
/// time, so it does not look for blocks by itself. On a GPU it would lose the launch that thin levels share.
template <class Space, class Csr, class Options>
bool sweeps_nodes(const Space& space, const Csr& A, const Options& options) {
  return Backend<Space>::sweeps_tiles && !options.coloring &&
         fits_nodes(space, A, options.block_size, options.long_row_threshold);
}

/// For GaussSeidelOptions.
template <class Stored, class Space, class Options>
typename Stored::Layout lay_out_in_order(const char* call, const Space& space, const typename Stored::Csr& A,
                                         const Options& options) {
  check_order_options(call, options, A.num_rows);
  const StorageFormat format = format_for(call, A, options);
  if (sweeps_nodes(space, A, options))
    return lay_out_nodes_in_order<Stored>(call, space, A, options, options.block_size, 1);
  return lay_out_along<Stored>(call, space, A, format,
                               order_rows<Stored>(call, space, A, options, format.long_row_threshold), 1);
}

}  // namespace seidel::detail
