// The caller's levels as checked CSR matrices, with those that are missing formed.
#pragma once

#include <seidel/multigrid/options.hpp>
#include <seidel/sparse/detail/sparse_product.hpp>
#include <seidel/sparse/detail/transpose.hpp>

namespace seidel::detail {

/// What an error calls a level, or one of its matrices.
inline std::string level_name(const char* call, std::size_t level, const char* matrix = nullptr) {
  return matrix == nullptr ? concat(call, ", level ", level) : concat(call, ", level ", level, "'s ", matrix);
}

template <class Csr>
struct PlainLevel {
  Csr A, P, R;
  Index block_size = 0;  // if A, or the P that formed it, was given in blocks
  bool is_r_given = false;
};

/// All of a level that new values must keep.
template <class Csr>
struct LevelPatterns {
  std::optional<std::uint64_t> given[3];  // the hashes of A, P and R
  Csr AP, RAP;                            // if the next A is formed

  std::size_t bytes() const { return bytes_of(AP.row_map, AP.entries, RAP.row_map, RAP.entries); }
};

template <class Scalar>
struct Conjugate {
  Scalar* values;
  KOKKOS_FUNCTION void operator()(Index k) const { values[k] = conjugate(values[k]); }
};

template <class Space, class Csr>
Csr adjoint(const char* call, const Space& space, const Csr& A) {
  using Scalar = typename Csr::scalar_type;
  const auto T = transposed_pattern(call, space, A);
  const auto values = transposed_values(space, A.values.data(), T.sources);
  if constexpr (is_complex<Scalar>)
    for_each(space, "seidel::adjoint", length(values), Conjugate<Scalar>{values.data()});
  return {A.num_cols, A.num_rows, T.row_map, T.entries, values};
}

template <class Csr>
class Hierarchy {
 public:
  std::vector<PlainLevel<Csr>> levels;
  std::vector<LevelPatterns<Csr>> patterns;

  /// `earlier` is empty, or holds the patterns that the levels must have.
  template <class Space, class Given>
  Hierarchy(const char* call, const Space& space, const std::vector<Given>& given,
            const std::vector<LevelPatterns<Csr>>& earlier)
      : levels(given.size()), patterns(earlier), call_(call), is_update_(!earlier.empty()) {
    if (given.empty()) fail(call, "there are no levels");
    if (is_update_ && given.size() != earlier.size())
      fail(call, "there are ", given.size(), " levels, but setup had ", earlier.size(),
           "; build a new Multigrid");
    patterns.resize(given.size());
    for (std::size_t k = 0; k < given.size(); ++k) {
      const bool is_last = k + 1 == given.size();
      if (k == 0 && !given[k].A) fail(level_name(call, k), "it has no A");
      if (!is_last && !given[k].P)
        fail(level_name(call, k), "it has no P, which only the last level may lack");
      if (is_last && (given[k].P || given[k].R))
        fail(level_name(call, k), "it is the last, but has a P or an R; add the level that they lead to");
      levels[k] = {accept(space, k, 0, given[k].A), accept(space, k, 1, given[k].P),
                   accept(space, k, 2, given[k].R),
                   given[k].A ? given[k].A.impl_block_size : given[k - 1].P.impl_block_size,
                   static_cast<bool>(given[k].R)};
      if (!given[k].A) form_from_above(space, k);
      check_square(k);
      if (is_last) break;
      check_transfers(k);
      if (!given[k].R) levels[k].R = adjoint(level_name(call, k, "P").c_str(), space, levels[k].P);
    }
  }

 private:
  template <class Space, class Given>
  Csr accept(const Space& space, std::size_t level, int which, const Given& given) {
    const std::string name = level_name(call_, level, std::array{"A", "P", "R"}[which]);
    Csr matrix;
    std::optional<std::uint64_t> hash;
    if (given) {
      matrix = given.impl_points(name.c_str(), space);
      check_pattern(name.c_str(), space, matrix);
      hash = mix(checked_pattern_hash(name, space, matrix), matrix.num_cols);
    }
    if (is_update_ && hash != patterns[level].given[which])
      fail(name, "its pattern differs from that at setup, or it was given only once; build a new Multigrid");
    patterns[level].given[which] = hash;
    return matrix;
  }

  template <class Space>
  static std::uint64_t checked_pattern_hash(const std::string& name, const Space& space, const Csr& matrix) {
    const Fingerprint print = fingerprint(space, matrix);
    if (print.non_finite > 0) refuse_non_finite(name.c_str(), space, matrix);
    return print.pattern;
  }

  template <class Space>
  void form_from_above(const Space& space, std::size_t level) {
    const std::string name = level_name(call_, level, "R A P");
    const PlainLevel<Csr>& above = levels[level - 1];
    LevelPatterns<Csr>& kept = patterns[level - 1];
    if (!is_update_) {
      kept.AP = product_pattern(name.c_str(), space, above.A, above.P);
      kept.RAP = product_pattern(name.c_str(), space, above.R, kept.AP);
    }
    levels[level].A =
        sparse_product(space, above.R, sparse_product(space, above.A, above.P, kept.AP), kept.RAP);
    checked_pattern_hash(name, space, levels[level].A);
  }

  void check_square(std::size_t level) const {
    const Csr& A = levels[level].A;
    if (A.num_rows != A.num_cols)
      fail(level_name(call_, level), "A is ", A.num_rows, " by ", A.num_cols, "; it must be square");
    if (level > 0 && A.num_rows != levels[level - 1].P.num_cols) {
      fail(level_name(call_, level), "A has ", A.num_rows, " rows, but the P of level ", level - 1, " has ",
           levels[level - 1].P.num_cols, " columns");
    }
  }

  void check_transfers(std::size_t level) const {
    const auto& [A, P, R, block_size, is_r_given] = levels[level];
    if (P.num_rows != A.num_rows) {
      fail(level_name(call_, level), "P is ", P.num_rows, " by ", P.num_cols, ", but A has ", A.num_rows,
           " rows; P leads from the next level to this one",
           P.num_cols == A.num_rows ? ", so pass its transpose" : "");
    }
    if (is_r_given && (R.num_rows != P.num_cols || R.num_cols != P.num_rows)) {
      fail(level_name(call_, level), "R is ", R.num_rows, " by ", R.num_cols, ", but P's transpose is ",
           P.num_cols, " by ", P.num_rows);
    }
  }

  const char* call_;
  bool is_update_;
};

}  // namespace seidel::detail
