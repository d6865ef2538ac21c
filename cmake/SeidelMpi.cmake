# What Seidel's own MPI programs and tests need. Trilinos brings its Kokkos.

find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Ifpack2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc>=3.18)

# Ifpack2_LIBRARIES would also name the libraries of its optional partners, which need not be installed.
add_library(seidel_trilinos INTERFACE)
target_include_directories(seidel_trilinos SYSTEM INTERFACE ${Ifpack2_INCLUDE_DIRS})
target_link_libraries(seidel_trilinos INTERFACE MPI::MPI_CXX)
foreach(name ifpack2 belostpetra belos tpetra tpetraclassic kokkoskernels teuchoskokkoscomm teuchoskokkoscompat
             teuchosnumerics teuchoscomm teuchosparameterlist teuchoscore kokkoscontainers)
  find_library(seidel_${name}_library NAMES trilinos_${name} ${name} HINTS ${Ifpack2_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(seidel_trilinos INTERFACE ${seidel_${name}_library})
endforeach()

# seidel_add_mpi_test(NAME RANKS TARGET ARGUMENT...)
function(seidel_add_mpi_test name ranks target)
  add_test(NAME ${name}.on_${ranks}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/local-mpirun ${ranks} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name}.on_${ranks} PROPERTIES PROCESSORS ${ranks})
endfunction()
