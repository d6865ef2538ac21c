#pragma once

#include <limits>
#include <seidel/reduce/vectors.hpp>
#include <seidel/solver/vector_updates.hpp>
#include <seidel/sparse/spmv.hpp>
#include <utility>

namespace seidel::detail {

template <class Term>
struct Magnitude {
  Term term;
  KOKKOS_FUNCTION real_t<typename Term::Scalar> operator()(Index k) const { return magnitude(term(k)); }
};

template <class Preconditioner, class Space, class Vector>
using PreconditionCall = decltype(std::declval<const Preconditioner&>().precondition(
    std::declval<const Space&>(), std::declval<const Vector&>(), std::declval<const Vector&>()));

/// The system as a cycle sees it.
template <class Space, class Matrix, class Preconditioner>
struct System {
  using Scalar = typename Matrix::scalar_type;
  using Real = real_t<Scalar>;
  using Vector = Array<Scalar, typename Matrix::memory_space>;

  const Space& space;
  const Matrix& A;
  const Preconditioner& preconditioner;

  Vector new_vector(const char* label) const {
    return allocate<Scalar, typename Matrix::memory_space>(space, label, A.num_rows);
  }

  void precondition(const Vector& z, const Vector& r) const {
    if constexpr (is_valid<PreconditionCall, Preconditioner, Space, Vector>) {
      preconditioner.precondition(space, z, r);
    } else {
      preconditioner(space, z, r);
    }
  }

  /// Sets r to the unit vector along b - A x, and returns the norm of that residual.
  template <class B>
  Real unit_residual(const Vector& r, const Vector& x, const B& b) const {
    seidel::spmv(space, r, A, x);
    const auto [norm] = seidel::reduce(space, op::axpy(r, -1, b), op::norm2(r));
    divide(space, r, r, -norm);
    return norm;
  }

  /// The norm of u |A| |x|, for the unit roundoff u: the size of the rounding errors in b - A x.
  Real residual_noise(const Vector& workspace, const Vector& x) const {
    store_segments(space, "seidel::solver::residual_noise", A.row_map, length(A.entries), Sum<Real>{},
                   Magnitude<EntryTimesX<Matrix>>{{A.entries, A.values, columns_of<const Scalar, Space>(x)}},
                   StoreRow<Scalar>{columns_of<Scalar, Space>(workspace)});
    return std::numeric_limits<Real>::epsilon() / 2 * seidel::norm2(space, workspace);
  }
};

}  // namespace seidel::detail
