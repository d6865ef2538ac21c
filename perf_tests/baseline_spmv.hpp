// The SpMV that sweeps are measured against: cuSPARSE's on CUDA, and a plain loop elsewhere.
#pragma once

#include <algorithm>
#include <seidel/sparse/csr.hpp>
#include "timing.hpp"
#include "types.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cusparse.h>

inline constexpr const char* baseline_spmv_name = "cuSPARSE SpMV";

inline void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw seidel::Error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

inline double time_cusparse(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& x,
                            cusparseSpMVAlg_t algorithm) {
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t input = nullptr;
  cusparseDnVecDescr_t output = nullptr;
  check_cusparse(cusparseCreate(&handle));
  check_cusparse(cusparseSetStream(handle, Space().cuda_stream()));
  check_cusparse(cusparseCreateCsr(&matrix, A.num_rows, A.num_cols,
                                   static_cast<std::int64_t>(A.values.size()),
                                   const_cast<int*>(A.row_map.data()), const_cast<int*>(A.entries.data()),
                                   const_cast<double*>(A.values.data()), CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check_cusparse(cusparseCreateDnVec(&input, A.num_cols, x.data(), CUDA_R_64F));
  check_cusparse(cusparseCreateDnVec(&output, A.num_rows, y.data(), CUDA_R_64F));

  const double one = 1;
  const double zero = 0;
  const auto call = [&](auto function, auto last_argument) {
    check_cusparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, input, &zero, output,
                            CUDA_R_64F, algorithm, last_argument));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const Kokkos::View<char*> buffer("cuSPARSE buffer", bytes);
#if CUSPARSE_VERSION >= 12300
  call(cusparseSpMV_preprocess, buffer.data());
#endif
  const double time = median_milliseconds([&] { call(cusparseSpMV, buffer.data()); });

  cusparseDestroyDnVec(output);
  cusparseDestroyDnVec(input);
  cusparseDestroySpMat(matrix);
  cusparseDestroy(handle);
  return time;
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
