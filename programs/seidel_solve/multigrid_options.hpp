#pragma once

#include <seidel/multigrid/multigrid.hpp>
#include <seidel/multigrid/rigid_motions.hpp>
#include "inputs.hpp"

/// The rigid motions of the nodes in a file. Their dimension is the number of unknowns that a node has.
template <class Scalar, class Space, class Options>
void take_coordinates(const Space& space, const VectorFile& file, const std::string& path, std::int64_t rows,
                      Options& options) {
  const auto refuse = [&](const auto&... cause) {
    seidel::detail::fail(path, "it is ", shape(file.num_rows(), file.num_cols()), cause...);
  };
  const std::int64_t nodes = file.num_rows(), dimensions = nodes > 0 && rows % nodes == 0 ? rows / nodes : 0;
  if (file.is_complex()) refuse(" and complex, but coordinates must be real");
  if (nodes * file.num_cols() == rows && nodes <= 3 && file.num_cols() > 3)
    refuse("; transpose it, to a row for each node");
  if (dimensions < 2 || dimensions > 3 || file.num_cols() < dimensions) {
    refuse(
        ", but the matrix has ", rows,
        " rows; --coordinates takes a row for each node, with a column for each of its 2 or 3 displacements");
  }
  const auto points = read_columns<double>(space, file, path, nodes);
  // Mesh formats give a plane mesh a constant z.
  const auto lowest = seidel::min(space, points), highest = seidel::max(space, points);
  if (!std::equal(lowest.begin() + dimensions, lowest.end(), highest.begin() + dimensions))
    refuse(", but the matrix has ", dimensions,
           " rows for each node; leave out any other column, such as the nodes' numbers");
  if (lowest == highest) refuse(", and all its nodes lie in one point");
  if (options.block_size != 0 && options.block_size != dimensions)
    refuse(", and its ", dimensions, " dimensions contradict --set block_size");
  options.block_size = dimensions;
  options.near_null_vectors = seidel::rigid_motions<Scalar>(
      space, Kokkos::subview(points, Kokkos::ALL, std::pair<std::int64_t, std::int64_t>(0, dimensions)));
}

/// From `--set` and the files.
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
  }
  return options;
}
