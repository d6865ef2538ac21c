# What seidel_solve and seidel_solve_mpi share: the command line and the input files.
find_package(CLI11 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(seidel_solve_common STATIC arguments.cpp bare_numbers.cpp unpack.cpp)
seidel_configure_target(seidel_solve_common)
target_link_libraries(seidel_solve_common PUBLIC nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11 LibArchive::LibArchive)

if(SEIDEL_BUILD_PROGRAMS)
  find_package(Threads REQUIRED)
  seidel_add_program(seidel_solve main.cpp report.cpp run_real.cpp run_complex.cpp)
  target_link_libraries(seidel_solve PRIVATE seidel_multigrid seidel_solve_common Threads::Threads)
  install(TARGETS seidel_solve COMPONENT programs OPTIONAL)
endif()
