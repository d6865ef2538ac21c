# What Seidel's own executables share. None of it reaches a project that only links the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Kokkos Kernels is optional. One that the system happens to have may belong to another Kokkos, so
# look only beside ours and where the user points.
if(NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels QUIET HINTS ${Kokkos_DIR}/../KokkosKernels NO_CMAKE_SYSTEM_PATH
               NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_PACKAGE_REGISTRY)
endif()
set(seidel_kokkos_kernels "")
foreach(candidate Kokkos::kokkoskernels KokkosKernels::kokkoskernels trilinos_kokkoskernels)
  if(TARGET ${candidate} AND NOT seidel_kokkos_kernels)
    set(seidel_kokkos_kernels ${candidate})
  endif()
endforeach()
if(NOT seidel_kokkos_kernels)
  message(STATUS "Kokkos Kernels not found: its tests and benchmark peers are left out")
endif()

if(NOT SEIDEL_STAND_IN MATCHES "^(hip64|hip32|sycl)?$")
  message(FATAL_ERROR "SEIDEL_STAND_IN is '${SEIDEL_STAND_IN}', but must be hip64, hip32, sycl or empty")
endif()

function(seidel_configure_target name)
  target_link_libraries(${name} PRIVATE Seidel::seidel)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  if(SEIDEL_STAND_IN)
    target_compile_definitions(${name} PRIVATE SEIDEL_STAND_IN=${SEIDEL_STAND_IN})
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SEIDEL_WARNINGS_AS_ERRORS}>:-Werror>)
    if(SEIDEL_QUICK_BUILD AND NOT name MATCHES "^seidel_(smoothers|adapters|perf_reduce)$")
      if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/unit_tests$")
        target_compile_options(${name} PRIVATE -O1)
      else()
        target_compile_options(${name} PRIVATE -Og)
      endif()
    endif()
  endif()
endfunction()

# seidel_add_program(NAME SOURCE...): an executable that scripts/quickstart builds.
add_custom_target(seidel_programs)
function(seidel_add_program name)
  add_executable(${name} ${ARGN})
  seidel_configure_target(${name})
  add_dependencies(seidel_programs ${name})
endfunction()

# An executable that uses Kokkos Kernels, and that the target seidel_interop builds.
add_custom_target(seidel_interop)
function(seidel_configure_interop name)
  seidel_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${seidel_kokkos_kernels})
  add_dependencies(seidel_interop ${name})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # These are not timed, and optimizing Kokkos Kernels' Gauss-Seidel takes minutes.
    target_compile_options(${name} PRIVATE -O0)
  endif()
endfunction()

# Trilinos' headers are slow to compile, and its own libraries do the work.
function(seidel_add_mpi_program name)
  seidel_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE seidel_adapters MPI::MPI_CXX)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O1>)
endfunction()
