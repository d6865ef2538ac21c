find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

add_library(seidel_test_common OBJECT common/exact_reference.cpp common/main.cpp common/recipes.cpp common/reference.cpp)
seidel_configure_target(seidel_test_common)
target_include_directories(seidel_test_common PUBLIC .)
target_link_libraries(seidel_test_common PUBLIC seidel_prebuilt GTest::gtest Threads::Threads)

add_executable(seidel_unit_tests)
seidel_configure_target(seidel_unit_tests)
target_link_libraries(seidel_unit_tests PRIVATE seidel_test_common)

# seidel_add_tests(FOLDER NAME...): each FOLDER/NAME_test.cpp joins seidel_unit_tests, and seidel_FOLDER_tests, which
# scripts/test-folder builds.
function(seidel_add_tests folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0_test.cpp")
  set(objects seidel_${folder}_objects)
  add_library(${objects} OBJECT ${ARGN})
  seidel_configure_target(${objects})
  # Parsing Kokkos and instantiating what the tests share is most of a file's time.
  set_target_properties(${objects} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_link_libraries(${objects} PRIVATE seidel_test_common)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
    # Halves the build. The smoothers come from seidel_prebuilt, and the benchmarks check the rest fully optimized.
    target_compile_options(${objects} PRIVATE -O1)
  endif()
  target_link_libraries(seidel_unit_tests PRIVATE ${objects})
  add_executable(seidel_${folder}_tests EXCLUDE_FROM_ALL)
  target_link_libraries(seidel_${folder}_tests PRIVATE ${objects} seidel_test_common)
endfunction()

seidel_add_tests(support columns integers openmp_threads)
seidel_add_tests(launch call_order capture decide decide_property lane_sums launch plan_cache subgroup)
seidel_add_tests(reduce exact fold multivectors reduce segments thread_count vectors)
seidel_add_tests(sparse residual_norm spmv)
seidel_add_tests(ordering first_fit tiles)
seidel_add_tests(prepared bundles layout nodes prepared_matrix)
seidel_add_tests(smoother any_smoother asynchrony automatic_order bad_input blocks chebyshev diagonal factors halo
                 method_types methods orders singular_blocks sweep triangular_solver types)
seidel_add_tests(program compiler executor random_programs)
seidel_add_tests(solver eisenstat failures operators scaling solver)
seidel_add_tests(io corpus matrix_market model_problems)
if(SEIDEL_BUILD_PROGRAMS)
  find_package(nlohmann_json REQUIRED)
  seidel_add_tests(executables seidel_hpcg seidel_perf_levels seidel_solve_files seidel_solve)
  target_link_libraries(seidel_executables_objects PRIVATE nlohmann_json::nlohmann_json)
  add_dependencies(seidel_executables_tests seidel_hpcg seidel_perf_levels seidel_solve)
  add_dependencies(seidel_unit_tests seidel_hpcg seidel_perf_levels seidel_solve)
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
