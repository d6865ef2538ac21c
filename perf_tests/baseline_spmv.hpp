// The SpMV that sweeps are measured against: cuSPARSE's on CUDA, and a plain loop elsewhere.
#pragma once

#include <algorithm>
#include <seidel/sparse/csr.hpp>
#include "timing.hpp"
#include "types.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "cusparse.hpp"

inline constexpr const char* baseline_spmv_name = "cuSPARSE SpMV";

inline double time_cusparse(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& x,
                            cusparseSpMVAlg_t algorithm) {
  const auto handle = cusparse_handle();
  const auto matrix = cusparse_matrix(A);
  const auto input = cusparse_vector(x);
  const auto output = cusparse_vector(y);
  const double one = 1;
  const double zero = 0;
  const auto call = [&](auto function, auto last_argument) {
    check_cusparse(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
                            &zero, output.get(), CUDA_R_64F, algorithm, last_argument));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const Kokkos::View<char*> buffer("cuSPARSE buffer", bytes);
#if CUSPARSE_VERSION >= 12300
  call(cusparseSpMV_preprocess, buffer.data());
#endif
  return median_milliseconds([&] { call(cusparseSpMV, buffer.data()); });
}

/// Sets y = A x, and returns the milliseconds of the faster of cuSPARSE's two algorithms, preprocessed.
inline double time_baseline_spmv(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& x) {
  return std::min(time_cusparse(y, A, x, CUSPARSE_SPMV_CSR_ALG1),
                  time_cusparse(y, A, x, CUSPARSE_SPMV_CSR_ALG2));
}
#else
inline constexpr const char* baseline_spmv_name = "plain SpMV";

/// Sets y = A x, and returns the milliseconds that it takes.
inline double time_baseline_spmv(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& x) {
  const auto multiply_row = KOKKOS_LAMBDA(int row) {
    double sum = 0;
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) sum += A.values(k) * x(A.entries(k));
    y(row) = sum;
  };
  return median_milliseconds(
      [&] { Kokkos::parallel_for("plain SpMV", Kokkos::RangePolicy<Space>(0, y.extent(0)), multiply_row); });
}
#endif
