// A PETSc program that knows nothing of Seidel or Kokkos. It fails unless one application of its
// preconditioner solves a diagonal system.
#include <petscksp.h>

int main(int argc, char** argv) {
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  Mat A = nullptr;
  Vec x = nullptr, b = nullptr;
  PC pc = nullptr;
  PetscReal norm = 0;
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, 10, 10, 1, nullptr, 0, nullptr, &A));
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(VecSet(b, 4));
  PetscCall(MatDiagonalSet(A, b, INSERT_VALUES));
  PetscCall(PCCreate(PETSC_COMM_WORLD, &pc));
  PetscCall(PCSetOperators(pc, A, A));
  PetscCall(PCSetFromOptions(pc));
  PetscCall(PCApply(pc, b, x));
  PetscCall(VecShift(x, -1));
  PetscCall(VecNorm(x, NORM_INFINITY, &norm));
  PetscCall(PCDestroy(&pc));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&b));
  PetscCall(MatDestroy(&A));
  PetscCall(PetscFinalize());
  return norm == 0 ? 0 : 1;
}
