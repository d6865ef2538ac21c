// PETSc calls this when it loads libseidel_petsc, and takes the function's name from the library's.
#include <seidel/interop/petsc.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) PetscErrorCode PetscDLLibraryRegister_seidel_petsc() {
  return seidel::petsc::register_pc();
}
