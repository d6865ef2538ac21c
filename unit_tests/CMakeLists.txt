find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

add_library(seidel_test_common OBJECT common/exact_reference.cpp common/main.cpp common/recipes.cpp common/reference.cpp)
seidel_configure_target(seidel_test_common)
target_include_directories(seidel_test_common PUBLIC .)
target_link_libraries(seidel_test_common PUBLIC seidel_prebuilt GTest::gtest Threads::Threads)

add_executable(
  seidel_unit_tests
  support/columns_test.cpp
  support/integers_test.cpp
  support/openmp_threads_test.cpp
  launch/call_order_test.cpp
  launch/capture_test.cpp
  launch/decide_test.cpp
  launch/decide_property_test.cpp
  launch/launch_test.cpp
  launch/plan_cache_test.cpp
  reduce/exact_test.cpp
  reduce/fold_test.cpp
  reduce/multivectors_test.cpp
  reduce/reduce_test.cpp
  reduce/segments_test.cpp
  reduce/thread_count_test.cpp
  reduce/vectors_test.cpp
  sparse/residual_norm_test.cpp
  sparse/spmv_test.cpp
  ordering/first_fit_test.cpp
  smoother/any_smoother_test.cpp
  smoother/asynchrony_test.cpp
  smoother/automatic_order_test.cpp
  smoother/bad_input_test.cpp
  smoother/blocks_test.cpp
  smoother/chebyshev_test.cpp
  smoother/diagonal_test.cpp
  smoother/halo_test.cpp
  smoother/method_types_test.cpp
  smoother/methods_test.cpp
  smoother/orders_test.cpp
  smoother/sweep_test.cpp
  smoother/types_test.cpp
  smoother/wavefront_test.cpp
  program/compiler_test.cpp
  program/executor_test.cpp
  program/random_programs_test.cpp
  solver/eisenstat_test.cpp
  solver/failures_test.cpp
  solver/scaling_test.cpp
  solver/solver_test.cpp
  io/corpus_test.cpp
  io/matrix_market_test.cpp
  io/model_problems_test.cpp)
seidel_configure_target(seidel_unit_tests)
# Parsing Kokkos and instantiating what the tests share is most of a file's time.
set_target_properties(seidel_unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
target_link_libraries(seidel_unit_tests PRIVATE seidel_test_common)
if(SEIDEL_BUILD_PROGRAMS)
  find_package(nlohmann_json REQUIRED)
  target_sources(seidel_unit_tests PRIVATE executables/seidel_hpcg_test.cpp executables/seidel_solve_files_test.cpp
                                           executables/seidel_solve_test.cpp)
  target_link_libraries(seidel_unit_tests PRIVATE nlohmann_json::nlohmann_json)
  add_dependencies(seidel_unit_tests seidel_hpcg seidel_solve)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
  # Halves the build. The smoothers come from seidel_prebuilt, and the benchmarks check the rest fully optimized.
  target_compile_options(seidel_unit_tests PRIVATE -O1)
endif()
gtest_discover_tests(seidel_unit_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_executable(seidel_out_of_memory_tests smoother/out_of_memory_test.cpp)
seidel_configure_target(seidel_out_of_memory_tests)
target_link_libraries(seidel_out_of_memory_tests PRIVATE seidel_test_common)
target_compile_options(seidel_out_of_memory_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O0>)
add_test(NAME OutOfMemory COMMAND seidel_out_of_memory_tests)

# It needs 70 GB on the device, so it is built and run only on request.
add_executable(seidel_large_tests EXCLUDE_FROM_ALL smoother/large_indices_test.cpp)
seidel_configure_target(seidel_large_tests)
target_link_libraries(seidel_large_tests PRIVATE seidel_test_common)

if(seidel_kokkos_kernels)
  add_executable(seidel_interop_tests interop/drop_in_test.cpp interop/matrices_test.cpp interop/same_meaning_test.cpp)
  seidel_configure_interop(seidel_interop_tests)
  target_link_libraries(seidel_interop_tests PRIVATE seidel_test_common)
  gtest_discover_tests(seidel_interop_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_executable(seidel_fast_math_test support/fast_math_test.cpp)
  seidel_configure_target(seidel_fast_math_test)
  target_compile_options(seidel_fast_math_test PRIVATE -ffast-math)
  target_link_libraries(seidel_fast_math_test PRIVATE GTest::gtest_main)
  add_test(NAME FastMath.FiniteChecksStillWork COMMAND seidel_fast_math_test)

  add_library(seidel_exact_under_fast_math OBJECT EXCLUDE_FROM_ALL reduce/exact_under_fast_math.cpp)
  seidel_configure_target(seidel_exact_under_fast_math)
  target_compile_options(seidel_exact_under_fast_math PRIVATE -ffast-math)
  add_test(NAME FastMath.ExactSumsRefuseToCompile
           COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target seidel_exact_under_fast_math)
  set_tests_properties(FastMath.ExactSumsRefuseToCompile PROPERTIES PASS_REGULAR_EXPRESSION "cannot be compiled with -ffast-math")
endif()

add_executable(seidel_late_finalize reduce/late_finalize.cpp)
seidel_configure_target(seidel_late_finalize)
add_test(NAME Workspace.IsFreedByAFinalizeAtExit COMMAND seidel_late_finalize)
