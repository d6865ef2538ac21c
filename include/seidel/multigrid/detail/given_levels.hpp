// The caller's levels as checked CSR matrices, with those that are missing formed.
#pragma once

#include <seidel/multigrid/detail/hierarchy.hpp>
#include <seidel/multigrid/options.hpp>
#include <seidel/sparse/detail/sparse_product.hpp>

namespace seidel::detail {

template <class Csr>
void check_transfers(const std::string& where, const PlainLevel<Csr>& level) {
  const Csr &A = level.A, &P = level.P, &R = level.R;
  if (P.num_rows != A.num_rows) {
    fail(where, "P is ", P.num_rows, " by ", P.num_cols, ", but A has ", A.num_rows,
         " rows; P leads from the next level to this one",
         P.num_cols == A.num_rows ? ", so pass its transpose" : "");
  }
  if (level.is_r_given && (R.num_rows != P.num_cols || R.num_cols != P.num_rows)) {
    fail(where, "R is ", R.num_rows, " by ", R.num_cols, ", but P's transpose is ", P.num_cols, " by ",
         P.num_rows);
  }
}

template <class Level>
void check_presence(const std::string& where, const Level& level, bool is_first, bool is_last) {
  if (is_first && !level.A) fail(where, "it has no A");
  if (!is_last && !level.P) fail(where, "it has no P, which only the last level may lack");
  if (is_last && (level.P || level.R))
    fail(where, "it is the last, but has a P or an R; add the level that they lead to");
}

template <class Outer>
using LevelsFor = std::vector<MultigridLevel<typename Outer::scalar_type, typename Outer::ordinal_type,
                                             typename Outer::offset_type, typename Outer::device_type>>;

/// The matrices must have the patterns of an `earlier` hierarchy, if there is one.
template <class Outer>
Hierarchy<typename Outer::Csr> given_hierarchy(const char* call, const typename Outer::execution_space& space,
                                               const LevelsFor<Outer>& given,
                                               const Origin<typename Outer::Csr>* earlier) {
  using Csr = typename Outer::Csr;
  using Nodes = NodeMatrix<Csr>;
  if (given.empty()) fail(call, "there are no levels");
  if (earlier != nullptr && earlier->is_aggregated)
    fail(call, "this Multigrid built its own levels; pass only the matrix");
  if (earlier != nullptr && given.size() != earlier->hashes.size()) {
    fail(call, "there are ", given.size(), " levels, but setup had ", earlier->hashes.size(),
         "; build a new Multigrid");
  }
  Hierarchy<Csr> hierarchy;
  auto& levels = hierarchy.levels;
  hierarchy.origin.hashes.resize(given.size());
  Fingerprint first_print{};
  const auto accept = [&](std::size_t k, int which, const auto& matrix) {
    const std::string name = level_name(call, k, std::array{"A", "P", "R"}[which]);
    auto& hash = hierarchy.origin.hashes[k][which];
    Csr points;
    if (matrix) {
      points = matrix.impl_points(name.c_str(), space);
      check_pattern(name.c_str(), space, points);
      const Fingerprint print = checked_fingerprint(name, space, points);
      hash = mix(print.pattern, points.num_cols);
      if (k == 0 && which == 0) first_print = print;
    }
    if (earlier != nullptr && hash != earlier->hashes[k][which])
      fail(name, "its pattern differs from that at setup, or it was given only once; build a new Multigrid");
    return points;
  };

  for (std::size_t k = 0; k < given.size(); ++k) {
    const std::string where = level_name(call, k);
    const bool is_last = k + 1 == given.size();
    check_presence(where, given[k], k == 0, is_last);
    PlainLevel<Csr> level{accept(k, 0, given[k].A), accept(k, 1, given[k].P), accept(k, 2, given[k].R),
                          given[k].A ? given[k].A.impl_block_size : given[k - 1].P.impl_block_size,
                          static_cast<bool>(given[k].R)};
    if (!given[k].A) {
      const std::string name = level_name(call, k, "R A P");
      const PlainLevel<Csr>& above = levels.back();
      level.A = galerkin_product(name.c_str(), space, Nodes{above.R}, Nodes{above.A}, Nodes{above.P}).blocks;
      checked_fingerprint(name, space, level.A);
    }
    require_square(where, level.A);
    if (k > 0 && level.A.num_rows != levels.back().P.num_cols) {
      fail(where, "A has ", level.A.num_rows, " rows, but the P of level ", k - 1, " has ",
           levels.back().P.num_cols, " columns");
    }
    if (!is_last) check_transfers(where, level);
    if (!is_last && !given[k].R)
      level.R = adjoint(level_name(call, k, "P").c_str(), space, Nodes{level.P}).blocks;
    levels.push_back(level);
  }
  levels[0].print = first_print;
  return hierarchy;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_GIVEN_LEVELS(linkage, Stored)                                           \
  linkage template Hierarchy<compiled::Stored::Csr> given_hierarchy<compiled::Stored>( \
      const char*, const compiled::Space&, const LevelsFor<compiled::Stored>&,         \
      const Origin<compiled::Stored::Csr>*)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SEIDEL_COMPILED_MULTIGRID
SEIDEL_GIVEN_LEVELS(extern, Real);
SEIDEL_GIVEN_LEVELS(extern, Complex);
#endif

}  // namespace seidel::detail
