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
