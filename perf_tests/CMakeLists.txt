find_package(CLI11 REQUIRED)

# Not part of seidel_programs: Kokkos Kernels' Gauss-Seidel takes nvcc minutes.
add_executable(seidel_perf_sweep sweep.cpp kokkos_kernels_peers.cpp)
seidel_configure_target(seidel_perf_sweep)
target_link_libraries(seidel_perf_sweep PRIVATE CLI11::CLI11 ${seidel_kokkos_kernels})
if(seidel_kokkos_kernels)
  set_property(SOURCE kokkos_kernels_peers.cpp PROPERTY COMPILE_DEFINITIONS SEIDEL_HAS_KOKKOS_KERNELS)
endif()
if(seidel_kokkos_kernels AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC reports these from inside Kokkos Kernels' headers, system headers though they are.
  set_property(SOURCE kokkos_kernels_peers.cpp PROPERTY COMPILE_OPTIONS -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(seidel_perf_sweep PRIVATE CUDA::cusparse)
endif()

# Runs the benchmark's own checks of its results. No time is judged.
add_test(NAME perf.sweep_checks_its_results COMMAND seidel_perf_sweep hpcg:8 mesh:8 circuit:40)
