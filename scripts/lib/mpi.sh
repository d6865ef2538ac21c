# shellcheck shell=bash
# The distribution's Trilinos, PETSc and MPI.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# Matches the paths of the C++ files that need them.
export mpi_files='/mpi/|tpetra|teuchos|ifpack2|petsc'

install_mpi_packages() {
  # Ifpack2's CMake files include those of all these parts of Trilinos.
  install_packages iproute2 pkg-config openmpi-bin libopenmpi-dev libpetsc-real-dev \
    libtrilinos-{amesos2,aztecoo,belos,epetra,epetraext,ifpack2,kokkos,kokkos-kernels,rtop,shylu}-dev \
    libtrilinos-{teuchos,thyra,tpetra,trilinosss,triutils,xpetra,zoltan,zoltan2}-dev
}

mpi_include_flags() {
  echo "-isystem /usr/include/trilinos $(pkg-config --cflags-only-I PETSc mpi-cxx | sed 's/-I/-isystem /g')"
}
