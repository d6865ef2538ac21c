# shellcheck shell=bash
# The distribution's Trilinos, PETSc and MPI.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# Matches the paths of the C++ files that need them.
export mpi_files='/mpi/|tpetra|muelu|teuchos|ifpack2|petsc'

# Ifpack2's CMake files include those of most of these.
trilinos_parts=(amesos2 aztecoo belos epetra epetraext ifpack2 kokkos kokkos-kernels muelu rtop shylu teuchos thyra tpetra
  trilinosss triutils xpetra zoltan zoltan2)

install_mpi_packages() {
  local parts=("${trilinos_parts[@]/#/libtrilinos-}")
  install_packages iproute2 pkg-config openmpi-bin libopenmpi-dev libpetsc-real-dev "${parts[@]/%/-dev}"
}

mpi_include_flags() {
  echo "-isystem /usr/include/trilinos $(pkg-config --cflags-only-I PETSc mpi-cxx | sed 's/-I/-isystem /g')"
}
