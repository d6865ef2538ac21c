// Runs CG or GMRES on a reference matrix.
#pragma once

#include <seidel/smoother/any_smoother.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"

namespace test {

using seidel::SolveOptions;
using seidel::SolveStatus;

enum class Method { cg, gmres };

struct Outcome : seidel::SolveResult {
  Numbers x;
};

template <class Scalar = double, class Preconditioner>
Outcome solve_with(Method method, const Matrix& A, const Numbers& b, const Preconditioner& M,
                   const SolveOptions& options = {}, const Numbers& x0 = {},
                   const std::vector<Numbers>& null_vectors = {}) {
  const auto x = to_vector<Scalar>(x0.empty() ? Numbers(A.num_cols) : x0);
  const auto rhs = to_vector<Scalar>(b);
  const Kokkos::View<Scalar**, Space> columns("null vectors", A.num_cols, null_vectors.size());
  for (int j = 0; j < columns.extent_int(1); ++j) set_column(columns, j, null_vectors[j]);
  const auto result = method == Method::cg
                          ? seidel::cg(Space(), x, to_csr<Scalar>(A), rhs, M, options, columns)
                          : seidel::gmres(Space(), x, to_csr<Scalar>(A), rhs, M, options, columns);
  return {result, to_numbers(x)};
}

/// With the smoother that the keys describe.
template <class Scalar = double>
Outcome solve_by(Method method, const Matrix& A, const Numbers& b, const std::string& keys = "",
                 const SolveOptions& options = {}, const std::vector<Numbers>& null_vectors = {}) {
  return solve_with<Scalar>(method, A, b, seidel::AnySmoother<Scalar>(Space(), to_csr<Scalar>(A), keys),
                            options, {}, null_vectors);
}

/// z = factor * r, or a symmetric sweep for a factor of 0.
template <class Scalar>
struct CallablePreconditioner {
  seidel::AnySmoother<Scalar> smoother;
  double factor;

  void operator()(const Space& space, const Vector<Scalar>& z, const Vector<Scalar>& r) const {
    if (factor == 0) return smoother.precondition(space, z, r);
    Numbers numbers = to_numbers(r);
    for (Number& number : numbers) number *= factor;
    Kokkos::deep_copy(z, to_vector<Scalar>(numbers));
  }
};

template <class Scalar = double>
Outcome solve(Method method, const Matrix& A, const Numbers& b, const SolveOptions& options = {},
              double factor = 0, const Numbers& x0 = {}) {
  CallablePreconditioner<Scalar> M{{}, factor};
  if (factor == 0) M.smoother = seidel::AnySmoother<Scalar>(Space(), to_csr<Scalar>(A));
  return solve_with<Scalar>(method, A, b, M, options, x0);
}

/// R A C, for diagonal R and C.
inline Matrix scaled(Matrix A, const Numbers& rows, const Numbers& columns) {
  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto& [column, value] : A.rows[i]) value *= rows[i] * columns[column];
  }
  return A;
}

inline Numbers times(Numbers x, const Numbers& factors) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] *= factors[i];
  return x;
}

}  // namespace test
