find_package(CLI11 REQUIRED)

# Not part of seidel_programs: Kokkos Kernels' Gauss-Seidel takes nvcc minutes.
add_executable(seidel_perf_sweep sweep.cpp kokkos_kernels_peers.cpp)
add_executable(seidel_perf_reduce reduce.cpp reduction_peers.cpp)
foreach(program seidel_perf_sweep seidel_perf_reduce)
  seidel_configure_target(${program})
  target_link_libraries(${program} PRIVATE CLI11::CLI11 ${seidel_kokkos_kernels})
endforeach()
target_link_libraries(seidel_perf_sweep PRIVATE seidel_prebuilt)

if(seidel_kokkos_kernels)
  set_property(SOURCE kokkos_kernels_peers.cpp reduction_peers.cpp PROPERTY COMPILE_DEFINITIONS SEIDEL_HAS_KOKKOS_KERNELS)
endif()
if(seidel_kokkos_kernels AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC reports these from inside Kokkos Kernels' headers, system headers though they are.
  set_property(SOURCE kokkos_kernels_peers.cpp PROPERTY COMPILE_OPTIONS -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(seidel_perf_sweep PRIVATE CUDA::cusparse)
  target_link_libraries(seidel_perf_reduce PRIVATE CUDA::cublas)
endif()

# These run the benchmarks' own checks of their results. No time is judged.
add_test(NAME perf.sweep_checks_its_results COMMAND seidel_perf_sweep hpcg:8 mesh:8 circuit:40)
add_test(NAME perf.reduce_checks_its_results COMMAND seidel_perf_reduce --sizes 20000 --matrices circuit:100)
