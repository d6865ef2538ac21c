// cuSPARSE's triangular solves and ILU(0). Only for CUDA builds.
#pragma once

#include "cusparse.hpp"
#include "timing.hpp"
#include "triangle_of.hpp"

/// x = inverse(T) b, for one triangle T of A with its diagonal, stored on its own and analyzed beforehand.
class TriangularSolve {
 public:
  TriangularSolve(const seidel::CsrMatrix<>& A, seidel::TriangularPart part, const Vector& x, const Vector& b)
      : triangle_(triangle_of(A, part)), x_(cusparse_vector(x)), b_(cusparse_vector(b)) {
    cusparseFillMode_t side =
        part == seidel::TriangularPart::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
    check_cusparse(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &side, sizeof(side)));
    cusparseSpSVDescr_t plan = nullptr;
    check_cusparse(cusparseSpSV_createDescr(&plan));
    plan_ = {plan, cusparseSpSV_destroyDescr};
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    buffer_ = Kokkos::View<char*>("cuSPARSE buffer", bytes);
    call(cusparseSpSV_analysis, buffer_.data());
  }

  void operator()(const Vector& x, const Vector& b) const {
    check_cusparse(cusparseDnVecSetValues(x_.get(), x.data()));
    check_cusparse(cusparseDnVecSetValues(b_.get(), b.data()));
    call(cusparseSpSV_solve);
  }

 private:
  template <class Function, class... Last>
  void call(Function function, Last... last) const {
    const double one = 1;
    check_cusparse(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(), b_.get(),
                            x_.get(), CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, plan_.get(), last...));
  }

  seidel::CsrMatrix<> triangle_;
  Kokkos::View<char*> buffer_;
  std::shared_ptr<cusparseContext> handle_ = cusparse_handle();
  std::shared_ptr<cusparseSpMatDescr> matrix_ = cusparse_matrix(triangle_);
  std::shared_ptr<cusparseDnVecDescr> x_, b_;
  std::shared_ptr<cusparseSpSVDescr> plan_;
};

/// Sets y = inverse(D + L) b, which is a forward sweep from zero, and then solves with D + U. The scaling by
/// D that a symmetric sweep needs between them is left out of the time.
inline double time_triangular_solves(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& b) {
  const Vector z("z", y.size());
  const TriangularSolve forward(A, seidel::TriangularPart::lower, y, b);
  const TriangularSolve backward(A, seidel::TriangularPart::upper, z, y);
  return median_milliseconds([&] {
    forward(y, b);
    backward(z, y);
  });
}

// cuSPARSE has deprecated its only ILU(0).
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
/// The numeric phase for a sorted A, with the copy of the values that it overwrites.
inline std::function<void()> cusparse_ilu0(const seidel::CsrMatrix<>& A) {
  cusparseMatDescr_t new_shape = nullptr;
  csrilu02Info_t new_plan = nullptr;
  check_cusparse(cusparseCreateMatDescr(&new_shape));
  check_cusparse(cusparseCreateCsrilu02Info(&new_plan));
  const std::shared_ptr<cusparseMatDescr> shape(new_shape, cusparseDestroyMatDescr);
  const std::shared_ptr<csrilu02Info> plan(new_plan, cusparseDestroyCsrilu02Info);
  const Vector values("cuSPARSE factors", A.values.size());
  const auto call = [=, handle = cusparse_handle()](auto function, auto... last) {
    Kokkos::deep_copy(Space(), values, A.values);
    check_cusparse(function(handle.get(), static_cast<int>(A.num_rows), values.extent_int(0), shape.get(),
                            values.data(), A.row_map.data(), A.entries.data(), plan.get(), last...));
  };
  int bytes = 0;
  call(cusparseDcsrilu02_bufferSize, &bytes);
  const Kokkos::View<char*> buffer("cuSPARSE buffer", bytes);
  call(cusparseDcsrilu02_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data());
  return [=] { call(cusparseDcsrilu02, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data()); };
}
#pragma GCC diagnostic pop
