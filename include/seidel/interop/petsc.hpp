// Any Seidel smoother as a PETSc preconditioner. docs/interop.md describes it.
#pragma once

#include <seidel/interop/detail/petsc_pc.hpp>

namespace seidel::petsc {

/// Makes `-pc_type seidel` known. Call it on every rank, after PetscInitialize.
///
/// A matrix on a GPU is swept there, on Kokkos' default space, and any other on `Space`. Kokkos is started at
/// the first setup if it is not running, and is then finalized with PETSc.
template <class Space = Kokkos::DefaultHostExecutionSpace>
PetscErrorCode register_pc() {
  static_assert(detail::can_access<Space, Kokkos::HostSpace>,
                "seidel::petsc::register_pc takes a host execution space.");
  return PCRegister("seidel", detail::PetscPc<Space>::create);
}

}  // namespace seidel::petsc
