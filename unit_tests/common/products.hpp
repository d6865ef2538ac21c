// Checks spmv in every form against a loop over the entries.
#pragma once

#include <seidel/prepared/prepared_matrix.hpp>
#include "device.hpp"

namespace test {

inline Matrix in_form(const Matrix& A, seidel::MatrixForm form) {
  using Form = seidel::MatrixForm;
  const bool swaps = form == Form::transposed || form == Form::adjoint;
  Matrix B{swaps ? A.num_rows() : A.num_cols, std::vector<Matrix::Row>(swaps ? A.num_cols : A.num_rows())};
  for (int i = 0; i < A.num_rows(); ++i) {
    for (const auto& [j, value] : A.rows[i]) {
      B.rows[swaps ? j : i].emplace_back(
          swaps ? i : j, form == Form::conjugated || form == Form::adjoint ? std::conj(value) : value);
    }
  }
  return B;
}

/// `matrix` holds A. A beta of 0 starts from NaNs. Numbers with few bits need no tolerance.
template <class Scalar, class Layout, class AnyMatrix>
void expect_product(Random& random, const AnyMatrix& matrix, const Matrix& A, seidel::MatrixForm form,
                    int columns, Number alpha, Number beta, double tolerance = 0) {
  SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(form) << ", " << columns << " columns, beta "
                                  << beta);
  const Matrix B = in_form(A, form);
  const Kokkos::View<Scalar**, Layout, Space> x("x", B.num_cols, columns), y("y", B.num_rows(), columns);
  std::vector<Numbers> expected;
  for (int j = 0; j < columns; ++j) {
    const Numbers input = random_numbers(random, B.num_cols, is_complex<Scalar>);
    const Numbers old = random_numbers(random, B.num_rows(), is_complex<Scalar>);
    Numbers& result = expected.emplace_back(multiply(B, input));
    for (int i = 0; i < B.num_rows(); ++i) result[i] = alpha * result[i] + beta * old[i];
    set_column(x, j, input);
    set_column(y, j, beta == 0.0 ? Numbers(B.num_rows(), test::nan) : old);
  }
  seidel::spmv(Space(), y, matrix, x, {narrow<Scalar>(alpha), narrow<Scalar>(beta), form});
  for (int j = 0; j < columns; ++j) EXPECT_TRUE(near(get_column(y, j), expected[j], tolerance)) << j;
}

template <class Scalar, class AnyMatrix>
void expect_every_product(Random& random, const AnyMatrix& matrix, const Matrix& A, double tolerance = 0) {
  using Form = seidel::MatrixForm;
  const Number alpha(-0.5, is_complex<Scalar> ? 2 : 0), beta(3, is_complex<Scalar> ? -0.25 : 0);
  for (const Form form : {Form::plain, Form::transposed, Form::conjugated, Form::adjoint}) {
    expect_product<Scalar, Kokkos::LayoutLeft>(random, matrix, A, form, 1, 1, 0, tolerance);
    expect_product<Scalar, Kokkos::LayoutLeft>(random, matrix, A, form, 3, alpha, 0, tolerance);
    expect_product<Scalar, Kokkos::LayoutRight>(random, matrix, A, form, 5, alpha, beta, tolerance);
  }
}

}  // namespace test
