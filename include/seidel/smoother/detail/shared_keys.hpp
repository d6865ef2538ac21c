// The keys that several methods have. They are the names of their options.
#pragma once

#include <seidel/smoother/detail/parameter_reader.hpp>
#include <seidel/smoother/options.hpp>

namespace seidel::detail {

template <class Options>
void read_storage(ParameterReader& reader, Options& options) {
  reader.read("long_row_threshold", options.long_row_threshold);
  reader.read("precision", options.precision, {{"full", Precision::full}, {"single", Precision::single}});
}

template <class Options>
Options read_point_options(ParameterReader& reader) {
  Options options;
  reader.read("zero_diagonal", options.zero_diagonal,
              {{"error", ZeroDiagonal::error}, {"skip", ZeroDiagonal::skip}, {"floor", ZeroDiagonal::floor}});
  reader.read("diagonal_floor", options.diagonal_floor);
  reader.read("diagonal", options.diagonal,
              {{"plain", DiagonalKind::plain},
               {"l1", DiagonalKind::l1},
               {"l1_ghosts", DiagonalKind::l1_ghosts},
               {"l1_truncated", DiagonalKind::l1_truncated}});
  reader.read("l1_eta", options.l1_eta);
  read_storage(reader, options);
  return options;
}

template <class Options>
void read_blocks(ParameterReader& reader, Options& options) {
  reader.read("block_size", options.block_size);
  reader.read("singular_block", options.singular_block,
              {{"error", SingularBlock::error},
               {"skip_zero_rows", SingularBlock::skip_zero_rows},
               {"skip", SingularBlock::skip}});
}

/// Those that the options' ordering has.
template <class Options>
void read_order_keys(ParameterReader& reader, Options& options) {
  if (options.ordering != Ordering::natural) {
    reader.read("color_order", options.color_order,
                {{"ascending", ColorOrder::ascending}, {"descending", ColorOrder::descending}});
  }
  if (options.ordering == Ordering::cluster) {
    reader.read("cluster_size", options.cluster_size);
  } else {
    reader.read("block_size", options.block_size);
  }
}

inline Sweep read_sweep(ParameterReader& reader) {
  Sweep sweep;
  reader.read("direction", sweep.direction,
              {{"forward", Direction::forward},
               {"backward", Direction::backward},
               {"symmetric", Direction::symmetric}});
  reader.read("sweeps", sweep.count);
  reader.read("omega", sweep.omega);
  return sweep;
}

}  // namespace seidel::detail
