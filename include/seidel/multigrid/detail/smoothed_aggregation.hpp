// A hierarchy from a matrix alone, by the smoothed aggregation of Vanek, Mandel and Brezina.
#pragma once

#include <seidel/multigrid/detail/coarsening.hpp>
#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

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
NearNull<Scalar> checked_near_null(const char* call, const Space& space, const std::optional<Vectors>& given,
                                   Index rows, Index node_size) {
  constexpr Index most_vectors = 64;
  const Vectors vectors = given.value_or(Vectors());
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
