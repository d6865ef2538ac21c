# The benchmark and the tests use it too.
add_library(seidel_mpi_solvers STATIC seidel_solve_mpi/trilinos.cpp)
seidel_configure_target(seidel_mpi_solvers)
target_link_libraries(seidel_mpi_solvers PUBLIC seidel_adapters seidel_trilinos)
target_compile_options(seidel_mpi_solvers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)

seidel_add_mpi_program(seidel_solve_mpi seidel_solve_mpi/main.cpp)
target_link_libraries(seidel_solve_mpi PRIVATE seidel_mpi_solvers seidel_solve_common)
install(TARGETS seidel_solve_mpi COMPONENT programs OPTIONAL)
