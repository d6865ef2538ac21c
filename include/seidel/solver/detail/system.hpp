#pragma once

#include <functional>
#include <seidel/solver/detail/kept_by_solver.hpp>
#include <seidel/solver/detail/system_matrix.hpp>
#include <seidel/solver/detail/vector_updates.hpp>
#include <utility>

namespace seidel::detail {

template <class Scalar>
struct RowProduct {
  Scalar sum;
  real_t<Scalar> terms;  // the sum of their magnitudes
};

template <class Scalar>
struct SumWithTerms {
  using value_type = RowProduct<Scalar>;
  KOKKOS_FUNCTION value_type identity() const { return {}; }
  KOKKOS_FUNCTION void add(value_type& row, const Scalar& term) const {
    join(row, {term, rough_magnitude(term)});
  }
  KOKKOS_FUNCTION void join(value_type& row, const value_type& other) const {
    row = {row.sum + other.sum, row.terms + other.terms};
  }
};

template <class Vector, class Reals>
struct StoreRowProduct {
  Vector y;
  Reals terms;
  KOKKOS_FUNCTION void operator()(Index row, const RowProduct<typename Vector::value_type>& product) const {
    y(row) = product.sum;
    terms(row) = product.terms;
  }
};

/// y = A x, and terms = |A| |x|.
template <class Space, class Vector, class Reals, class Matrix>
void multiply_with_terms(const Space& space, const Vector& y, const Reals& terms, const Matrix& A,
                         const Vector& x) {
  using Scalar = typename Matrix::scalar_type;
  store_segments(
      space, "seidel::solver::product", A.row_map, length(A.entries), SumWithTerms<Scalar>{},
      EntryTimesX<Matrix>{A.entries.data(), A.values.data(), {columns_of<const Scalar, Space>(x), false}},
      StoreRowProduct<Vector, Reals>{y, terms});
}

/// Random weights keep a row's terms from cancelling, so the product shows about how large they are.
template <class Vector>
struct WeighAtRandom {
  Vector weighed, x;
  Index probe;
  KOKKOS_FUNCTION void operator()(Index i) const {
    weighed(i) = Hashed<real_t<typename Vector::value_type>>{}(i + probe * length(x)) * x(i);
  }
};

template <class Vector, class Reals>
struct AddMagnitude {
  Reals terms;
  Vector product;
  bool is_first;
  KOKKOS_FUNCTION void operator()(Index i) const {
    terms(i) = (is_first ? 0 : terms(i)) + rough_magnitude(product(i));
  }
};

template <class Vector, class Reals>
struct EntryOverScale {
  Vector x;
  Reals scales;
  KOKKOS_FUNCTION typename Vector::value_type operator()(Index i) const { return divided(x(i), scales(i)); }
};

/// The matrix, the preconditioner and the null vectors of one solve. With null vectors, and P for the
/// projection that takes them out, the methods solve P A x = P b for an x = P x.
template <class ExecutionSpace, class Matrix>
struct System {
  using Space = ExecutionSpace;
  using Scalar = typename Matrix::scalar_type;
  using Real = real_t<Scalar>;
  using Memory = typename Matrix::memory_space;
  using Vector = Array<Scalar, Memory>;
  using Reals = Array<Real, Memory>;

  System(const Space& instance, Matrix matrix)
      : space(instance), A(std::move(matrix)), row_scales(space, A) {}

  /// `earlier` may be null.
  System(const Space& instance, const SystemMatrix<Matrix>& matrix, KeptBySolver<Space, Matrix>* earlier)
      : space(instance),
        A(matrix.entries),
        own_product(matrix.multiply),
        has_entries(matrix.has_entries),
        kept(earlier),
        row_scales(!has_entries                      ? RowScales<Space, Matrix>(probe_sign())
                   : kept != nullptr && matrix.print ? kept->row_scales(space, A, *matrix.print)
                                                     : RowScales<Space, Matrix>(space, A)) {}

  const Space& space;
  Matrix A;
  std::function<void(const Vector& y, const Vector& x)> own_product;  // empty for that of A
  bool has_entries = true;
  KeptBySolver<Space, Matrix>* kept = nullptr;
  RowScales<Space, Matrix> row_scales;
  bool has_smoother = false;
  std::function<void(const Vector& z, const Vector& r)> preconditioner;
  std::function<void(const Vector& z, const Vector& y, const Vector& r)>
      with_product;                                        // also y = A z, or empty
  std::function<void(const Vector&)> remove_null_vectors;  // empty if none were given

  /// They are not initialized.
  Vector new_vector(const char* label) const {
    return kept != nullptr ? kept->vectors.take(space, label, A.num_rows)
                           : allocate<Scalar, Memory>(space, label, A.num_rows);
  }
  Reals new_reals(const char* label) const {
    return kept != nullptr ? kept->reals.take(space, label, A.num_rows)
                           : allocate<Real, Memory>(space, label, A.num_rows);
  }

  void project(const Vector& x) const {
    if (remove_null_vectors) remove_null_vectors(x);
  }

  /// The rounding errors of heavy rows must not spread to the light ones.
  void project_residual(const Vector& r) const {
    if (remove_null_vectors && row_scales.are_rows_alone_scaled())
      return row_scales.while_divided(space, r, remove_null_vectors);
    project(r);
  }

  void precondition(const Vector& z, const Vector& r) const {
    preconditioner(z, r);
    project(z);
  }

  /// y = A x, with no projection.
  void product(const Vector& y, const Vector& x) const {
    if (own_product) return own_product(y, x);
    seidel::spmv(space, y, A, x);
  }

  /// Also terms = |A| |x|, which for a callable is an estimate.
  void product_with_terms(const Vector& y, const Reals& terms, const Vector& x) const {
    if (has_entries) return multiply_with_terms(space, y, terms, A, x);
    const char* const label = "seidel::solver::probe";
    const Vector weighed = new_vector(label);
    for (Index probe = 3; probe >= 0; --probe) {
      if (probe > 0) for_each(space, label, A.num_rows, WeighAtRandom<Vector>{weighed, x, probe});
      product(y, probe > 0 ? weighed : x);
      for_each(space, label, A.num_rows, AddMagnitude<Vector, Reals>{terms, y, probe == 3});
    }
    fence(space, label);
  }

  void multiply(const Vector& y, const Vector& x) const {
    product(y, x);
    project_residual(y);
  }

  /// That of a definite callable's eigenvalues.
  int probe_sign() const {
    const Vector x = new_vector("seidel::solver::probe"), y = new_vector("seidel::solver::probe");
    set_random(space, x);
    product(y, x);
    return real_part(seidel::dot(space, x, y)) < 0 ? -1 : 1;
  }

  /// The Euclidean norm of x, each entry over its scale. Empty scales are all 1.
  template <class X>
  double norm(const X& x, const Reals& scales = {}) const {
    if (length(scales) == 0) return seidel::norm2(space, x);
    using Entry = typename X::value_type;
    const UsersTerms<Entry, EntryOverScale<X, Reals>, 1> terms{{length(x), 1}, {x, scales}};
    return std::get<0>(reduce_as(space, "seidel::solver::norm", make_reduction(SumOfSquares<Real>{}, terms)));
  }
};

}  // namespace seidel::detail
