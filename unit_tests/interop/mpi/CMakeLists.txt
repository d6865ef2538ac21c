find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(seidel_mpi_tests main.cpp ifpack2_keys_test.cpp muelu_test.cpp petsc_multigrid_test.cpp petsc_test.cpp
                                tpetra_exact_test.cpp tpetra_matrices_test.cpp tpetra_test.cpp
                                ../../common/exact_reference.cpp ../../common/recipes.cpp ../../common/reference.cpp)
seidel_configure_target(seidel_mpi_tests)
set_target_properties(seidel_mpi_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(seidel_mpi_tests PRIVATE ../..)
target_link_libraries(seidel_mpi_tests PRIVATE seidel_adapters seidel_trilinos Seidel::petsc GTest::gtest)
target_compile_options(seidel_mpi_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O0>)
foreach(ranks 1 2 4)
  seidel_add_mpi_test(Mpi ${ranks} seidel_mpi_tests)
endforeach()

if(SEIDEL_BUILD_PETSC_PLUGIN)
  add_executable(seidel_unchanged_program unchanged_program.cpp)
  target_link_libraries(seidel_unchanged_program PRIVATE PkgConfig::SeidelPetsc MPI::MPI_CXX)
  seidel_add_mpi_test(PetscPlugin 2 seidel_unchanged_program -dll_append $<TARGET_FILE:seidel_petsc> -pc_type seidel)
endif()

add_executable(seidel_solve_mpi_tests ../../executables/seidel_solve_mpi_test.cpp)
seidel_configure_target(seidel_solve_mpi_tests)
target_include_directories(seidel_solve_mpi_tests PRIVATE ../..)
target_link_libraries(seidel_solve_mpi_tests PRIVATE GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_options(seidel_solve_mpi_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O0>)
add_dependencies(seidel_solve_mpi_tests seidel_solve_mpi)
add_test(NAME SeidelSolveMpi COMMAND seidel_solve_mpi_tests)
set_tests_properties(SeidelSolveMpi PROPERTIES ENVIRONMENT LOCAL_MPIRUN=${PROJECT_SOURCE_DIR}/scripts/local-mpirun)
