#pragma once

#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel {
namespace detail {

/// The rotations are about the first node, so that a distant origin costs no digits.
template <class Coordinate, class Scalar>
struct FillRigidMotions {
  Columns<const Coordinate> points;
  Columns<Scalar> motions;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index dimensions = points.count, node = row / dimensions, axis = row % dimensions;
    const auto offset = [&](Index along) { return Scalar(points(node, along) - points(0, along)); };
    Index motion = 0;
    for (; motion < dimensions; ++motion) motions(row, motion) = axis == motion ? 1 : 0;
    for (Index from = 0; from < dimensions; ++from) {
      for (Index to = from + 1; to < dimensions; ++to)
        motions(row, motion++) = axis == from ? -offset(to) : axis == to ? offset(from) : Scalar(0);
    }
  }
};

}  // namespace detail

/// The translations and rotations of a body, which are the near-null vectors of elasticity. `coordinates` has
/// a row for each node and 1, 2 or 3 columns. The result has a row for each displacement of each node, and
/// 1, 3 or 6 columns.
template <class Scalar = double, class Space, class Coordinates>
Kokkos::View<Scalar**, Kokkos::LayoutLeft, typename Coordinates::memory_space> rigid_motions(
    const Space& space, const Coordinates& coordinates) {
  using Coordinate = typename Coordinates::non_const_value_type;
  using Motions = Kokkos::View<Scalar**, Kokkos::LayoutLeft, typename Coordinates::memory_space>;
  static const std::string label = "seidel::rigid_motions";
  const auto points = detail::columns_of<const Coordinate, Space>(coordinates);
  if (points.count < 1 || points.count > 3) {
    detail::fail(label, "the coordinates are ", points.rows, " by ", points.count,
                 "; they need a row for each node, and 1, 2 or 3 columns");
  }
  const detail::Index rows = points.rows * points.count;
  auto motions = detail::allocate_view<Motions>(space, label, rows, points.count * (points.count + 1) / 2);
  detail::for_each(
      space, label, rows,
      detail::FillRigidMotions<Coordinate, Scalar>{points, detail::columns_of<Scalar, Space>(motions)});
  return motions;
}

}  // namespace seidel
