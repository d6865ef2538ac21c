find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(benchmark QUIET)

# Not part of seidel_programs: Kokkos Kernels' Gauss-Seidel takes nvcc minutes. The tests run the benchmarks' own
# checks of their results, and judge no time.
function(seidel_add_benchmark name cuda_library)
  add_executable(${name} ${ARGN})
  seidel_configure_target(${name})
  target_link_libraries(${name} PRIVATE CLI11::CLI11 ${seidel_kokkos_kernels})
  if("CUDA" IN_LIST Kokkos_DEVICES)
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(${name} PRIVATE CUDA::${cuda_library})
  endif()
endfunction()

seidel_add_benchmark(seidel_perf_reduce cublas reduce.cpp reduction_peers.cpp)
add_test(NAME perf.reduce_checks_its_results COMMAND seidel_perf_reduce --sizes 20000 --matrices circuit:100)

seidel_add_benchmark(seidel_perf_program cudart program.cpp)
target_link_libraries(seidel_perf_program PRIVATE seidel_solvers)
add_test(NAME perf.program_checks_its_results COMMAND seidel_perf_program poisson:12 --instructions 1000)

seidel_add_benchmark(seidel_perf_scaling cudart scaling.cpp)
target_link_libraries(seidel_perf_scaling PRIVATE seidel_solvers)
add_test(NAME perf.scaling_checks_its_results COMMAND seidel_perf_scaling hpcg:4 hpcg:8 arrow:60 arrow:600 dense:20 dense:66)

seidel_add_benchmark(seidel_perf_read cudart read.cpp)
add_test(NAME perf.read_checks_its_results COMMAND seidel_perf_read weighted:mesh:6)

add_library(seidel_peers OBJECT kokkos_kernels_peers.cpp)
seidel_configure_target(seidel_peers)
target_link_libraries(seidel_peers PRIVATE ${seidel_kokkos_kernels})

seidel_add_benchmark(seidel_hpcg cusparse hpcg/main.cpp)
target_link_libraries(seidel_hpcg PRIVATE seidel_peers seidel_multigrid nlohmann_json::nlohmann_json)

seidel_add_benchmark(seidel_perf_levels cusparse levels.cpp)
target_link_libraries(seidel_perf_levels PRIVATE seidel_peers seidel_solvers)

seidel_add_benchmark(seidel_perf_cycles cusparse cycles.cpp)
target_link_libraries(seidel_perf_cycles PRIVATE seidel_multigrid)

set(SEIDEL_AMGCL_INCLUDE_DIR "" CACHE PATH "AMGCL's headers, to make it a peer in seidel_perf_aggregation")
set(SEIDEL_HYPRE_INCLUDE_DIR "" CACHE PATH "hypre's headers, to make it a peer in seidel_perf_aggregation")
seidel_add_benchmark(seidel_perf_aggregation cudart aggregation/main.cpp aggregation/amgcl.cpp aggregation/hypre.cpp)
target_link_libraries(seidel_perf_aggregation PRIVATE seidel_multigrid)
target_include_directories(seidel_perf_aggregation SYSTEM PRIVATE ${SEIDEL_AMGCL_INCLUDE_DIR} ${SEIDEL_HYPRE_INCLUDE_DIR})
if(SEIDEL_AMGCL_INCLUDE_DIR)
  target_compile_definitions(seidel_perf_aggregation PRIVATE SEIDEL_HAS_AMGCL)
endif()
if(SEIDEL_HYPRE_INCLUDE_DIR)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_compile_definitions(seidel_perf_aggregation PRIVATE SEIDEL_HAS_HYPRE)
  target_link_libraries(seidel_perf_aggregation PRIVATE HYPRE MPI::MPI_CXX)
else()
  add_test(NAME perf.aggregation_checks_its_results COMMAND seidel_perf_aggregation poisson:12 blocks:6)
endif()

seidel_add_benchmark(seidel_perf_kernels cusparse kernels.cpp kokkos_kernels_products.cpp)
target_link_libraries(seidel_perf_kernels PRIVATE seidel_solvers)
add_test(NAME perf.kernels_checks_its_results COMMAND seidel_perf_kernels blocks:5)

if(benchmark_FOUND)
  seidel_add_benchmark(seidel_perf_sweep cusparse sweep.cpp)
  target_link_libraries(seidel_perf_sweep PRIVATE seidel_peers seidel_solvers benchmark::benchmark)
  add_test(NAME perf.sweep_checks_its_results
           COMMAND seidel_perf_sweep hpcg:8 weighted:mesh:8 shuffled:circuit:40 tridiagonal:100 --benchmark_out=sweep.json)
else()
  message(STATUS "Google Benchmark not found: seidel_perf_sweep is left out")
endif()

if(seidel_kokkos_kernels)
  set_property(SOURCE kokkos_kernels_peers.cpp kokkos_kernels_products.cpp read.cpp reduction_peers.cpp PROPERTY COMPILE_DEFINITIONS SEIDEL_HAS_KOKKOS_KERNELS)
endif()
if(seidel_kokkos_kernels AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC reports these from inside Kokkos Kernels' headers, system headers though they are.
  set_property(SOURCE kokkos_kernels_peers.cpp PROPERTY COMPILE_OPTIONS -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
