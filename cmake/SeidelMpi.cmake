# What Seidel's own MPI programs and tests need. Trilinos brings its Kokkos.

find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Ifpack2 REQUIRED)

# Ifpack2_LIBRARIES would also name the libraries of its optional partners, which need not be installed.
add_library(seidel_trilinos INTERFACE)
find_path(seidel_trilinos_headers Ifpack2_Relaxation.hpp HINTS ${Ifpack2_INCLUDE_DIRS} PATH_SUFFIXES trilinos REQUIRED)
target_include_directories(seidel_trilinos SYSTEM INTERFACE ${seidel_trilinos_headers})
target_link_libraries(seidel_trilinos INTERFACE MPI::MPI_CXX)
set(required muelu-adapters muelu xpetra ifpack2 belostpetra belos tpetra tpetraclassic kokkoskernels teuchoskokkoscomm
             teuchoskokkoscompat teuchosnumerics teuchoscomm teuchosparameterlist teuchoscore kokkoscontainers)
foreach(name ${required} muelu-interface xpetra-sup) # the last two are older versions'
  find_library(seidel_${name}_library NAMES trilinos_${name} ${name} HINTS ${Ifpack2_LIBRARY_DIRS})
  if(seidel_${name}_library)
    target_link_libraries(seidel_trilinos INTERFACE ${seidel_${name}_library})
  elseif(name IN_LIST required)
    message(FATAL_ERROR "SEIDEL_BUILD_MPI needs Trilinos' library ${name}, which was not found")
  endif()
endforeach()

# seidel_add_mpi_test(NAME RANKS TARGET ARGUMENT...)
function(seidel_add_mpi_test name ranks target)
  add_test(NAME ${name}.on_${ranks}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/local-mpirun ${ranks} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name}.on_${ranks} PROPERTIES PROCESSORS ${ranks})
endfunction()
