// Kokkos Kernels' SpMV and triangular solve, behind an interface that keeps them in one object file. Each is
// empty in a build without Kokkos Kernels.
#pragma once

#include <seidel/sparse/csr.hpp>
#include "types.hpp"

Operator kokkos_kernels_spmv(const seidel::CsrMatrix<>& A);

/// L's rows are sorted, and end with their diagonal.
Operator kokkos_kernels_lower_solve(const seidel::CsrMatrix<>& L);
