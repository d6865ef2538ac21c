// A hierarchy that grows by one aggregated level at a time.
#pragma once

#include <seidel/multigrid/detail/coarse_basis.hpp>
#include <seidel/multigrid/detail/floating_parts.hpp>
#include <seidel/multigrid/detail/hierarchy.hpp>
#include <seidel/multigrid/detail/in_nodes.hpp>
#include <seidel/multigrid/detail/suitability.hpp>

namespace seidel::detail {

template <class Space, class Csr>
class Coarsening {
 public:
  using Scalar = typename Csr::scalar_type;
  using Nodes = NodeMatrix<Csr>;

  Hierarchy<Csr> hierarchy;

  /// `origin` has no prolongators yet.
  Coarsening(const char* call, const Space& space, const PlainLevel<Csr>& first, const Origin<Csr>& origin)
      : hierarchy{{first}, origin},
        call_(call),
        space_(space),
        points_(with_whole_blocks(call, space, first.A, origin.node_size)),
        nodes_(in_nodes(space, points_, origin.node_size)),
        sizes_(diagonal_sizes(space, first.A)) {}

  Index rows() const { return points_.num_rows; }

  void add_level(const Nodes& P) {
    const Nodes R = adjoint(call_, space_, P);
    add_level(P, R, galerkin_product(next_name().c_str(), space_, R, nodes_, P));
  }

  /// A smoothed P can make the coarse matrix of a flow unstable, so only a Hermitian matrix gets one.
  void judge_matrix() {
    const PlainLevel<Csr>& first = hierarchy.levels[0];
    may_spread_ = *first.is_hermitian || is_hermitian_where_coupled(space_, first.A);
    if (const auto row = indefinite_row(space_, first.A)) {
      warn(concat("the matrix is not definite, as the diagonal of row ", *row,
                  " shows (counting from 0), so aggregation does not suit it"));
    } else if (!may_spread_) {
      warn(
          "the matrix is not Hermitian, so its levels are only plain aggregates, "
          "and a smoother alone may do better");
    }
  }

  /// False if no level is worth adding. `near_null` becomes the new level's.
  bool add_aggregated_level(NearNull<Scalar>& near_null, double threshold) {
    const Index count = near_null.count();
    const StrongLinks<Csr> level(space_, nodes_, points_, near_null, threshold);
    const Aggregates<Csr> aggregates = find_aggregates<Space, Csr>(space_, level);
    if (aggregates.count == 0) {
      if (hierarchy.levels.size() == 1 && bound_with(inverse_diagonal(space_, points_)) > 1.9) {
        warn(
            "there is no coarse level, since no unknown pulls its neighbors along the near-null "
            "vector; unless the matrix is well conditioned, it needs another such vector");
      }
      return false;
    }
    if (5 * aggregates.count * count > 4 * rows()) {
      warn(concat("coarsening stalled on level ", hierarchy.levels.size() - 1, ", whose ", rows(),
                  " rows would become ", aggregates.count * count));
      return false;
    }
    const double largest = largest_eigenvalue(level.inverse_diagonal());
    if (!may_spread_ || !try_level(level, aggregates, largest, true))
      try_level(level, aggregates, largest, false);
    near_null = {{vectors_.data(), rows(), count, count, 1}};
    return true;
  }

 private:
  void warn(const std::string& text) {
    std::string& warning = hierarchy.origin.warning;
    warning += warning.empty() ? text : "; " + text;
  }

  template <class Inverses>
  double bound_with(const Inverses& inverses) const {
    const auto sums =
        allocate<Scalar, typename Csr::memory_space>(space_, "seidel::Multigrid::bound", rows());
    return gershgorin_bound(space_, points_, inverses, sums, false);
  }

  /// Of dinv A. The level's smoother takes an estimate too. Short rows may get one that needs none, and if
  /// their diagonal dominates, Gershgorin's bound is close.
  template <class Inverses>
  double largest_eigenvalue(const Inverses& unless_fixed) {
    if (has_short_rows(points_)) {
      if (const double bound = bound_with(unless_fixed); bound < 2.1) return bound;
    }
    return hierarchy.levels.back().largest_eigenvalue = largest_scaled_eigenvalue(space_, points_);
  }

  /// Where all nodes are a few links apart, a P that `spreads` would fill the coarse matrix. Each step shows
  /// that before the next could run out of memory.
  bool try_level(const Strength<Csr>& level, const Aggregates<Csr>& aggregates, double largest,
                 bool spreads) {
    const auto smoothed = smoothed_prolongator(space_, level, aggregates, largest, spreads);
    const Nodes& P = smoothed.P;
    if (spreads && 5 * P.num_blocks() > 4 * nodes_.num_blocks()) return false;
    const auto transposed = transposed_pattern(call_, space_, P.blocks);
    decltype(vectors_) coarse_vectors;
    if (P.width > 1 && level.near_null.vectors.data != nullptr)
      coarse_vectors = orthonormalize(space_, smoothed, transposed, aggregates);
    Nodes product = sparse_product(next_name().c_str(), space_, nodes_, P, ProductRows::in_any_order);
    if (spreads && product.num_blocks() > 3 * nodes_.num_blocks()) return false;
    const Nodes R = adjoint_in(space_, P, transposed);
    product = sparse_product(next_name().c_str(), space_, R, product);
    if (spreads && length(product.blocks.values) > length(points_.values)) return false;
    add_level(P, R, product);
    vectors_ = coarse_vectors;
    return true;
  }

  std::string next_name() const { return level_name(call_, hierarchy.levels.size(), "R A P"); }

  void add_level(const Nodes& P, const Nodes& R, const Nodes& coarse) {
    auto& levels = hierarchy.levels;
    const std::string name = next_name();
    hierarchy.origin.prolongators.push_back(P);
    levels.back().P = as_points(call_, space_, P);
    levels.back().R = as_points(call_, space_, R);
    nodes_ = coarse;
    points_ = as_points(name.c_str(), space_, coarse);
    checked_fingerprint(name, space_, points_);
    sizes_ = clear_floating_rows(space_, points_, levels.back().R, sizes_);
    levels.push_back({points_, {}, {}, 0, false, {}, levels[0].is_hermitian});
  }

  const char* call_;
  Space space_;
  bool may_spread_ = true;
  Csr points_;  // the last level's A, in whole blocks
  Nodes nodes_;
  Array<double, typename Csr::memory_space> sizes_;    // for clear_floating_rows
  Array<Scalar, typename Csr::memory_space> vectors_;  // near-null, unless those are constant
};

}  // namespace seidel::detail
