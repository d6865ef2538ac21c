// The null vectors that a caller gives a solver.
#pragma once

#include <seidel/solver/detail/basis.hpp>
#include <seidel/solver/detail/system.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace seidel::detail {

template <class Vector, class Reals>
struct ExceedsRowSum {
  Vector product;
  Reals row_sums;
  typename Reals::value_type bound;
  KOKKOS_FUNCTION bool operator()(Index i) const { return magnitude(product(i)) > bound * row_sums(i); }
};

/// Checks them loosely enough for a matrix and vectors that were saved with six digits.
template <class Sys>
void take_null_vectors(const char* call, Sys& system, const Columns<const typename Sys::Scalar>& given) {
  using Real = typename Sys::Real;
  using Vector = typename Sys::Vector;
  constexpr auto looseness = static_cast<Real>(1e-5);
  const auto& space = system.space;
  const Index rows = system.A.num_rows;
  require_rows(call, "null_vectors", given, rows, "columns");
  if (given.count == 0 || rows == 0) return;

  const char* const label = "seidel::solver::null_vectors";
  const Basis<typename Sys::Space, typename Sys::Scalar, typename Sys::Memory> basis(space, label, rows,
                                                                                     given.count);
  const Vector z = system.new_vector(label), product = system.new_vector(label);
  const auto row_sums = system.new_reals(label);
  set_all(space, z, 1);
  system.product_with_terms(product, row_sums, z);
  for (Index j = 0; j < given.count; ++j) {
    const auto refuse = [&](const auto&... cause) {
      fail(call, "null vector ", j, " (counting from 0) ", cause...);
    };
    copy_vector(space, z, given.batch(j, 1));
    const Real largest = seidel::norm_inf(space, z);
    if (!is_finite(largest) || largest == 0) refuse("is zero or not finite");
    divide(space, z, z, largest);
    system.product(product, z);
    const Index row = find_first(space, label, rows,
                                 ExceedsRowSum<Vector, typename Sys::Reals>{product, row_sums, looseness});
    if (row < rows) refuse("is none: its product with row ", row, " of the matrix is not 0");
    const Real whole = seidel::norm2(space, z);
    const Real left = j == 0 ? whole : real_part(basis.orthogonalize(z, j).back());
    if (left <= looseness * whole) refuse("is a combination of those before it; leave it out");
    divide(space, z, z, left);
    basis.set_column(j, z);
  }
  system.remove_null_vectors = [basis, count = given.count](const Vector& x) { basis.project_out(x, count); };
}

}  // namespace seidel::detail
