// The checks of a GaussSeidel's options for its order.
#pragma once

#include <seidel/smoother/options.hpp>
#include <seidel/sparse/bsr.hpp>

namespace seidel::detail {

/// The option's or the matrix's; each may be 0 for none.
inline Index agreed_block_size(const char* call, Index option, Index matrix) {
  if (option != 0 && matrix != 0 && option != matrix) {
    fail(call, "block_size is ", option, ", but the matrix has blocks of size ", matrix, "; leave it 0");
  }
  return option != 0 ? option : matrix;
}

template <class Options>
void check_order_options(const char* call, const Options& options, Index rows) {
  const auto refuse = [&](bool is_set, const char* what) {
    if (is_set) fail(call, what);
  };
  const bool is_cluster = options.ordering == Ordering::cluster;
  const bool is_colored = !options.order && options.ordering != Ordering::natural;
  refuse(options.order && (is_cluster || options.ordering == Ordering::multicolor),
         "order is the whole ordering; leave `ordering` automatic, or pass the rows as a subset");
  refuse(options.order && options.subset, "order already says which rows are swept; set it or subset");
  refuse((options.colors || options.coloring) && !is_colored,
         "colors and coloring cannot apply to the natural order or to the caller's");
  refuse(options.color_order != ColorOrder::ascending && !is_colored,
         "color_order cannot apply to the natural order or to the caller's");
  refuse(options.colors && options.coloring, "set colors or coloring, not both");
  refuse(options.colors && (is_cluster || options.block_size > 1),
         "colors are for single rows; color clusters and blocks with `coloring`");
  refuse((options.cluster_size != 0 || options.clustering) && !is_cluster,
         "cluster_size and clustering need ordering = Ordering::cluster");
  refuse(options.cluster_size != 0 && options.clustering,
         "cluster_size cannot apply to the caller's clustering");
  refuse(options.block_size > 1 && (is_cluster || options.order || options.subset),
         "block_size cannot be combined with clusters, an order or a subset");
  if (options.cluster_size < 0)
    fail(call, "cluster_size is ", options.cluster_size, "; use 0 for the default");
  if (options.block_size != 0) check_block_size(call, options.block_size, rows);
}

}  // namespace seidel::detail
