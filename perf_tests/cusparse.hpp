// What the cuSPARSE peers share. Only for CUDA builds.
#pragma once

#include <cusparse.h>
#include <memory>
#include <seidel/sparse/csr.hpp>
#include "types.hpp"

inline void check_cusparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw seidel::Error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

inline std::shared_ptr<cusparseContext> cusparse_handle() {
  cusparseHandle_t handle = nullptr;
  check_cusparse(cusparseCreate(&handle));
  check_cusparse(cusparseSetStream(handle, Space().cuda_stream()));
  return {handle, cusparseDestroy};
}

inline std::shared_ptr<cusparseSpMatDescr> cusparse_matrix(const seidel::CsrMatrix<>& A) {
  cusparseSpMatDescr_t matrix = nullptr;
  check_cusparse(cusparseCreateCsr(&matrix, A.num_rows, A.num_cols,
                                   static_cast<std::int64_t>(A.values.size()),
                                   const_cast<int*>(A.row_map.data()), const_cast<int*>(A.entries.data()),
                                   const_cast<double*>(A.values.data()), CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  return {matrix, [kept = A](cusparseSpMatDescr_t used) { cusparseDestroySpMat(used); }};
}

inline std::shared_ptr<cusparseDnVecDescr> cusparse_vector(const Vector& x) {
  cusparseDnVecDescr_t vector = nullptr;
  check_cusparse(cusparseCreateDnVec(&vector, static_cast<std::int64_t>(x.size()), x.data(), CUDA_R_64F));
  return {vector, cusparseDestroyDnVec};
}
