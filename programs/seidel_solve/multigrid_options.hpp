#pragma once

#include <seidel/multigrid/multigrid.hpp>
#include <seidel/multigrid/rigid_motions.hpp>
#include "inputs.hpp"

/// The rigid motions of the nodes in a file. Their dimension is the number of unknowns that a node has.
template <class Scalar, class Space, class Options>
void take_coordinates(const Space& space, const VectorFile& file, const std::string& path, std::int64_t rows,
                      Options& options) {
  const std::int64_t nodes = file.num_rows(), dimensions = file.num_cols();
  if (file.is_complex()) throw seidel::Error(path + ": coordinates must be real");
  if (dimensions < 2 || dimensions > 3 || nodes * dimensions != rows) {
    throw seidel::Error(
        path + ": it is " + shape(nodes, dimensions) + ", but the matrix has " + std::to_string(rows) +
        " rows; --coordinates takes a row for each node, with a column for each of its 2 or 3 "
        "displacements");
  }
  if (options.block_size != 0 && options.block_size != dimensions)
    throw seidel::Error(path + ": its " + std::to_string(dimensions) +
                        " columns contradict --set block_size");
  options.block_size = dimensions;
  options.near_null_vectors =
      seidel::rigid_motions<Scalar>(space, read_columns<double>(space, file, path, nodes));
}

/// From `--set` and the files. A singular matrix's null vectors serve, unless others are given.
template <class Scalar, class Space>
auto multigrid_options(const Space& space, const Arguments& arguments, const Inputs& inputs,
                       std::int64_t rows) {
  typename seidel::Multigrid<Scalar>::Options options;
  seidel::detail::ParameterReader reader("--set", arguments.smoother);
  reader.read("block_size", options.block_size);
  reader.read("cycle", options.cycle, {{"v", seidel::CycleShape::v}, {"w", seidel::CycleShape::w}});
  reader.read("direct_rows", options.direct_rows);
  reader.read("precision", options.precision,
              {{"full", seidel::Precision::full}, {"single", seidel::Precision::single}});
  reader.read("strength_threshold", options.strength_threshold);
  reader.refuse_the_rest("multigrid");

  if (inputs.coordinates) {
    take_coordinates<Scalar>(space, *inputs.coordinates, arguments.coordinates, rows, options);
  } else if (inputs.near_null_vectors) {
    options.near_null_vectors =
        read_columns<Scalar>(space, *inputs.near_null_vectors, arguments.near_null_vectors, rows);
  } else if (inputs.null_vectors) {
    options.near_null_vectors =
        read_columns<Scalar>(space, *inputs.null_vectors, arguments.null_vectors, rows);
  }
  return options;
}
