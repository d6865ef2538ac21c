// Which rows need a coarse level, and which nodes are strongly linked.
#pragma once

#include <seidel/multigrid/detail/level_diagonal.hpp>
#include <seidel/sparse/detail/node_matrix.hpp>
#include <seidel/support/detail/columns.hpp>

namespace seidel::detail {

/// The errors that a smoother leaves. Without data, vector c is 1 on unknown c of each node, and 0 elsewhere.
template <class Scalar>
struct NearNull {
  Columns<const Scalar> vectors;
  real_t<Scalar> unit = 1;  // divides them, so that their scale does not reach the coarse matrices

  KOKKOS_FUNCTION Index count() const { return vectors.count; }
  KOKKOS_FUNCTION Scalar operator()(Index row, Index c) const {
    if (vectors.data != nullptr) return divided(vectors(row, c), unit);
    return count() == 1 || row % count() == c ? 1 : 0;
  }
};

/// A level, and what is found out about it here.
template <class Csr>
struct Strength {
  using Scalar = typename Csr::scalar_type;
  using Real = real_t<Scalar>;

  NodeMatrix<Csr> A;
  NearNull<Scalar> near_null;
  Scalar* inverses;   // of the diagonal, and 0 in a fixed row: one that the smoother solves alone
  float* links;       // for each block of A its strength if that is strong, and else 0
  float* strongest;   // of each node's links
  float least_share;  // of that, which makes a link strong

  /// How much an entry pulls its row's unknown towards the other. Only a single vector gives that a sign.
  KOKKOS_FUNCTION Real pull(Index row, Index column, const Scalar& over_diagonal) const {
    if (A.height * near_null.count() > 1) return magnitude(over_diagonal);
    if (near_null.vectors.data == nullptr) return larger<Real>(-real_part(over_diagonal), 0);
    const Scalar own = near_null(row, 0);
    if (own == Scalar(0)) return 0;
    return larger<Real>(-real_part(over_diagonal * near_null(column, 0) * reciprocal(own)), 0);
  }
};

/// Identity and penalty rows are fixed, and so is any other that its neighbors hardly pull.
template <class Csr>
struct FindFixedRow {
  Strength<Csr> level;
  Csr points;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const auto inverse = reciprocal(diagonal_of(points, row));
    double pull = 0;
    for (auto k = points.row_map(row), end = points.row_map(row + 1); k < end; ++k) {
      const auto column = static_cast<Index>(points.entries(k));
      pull += column == row ? 0 : level.pull(row, column, points.values(k) * inverse);
    }
    level.inverses[row] = is_finite(inverse) && pull > 0.2 ? inverse : 0;
  }
};

/// A link's strength is the squared norm of its block, once A is scaled to a unit diagonal. It is strong if
/// it comes near the node's strongest. A hub's links are all weak, since they would join distant nodes.
template <class Csr>
struct FindStrongLinks {
  Strength<Csr> level;
  Index hub_length;

  KOKKOS_FUNCTION float strength(Index node, Index k) const {
    const Index size = level.A.height, other = level.A.column(k);
    if (other == node) return 0;
    if (size == 1) return squared(node, other, level.A.blocks.values(k));
    float sum = 0;
    for (Index i = 0; i < size; ++i) {
      const auto* const row = level.A.row(node, k, i);
      for (Index j = 0; j < size; ++j) sum += squared(node * size + i, other * size + j, row[j]);
    }
    return sum;
  }

  KOKKOS_FUNCTION float squared(Index row, Index column, const typename Csr::scalar_type& value) const {
    const auto over_diagonal = value * level.inverses[row];
    const auto square =
        static_cast<float>(magnitude(over_diagonal) * magnitude(value * level.inverses[column]));
    return level.pull(row, column, over_diagonal) > 0 ? square : 0;
  }

  KOKKOS_FUNCTION void operator()(Index node) const {
    const Index begin = level.A.begin(node), end = level.A.end(node);
    float strongest = 0;
    for (Index k = begin; k < end; ++k) strongest = larger(strongest, level.links[k] = strength(node, k));
    level.strongest[node] = strongest;
    const float least = end - begin > hub_length ? 2 * strongest : level.least_share * strongest;
    for (Index k = begin; k < end; ++k) level.links[k] = level.links[k] >= least ? level.links[k] : 0;
  }
};

/// Owns the arrays of a Strength.
template <class Csr>
class StrongLinks : public Strength<Csr> {
  using Scalar = typename Csr::scalar_type;
  using Memory = typename Csr::memory_space;

 public:
  /// `points` is the same matrix as `nodes`.
  template <class Space>
  StrongLinks(const Space& space, const NodeMatrix<Csr>& nodes, const Csr& points,
              const NearNull<Scalar>& vectors, double threshold)
      : Strength<Csr>{nodes, vectors, nullptr, nullptr, nullptr, static_cast<float>(threshold * threshold)} {
    static const std::string label = "seidel::Multigrid::strength";
    const Index count = nodes.blocks.num_rows;
    this->inverses = (inverses_ = allocate<Scalar, Memory>(space, label, points.num_rows)).data();
    this->links = (links_ = allocate<float, Memory>(space, label, nodes.num_blocks())).data();
    this->strongest = (strongest_ = allocate<float, Memory>(space, label, count)).data();
    for_each(space, label, points.num_rows, FindFixedRow<Csr>{*this, points});
    for_each(space, label, count,
             FindStrongLinks<Csr>{*this, 32 + 8 * nodes.num_blocks() / larger<Index>(count, 1)});
  }

  const Array<Scalar, Memory>& inverse_diagonal() const { return inverses_; }

 private:
  Array<Scalar, Memory> inverses_;
  Array<float, Memory> links_, strongest_;
};

}  // namespace seidel::detail
