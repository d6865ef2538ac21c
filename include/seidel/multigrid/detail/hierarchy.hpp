// The plain matrices of all levels, from which a cycle is set up.
#pragma once

#include <array>
#include <optional>
#include <seidel/sparse/detail/fingerprint.hpp>
#include <seidel/sparse/detail/node_matrix.hpp>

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
  Fingerprint print = {};  // of A, on the first level

  // What aggregation has found out, and the choice of a smoother would ask again.
  std::optional<bool> is_hermitian = {};
  double largest_eigenvalue = 0;  // of dinv A
};

/// What a Multigrid keeps of its hierarchy, to take new values.
template <class Csr>
struct Origin {
  std::vector<std::array<std::optional<std::uint64_t>, 3>> hashes;  // of each given A, P and R's pattern

  bool is_aggregated = false;
  Index node_size = 1;
  std::vector<NodeMatrix<Csr>> prolongators;
  std::string warning;

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const NodeMatrix<Csr>& P : prolongators) total += P.bytes();
    return total;
  }
};

template <class Csr>
struct Hierarchy {
  std::vector<PlainLevel<Csr>> levels;
  Origin<Csr> origin;
};

/// As those of a 5- or 7-point stencil are.
template <class Csr>
bool has_short_rows(const Csr& A) {
  return length(A.entries) <= 8 * A.num_rows;
}

/// Refuses values that are not finite.
template <class Space, class Csr>
Fingerprint checked_fingerprint(const std::string& name, const Space& space, const Csr& matrix) {
  Fingerprint print = fingerprint(space, matrix);
  if (print.non_finite > 0) refuse_non_finite(name.c_str(), space, matrix);
  return print;
}

template <class Csr>
void require_square(const std::string& where, const Csr& A) {
  if (A.num_rows != A.num_cols) fail(where, "A is ", A.num_rows, " by ", A.num_cols, "; it must be square");
}

}  // namespace seidel::detail
