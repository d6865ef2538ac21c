// What keeps smoothed aggregation from suiting a matrix.
#pragma once

#include <optional>
#include <seidel/multigrid/detail/symmetry.hpp>
#include <seidel/sparse/detail/select_entries.hpp>

namespace seidel::detail {

/// Whether a row that is coupled to others lacks the sign on its diagonal.
template <class Csr>
struct LacksSign {
  Csr A;
  int sign;

  KOKKOS_FUNCTION bool is_coupled(Index row) const {
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      if (static_cast<Index>(A.entries(k)) != row && magnitude(A.values(k)) > 0) return true;
    }
    return false;
  }

  KOKKOS_FUNCTION bool operator()(Index row) const {
    return sign * real_part(diagonal_of(A, row)) <= 0 && is_coupled(row);
  }
};

template <class Csr>
struct IsInCoupledColumn {
  LacksSign<Csr> rows;
  KOKKOS_FUNCTION Index operator()(Index k) const {
    return rows.is_coupled(static_cast<Index>(rows.A.entries(k))) ? 1 : 0;
  }
};

/// Identity rows whose columns were left in place do no harm, so they do not count.
template <class Space, class Csr>
bool is_hermitian_where_coupled(const Space& space, const Csr& A) {
  return is_hermitian(space, select_entries(space, A, IsInCoupledColumn<Csr>{{A, 1}}));
}

/// The row whose diagonal shows that A is not definite, if there is one.
template <class Space, class Csr>
std::optional<Index> indefinite_row(const Space& space, const Csr& A) {
  static const std::string label = "seidel::Multigrid::suitability";
  const Index not_positive = find_first(space, label, A.num_rows, LacksSign<Csr>{A, 1});
  if (not_positive == A.num_rows) return std::nullopt;
  const Index not_negative = find_first(space, label, A.num_rows, LacksSign<Csr>{A, -1});
  if (not_negative == A.num_rows) return std::nullopt;
  return larger(not_positive, not_negative);
}

}  // namespace seidel::detail
