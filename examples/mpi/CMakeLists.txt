# Trilinos' headers are slow to compile, and its own libraries do the work.
function(seidel_add_mpi_program name)
  seidel_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE seidel_prebuilt MPI::MPI_CXX)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
endfunction()

# The benchmark and the tests use it too.
add_library(seidel_mpi_solvers STATIC seidel_solve_mpi/trilinos.cpp)
seidel_configure_target(seidel_mpi_solvers)
target_link_libraries(seidel_mpi_solvers PUBLIC seidel_prebuilt seidel_trilinos)
target_compile_options(seidel_mpi_solvers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)

seidel_add_mpi_program(seidel_solve_mpi seidel_solve_mpi/main.cpp)
target_link_libraries(seidel_solve_mpi PRIVATE seidel_mpi_solvers seidel_solve_common)
install(TARGETS seidel_solve_mpi COMPONENT programs OPTIONAL)

seidel_add_mpi_program(with_belos with_belos.cpp)
target_link_libraries(with_belos PRIVATE seidel_trilinos)
seidel_add_mpi_program(with_petsc with_petsc.cpp)
target_link_libraries(with_petsc PRIVATE PkgConfig::PETSc)
seidel_use_prebuilt(with_belos)
seidel_use_prebuilt(with_petsc)

foreach(ranks 1 2 4)
  seidel_add_mpi_test(example.with_belos ${ranks} with_belos)
  seidel_add_mpi_test(example.with_petsc ${ranks} with_petsc -ksp_type cg -pc_type seidel -pc_seidel_method natural)
  seidel_add_mpi_test(example.with_petsc_in_gamg ${ranks} with_petsc -pc_type gamg -mg_levels_ksp_type richardson
                      -mg_levels_pc_type seidel)
endforeach()
