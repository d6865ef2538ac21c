#pragma once

namespace seidel {

/// What a product multiplies by: A, its transpose, its complex conjugate, or the conjugate of its transpose.
enum class MatrixForm { plain, transposed, conjugated, adjoint };

/// y = alpha * form(A) * x + beta * y. With a beta of 0, y is never read.
template <class Scalar = double>
struct SpmvOptions {
  Scalar alpha = 1;
  Scalar beta = 0;
  MatrixForm form = MatrixForm::plain;
};

}  // namespace seidel
