// Every rank runs every test. So a test must not return early, as ASSERT does, on some ranks alone.
#include <gtest/gtest.h>
#include <seidel/interop/petsc.hpp>
#include "partition.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::GTEST_FLAG(brief) = test::rank() != 0;
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  PetscCall(PetscInitializeNoArguments());
  PetscCall(seidel::petsc::register_pc());
  const int status = RUN_ALL_TESTS();
  PetscCall(PetscFinalize());
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
