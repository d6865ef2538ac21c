// A program with a Kokkos of its own must end cleanly, although PETSc may load another.
#include <petscsys.h>
#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  return PetscFinalize();
}
