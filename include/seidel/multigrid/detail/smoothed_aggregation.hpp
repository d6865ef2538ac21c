// A hierarchy from a matrix alone, by the smoothed aggregation of Vanek, Mandel and Brezina.
#pragma once

#include <seidel/multigrid/detail/coarse_basis.hpp>
#include <seidel/multigrid/detail/floating_parts.hpp>
#include <seidel/multigrid/detail/hierarchy.hpp>
#include <seidel/multigrid/detail/in_nodes.hpp>
#include <seidel/multigrid/detail/suitability.hpp>
#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

/// A hierarchy that grows by one level at a time.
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
          "the matrix is not Hermitian, so its levels are only plain aggregates, and a smoother alone may do "
          "better");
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
            "there is no coarse level, since no unknown pulls its neighbors along the near-null vector; "
            "unless "
            "the matrix is well conditioned, it needs another such vector");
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
  Array<double, typename Csr::memory_space> sizes_;  // for clear_floating_rows
  Array<Scalar, typename Csr::memory_space>
      vectors_;  // the last level's near-null vectors, unless they are constant
};

template <class Options>
void check_aggregation_options(const char* call, const Options& options, Index rows, Index given_block_size) {
  if (options.block_size != 0) check_block_size(call, options.block_size, rows);
  if (options.block_size != 0 && given_block_size != 0 && options.block_size != given_block_size)
    fail(call, "block_size is ", options.block_size, ", but the matrix has blocks of size ",
         given_block_size);
  if (const double threshold = options.strength_threshold;
      !is_finite(threshold) || threshold < 0 || threshold > 1)
    fail(call, "strength_threshold is ", threshold, "; it must be from 0 to 1");
}

template <class Scalar, class Space, class Vectors>
NearNull<Scalar> checked_near_null(const char* call, const Space& space, const Vectors& vectors, Index rows,
                                   Index node_size) {
  constexpr Index most_vectors = 64;
  const auto count = static_cast<Index>(vectors.extent(1));
  if ((count > 0 ? count : node_size) > most_vectors) {
    fail(call, "there are ", count > 0 ? count : node_size, " near-null vectors",
         count > 0 ? "" : ", one for each unknown of a node", "; at most ", most_vectors, " are possible");
  }
  if (count == 0) return {{nullptr, rows, node_size}};
  if (length(vectors) != rows)
    fail(call, "near_null_vectors has ", length(vectors), " rows, but the matrix has ", rows);
  const auto sizes = seidel::norm_inf(space, vectors);
  for (Index c = 0; c < count && rows > 0; ++c) {
    if (!is_finite(sizes[c])) fail(call, "near-null vector ", c, " holds a NaN or an infinity");
    if (sizes[c] == 0) fail(call, "near-null vector ", c, " is zero");
  }
  return {columns_of<const Scalar, Space>(vectors), *std::max_element(sizes.begin(), sizes.end())};
}

template <class Outer>
using MatrixFor = LevelMatrix<typename Outer::scalar_type, typename Outer::ordinal_type,
                              typename Outer::offset_type, typename Outer::device_type>;

/// With an `earlier` hierarchy, it keeps that one's prolongators and reads no option.
template <class Outer>
Hierarchy<typename Outer::Csr> aggregated_hierarchy(const char* call,
                                                    const typename Outer::execution_space& space,
                                                    const MatrixFor<Outer>& matrix,
                                                    const MultigridOptionsFor<Outer>& options,
                                                    const Origin<typename Outer::Csr>* earlier) {
  using Scalar = typename Outer::scalar_type;
  using Space = typename Outer::execution_space;
  using Csr = typename Outer::Csr;
  PlainLevel<Csr> first{matrix.impl_points(call, space), {}, {}, matrix.impl_block_size};
  const Csr& A = first.A;
  check_pattern(call, space, A);
  require_square(call, A);
  first.print = checked_fingerprint(call, space, A);
  Origin<Csr> origin{{{first.print.pattern}}, true};

  if (earlier != nullptr) {
    if (!earlier->is_aggregated) fail(call, "this Multigrid was given its levels; pass them all");
    if (origin.hashes != earlier->hashes)
      fail(call, "A's pattern differs from that at setup; build a new Multigrid");
    origin.node_size = earlier->node_size;
    origin.warning = earlier->warning;
    Coarsening<Space, Csr> coarsening(call, space, first, origin);
    for (const auto& P : earlier->prolongators) coarsening.add_level(P);
    return coarsening.hierarchy;
  }

  check_aggregation_options(call, options, A.num_rows, first.block_size);
  require_fit<node_t<Csr>>(call, A.num_rows, "rows", "Ordinal");
  origin.node_size = larger(options.block_size, first.block_size);
  if (origin.node_size == 0) origin.node_size = size_of_dense_blocks(space, A);
  first.is_hermitian = is_hermitian(space, A);
  auto near_null =
      checked_near_null<Scalar>(call, space, options.near_null_vectors, A.num_rows, origin.node_size);

  Coarsening<Space, Csr> coarsening(call, space, first, origin);
  // Inverting more rows than these takes longer than adding a level.
  const auto few_rows = smaller<Index>(options.direct_rows, 150);
  if (A.num_rows > few_rows) coarsening.judge_matrix();
  while (coarsening.rows() > few_rows &&
         coarsening.add_aggregated_level(near_null, options.strength_threshold)) {
  }
  return coarsening.hierarchy;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_AGGREGATION(linkage, Stored)                                                 \
  linkage template Hierarchy<compiled::Stored::Csr> aggregated_hierarchy<compiled::Stored>( \
      const char*, const compiled::Space&, const MatrixFor<compiled::Stored>&,              \
      const MultigridOptionsFor<compiled::Stored>&, const Origin<compiled::Stored::Csr>*)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SEIDEL_COMPILED_MULTIGRID
SEIDEL_AGGREGATION(extern, Real);
SEIDEL_AGGREGATION(extern, Complex);
#endif

}  // namespace seidel::detail
