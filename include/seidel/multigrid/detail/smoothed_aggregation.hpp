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

  /// False if no level is worth adding. `near_null` becomes the new level's.
  bool add_aggregated_level(NearNull<Scalar>& near_null, double threshold) {
    const Index count = near_null.count();
    const StrongLinks<Csr> level(space_, nodes_, points_, near_null, threshold);
    const Aggregates<Csr> aggregates = find_aggregates<Space, Csr>(space_, level);
    if (aggregates.count == 0) return false;
    if (5 * aggregates.count * count > 4 * rows()) {
      warn(concat("coarsening stalled on level ", hierarchy.levels.size() - 1, ", whose ", rows(),
                  " rows would become ", aggregates.count * count));
      return false;
    }
    const double largest = largest_eigenvalue(level.inverse_diagonal());
    if (!try_level(level, aggregates, largest, true)) try_level(level, aggregates, largest, false);
    near_null = {{vectors_.data(), rows(), count, count, 1}};
    return true;
  }

  void warn(const std::string& text) {
    std::string& warning = hierarchy.origin.warning;
    warning += warning.empty() || text.empty() ? text : "; " + text;
  }

 private:
  /// Of dinv A. The level's smoother takes an estimate too. Short rows may get one that needs none, and
  /// Gershgorin's bound is close for them.
  template <class Inverses>
  double largest_eigenvalue(const Inverses& unless_fixed) {
    PlainLevel<Csr>& level = hierarchy.levels.back();
    if (has_short_rows(level.A)) {
      const auto sums =
          allocate<Scalar, typename Csr::memory_space>(space_, "seidel::Multigrid::bound", rows());
      return gershgorin_bound(space_, level.A, unless_fixed, sums, false);
    }
    return level.largest_eigenvalue = largest_scaled_eigenvalue(space_, level.A);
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
  Csr points_;  // the last level's A, in whole blocks
  Nodes nodes_;
  Array<double, typename Csr::memory_space> sizes_;  // for clear_floating_rows
  Array<Scalar, typename Csr::memory_space>
      vectors_;  // the last level's near-null vectors, unless they are constant
};

template <class Space, class Options>
void check_aggregation_options(const char* call, const Space& space, const Options& options, Index rows,
                               Index given_block_size) {
  if (options.block_size != 0) check_block_size(call, options.block_size, rows);
  if (options.block_size != 0 && given_block_size != 0 && options.block_size != given_block_size)
    fail(call, "block_size is ", options.block_size, ", but the matrix has blocks of size ",
         given_block_size);
  if (const double threshold = options.strength_threshold;
      !is_finite(threshold) || threshold < 0 || threshold > 1)
    fail(call, "strength_threshold is ", threshold, "; it must be from 0 to 1");
  const auto& vectors = options.near_null_vectors;
  if (vectors.extent(1) == 0) return;
  if (length(vectors) != rows)
    fail(call, "near_null_vectors has ", length(vectors), " rows, but the matrix has ", rows);
  constexpr std::size_t most_vectors = 64;
  if (vectors.extent(1) > most_vectors)
    fail(call, "there are ", vectors.extent(1), " near-null vectors; at most ", most_vectors,
         " are possible");
  const auto sizes = seidel::norm_inf(space, vectors);
  for (std::size_t c = 0; c < sizes.size() && rows > 0; ++c) {
    if (!is_finite(sizes[c])) fail(call, "near-null vector ", c, " holds a NaN or an infinity");
    if (sizes[c] == 0) fail(call, "near-null vector ", c, " is zero");
  }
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

  check_aggregation_options(call, space, options, A.num_rows, first.block_size);
  require_fit<node_t<Csr>>(call, A.num_rows, "rows", "Ordinal");
  origin.node_size = larger(options.block_size, first.block_size);
  if (origin.node_size == 0) origin.node_size = size_of_dense_blocks(space, A);
  first.is_hermitian = is_hermitian(space, A);
  NearNull<Scalar> near_null{{nullptr, A.num_rows, origin.node_size}};
  if (options.near_null_vectors.extent(1) > 0)
    near_null = {columns_of<const Scalar, Space>(options.near_null_vectors)};

  Coarsening<Space, Csr> coarsening(call, space, first, origin);
  // Inverting more rows than these takes longer than adding a level.
  const auto few_rows = smaller<Index>(options.direct_rows, 150);
  if (A.num_rows > few_rows) coarsening.warn(unsuitability(space, A, *first.is_hermitian));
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
