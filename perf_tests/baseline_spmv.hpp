// The SpMV that sweeps are measured against: cuSPARSE's on CUDA, and a plain loop elsewhere.
#pragma once

#include <seidel/sparse/csr.hpp>
#include "timing.hpp"
#include "types.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "cusparse.hpp"

inline constexpr const char* baseline_spmv_name = "cuSPARSE SpMV";

inline Operator cusparse_spmv(const seidel::CsrMatrix<>& A, cusparseSpMVAlg_t algorithm, const Vector& some_y,
                              const Vector& some_x) {
  const auto call = [algorithm, handle = cusparse_handle(), matrix = cusparse_matrix(A),
                     output = cusparse_vector(some_y), input = cusparse_vector(some_x)](
                        auto function, const Vector& y, const Vector& x, auto last_argument) {
    const double one = 1;
    const double zero = 0;
    check_cusparse(cusparseDnVecSetValues(output.get(), y.data()));
    check_cusparse(cusparseDnVecSetValues(input.get(), x.data()));
    check_cusparse(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
                            &zero, output.get(), CUDA_R_64F, algorithm, last_argument));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, some_y, some_x, &bytes);
  const Kokkos::View<char*> buffer("cuSPARSE buffer", bytes);
#if CUSPARSE_VERSION >= 12300
  call(cusparseSpMV_preprocess, some_y, some_x, buffer.data());
#endif
  return [=](const Vector& y, const Vector& x) { call(cusparseSpMV, y, x, buffer.data()); };
}

/// The faster of cuSPARSE's two algorithms, preprocessed.
inline Operator baseline_spmv(const seidel::CsrMatrix<>& A) {
  const Vector y("y", A.num_rows), x("x", A.num_cols);
  Kokkos::deep_copy(x, 0.3);
  const Operator first = cusparse_spmv(A, CUSPARSE_SPMV_CSR_ALG1, y, x);
  const Operator second = cusparse_spmv(A, CUSPARSE_SPMV_CSR_ALG2, y, x);
  return median_milliseconds([&] { first(y, x); }) < median_milliseconds([&] { second(y, x); }) ? first
                                                                                                : second;
}
#else
inline constexpr const char* baseline_spmv_name = "plain SpMV";

inline void multiply_plainly(const Vector& y, const seidel::CsrMatrix<>& A, const Vector& x) {
  Kokkos::parallel_for(
      "plain SpMV", Kokkos::RangePolicy<Space>(0, y.extent(0)), KOKKOS_LAMBDA(int row) {
        double sum = 0;
        for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) sum += A.values(k) * x(A.entries(k));
        y(row) = sum;
      });
}

inline Operator baseline_spmv(const seidel::CsrMatrix<>& A) {
  return [A](const Vector& y, const Vector& x) { multiply_plainly(y, A, x); };
}
#endif
