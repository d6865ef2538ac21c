// What keeps smoothed aggregation from suiting a matrix.
#pragma once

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

/// Empty if nothing shows that A is other than Hermitian and definite. Identity rows do no harm.
template <class Space, class Csr>
std::string unsuitability(const Space& space, const Csr& A, bool is_known_hermitian) {
  static const std::string label = "seidel::Multigrid::suitability";
  const Index rows = A.num_rows, not_positive = find_first(space, label, rows, LacksSign<Csr>{A, 1});
  const Index not_negative = not_positive == rows ? 0 : find_first(space, label, rows, LacksSign<Csr>{A, -1});
  if (not_positive < rows && not_negative < rows) {
    return concat("the matrix is not definite, as the diagonal of row ", larger(not_positive, not_negative),
                  " shows (counting from 0), so aggregation does not suit it");
  }
  if (is_known_hermitian || is_hermitian(space, select_entries(space, A, IsInCoupledColumn<Csr>{{A, 1}})))
    return "";
  return "the matrix is not Hermitian, so aggregation suits it only if it is nearly so; solve with GMRES";
}

}  // namespace seidel::detail
