#pragma once

#include <petscksp.h>
#include <seidel/interop/petsc.hpp>
#include "partition.hpp"

namespace test {

using seidel::detail::must;
using seidel::detail::Owned;

inline constexpr bool petsc_is_complex = !std::is_floating_point_v<PetscScalar>;

inline PetscScalar to_petsc(const Number& value) {
#ifdef PETSC_USE_COMPLEX
  return PetscCMPLX(value.real(), value.imag());
#else
  return value.real();
#endif
}

inline Numbers from_petsc(const PetscScalar* values, std::size_t count) {
  Numbers numbers;
  for (std::size_t i = 0; i < count; ++i)
    numbers.emplace_back(PetscRealPart(values[i]), PetscImaginaryPart(values[i]));
  return numbers;
}

/// A KSP on one matrix, set from options.
class PetscSolver {
 public:
  PetscSolver(const Matrix& A, const Partition& partition, const std::string& options, int block_size = 1)
      : partition_(partition) {
    must(PetscOptionsClear(nullptr));
    // PCSOR would sweep rows of the same pattern as blocks.
    must(PetscOptionsInsertString(nullptr, ("-mat_no_inode " + options).c_str()));
    const auto rows = static_cast<PetscInt>(partition.own().size());
    must(MatCreate(PETSC_COMM_WORLD, matrix.out()));
    must(MatSetSizes(matrix, rows, rows, A.num_cols, A.num_cols));
    must(MatSetBlockSize(matrix, block_size));
    must(MatSetFromOptions(matrix));
    must(MatSetUp(matrix));
    must(MatSetOption(matrix, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    fill(A);
    must(MatCreateVecs(matrix, x.out(), b.out()));
    must(KSPCreate(PETSC_COMM_WORLD, ksp.out()));
    must(KSPSetOperators(ksp, matrix, matrix));
    must(KSPSetFromOptions(ksp));
    must(KSPGetPC(ksp, &pc));
  }

  void fill(const Matrix& A) const {
    for (const int row : partition_.own()) {
      for (const auto& [column, value] : A.rows[row])
        must(MatSetValue(matrix, row, column, to_petsc(value), INSERT_VALUES));
    }
    must(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    must(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  }

  Numbers precondition(const Numbers& rhs, PetscErrorCode (*apply)(PC, Vec, Vec) = PCApply) const {
    set(b, rhs);
    set(x, Numbers(rhs.size(), test::nan));
    must(apply(pc, b, x));
    return own_x();
  }

  Numbers solve(const Numbers& start, const Numbers& rhs) const {
    set(b, rhs);
    set(x, start);
    must(KSPSolve(ksp, b, x));
    return own_x();
  }

  int iterations() const {
    PetscInt count = 0;
    must(KSPGetIterationNumber(ksp, &count));
    return static_cast<int>(count);
  }

  void set(Vec vector, const Numbers& whole) const {
    PetscScalar* values = nullptr;
    must(VecGetArray(vector, &values));
    for (std::size_t i = 0; i < partition_.own().size(); ++i)
      values[i] = to_petsc(whole[partition_.own()[i]]);
    must(VecRestoreArray(vector, &values));
  }

  Owned<Mat, MatDestroy> matrix;
  Owned<Vec, VecDestroy> x, b;
  Owned<KSP, KSPDestroy> ksp;
  PC pc = nullptr;

 private:
  Numbers own_x() const {
    const PetscScalar* values = nullptr;
    must(VecGetArrayRead(x, &values));
    Numbers own = from_petsc(values, partition_.own().size());
    must(VecRestoreArrayRead(x, &values));
    return own;
  }

  Partition partition_;
};

}  // namespace test
