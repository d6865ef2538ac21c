// cuSPARSE's two triangular solves, the peer of a symmetric sweep in the natural order. Only for CUDA builds.
#pragma once

#include <vector>
#include "checks.hpp"
#include "cusparse.hpp"
#include "timing.hpp"

/// x = inverse(T) b, for one triangle T of A with its diagonal, stored on its own and analyzed beforehand.
class TriangularSolve {
 public:
  TriangularSolve(const seidel::CsrMatrix<>& A, cusparseFillMode_t side, const Vector& x, const Vector& b)
      : triangle_(triangle_of(A, side)), x_(cusparse_vector(x)), b_(cusparse_vector(b)) {
    check_cusparse(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &side, sizeof(side)));
    cusparseSpSVDescr_t plan = nullptr;
    check_cusparse(cusparseSpSV_createDescr(&plan));
    plan_ = {plan, cusparseSpSV_destroyDescr};
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    buffer_ = Kokkos::View<char*>("cuSPARSE buffer", bytes);
    call(cusparseSpSV_analysis, buffer_.data());
  }

  void operator()() const { call(cusparseSpSV_solve); }

 private:
  static seidel::CsrMatrix<> triangle_of(const seidel::CsrMatrix<>& A, cusparseFillMode_t side) {
    const auto row_map = on_host(A.row_map);
    const auto entries = on_host(A.entries);
    const auto values = on_host(A.values);
    std::vector<int> kept_row_map{0}, kept_entries;
    std::vector<double> kept_values;
    for (int row = 0; row < A.num_rows; ++row) {
      for (int k = row_map(row); k < row_map(row + 1); ++k) {
        if (side == CUSPARSE_FILL_MODE_LOWER ? entries(k) > row : entries(k) < row) continue;
        kept_entries.push_back(entries(k));
        kept_values.push_back(values(k));
      }
      kept_row_map.push_back(static_cast<int>(kept_entries.size()));
    }
    return seidel::csr(A.num_rows, A.num_cols, on_device(kept_row_map), on_device(kept_entries),
                       on_device(kept_values));
  }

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
  const TriangularSolve forward(A, CUSPARSE_FILL_MODE_LOWER, y, b);
  const TriangularSolve backward(A, CUSPARSE_FILL_MODE_UPPER, z, y);
  return median_milliseconds([&] {
    forward();
    backward();
  });
}
