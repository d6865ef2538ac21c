find_package(CLI11 REQUIRED)

seidel_add_mpi_program(seidel_perf_mpi main.cpp)
target_link_libraries(seidel_perf_mpi PRIVATE seidel_mpi_solvers Seidel::petsc CLI11::CLI11)
seidel_add_mpi_test(perf.mpi_checks_its_results 2 seidel_perf_mpi hpcg:8 mesh:8)
seidel_add_mpi_test(perf.mpi_multigrid_checks_its_results 2 seidel_perf_mpi --multigrid poisson:14 elastic:10)
