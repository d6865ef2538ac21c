foreach(example smooth_and_solve choose_a_smoother matrix_files own_kernel power_iteration reductions)
  seidel_add_program(${example} ${example}.cpp)
  add_test(NAME example.${example} COMMAND ${example})
endforeach()

seidel_use_prebuilt(smooth_and_solve)
seidel_use_prebuilt(choose_a_smoother)

if(seidel_kokkos_kernels)
  foreach(library Seidel KokkosKernels)
    string(TOLOWER drop_in_on_${library} program)
    add_executable(${program} drop_in.cpp)
    seidel_configure_interop(${program})
    add_test(NAME example.KokkosKernelsCallsOn${library} COMMAND ${program})
  endforeach()
  target_compile_definitions(drop_in_on_seidel PRIVATE USE_SEIDEL)
endif()

find_package(Threads REQUIRED)
seidel_add_program(seidel_solve seidel_solve/main.cpp seidel_solve/report.cpp seidel_solve/run_real.cpp
                   seidel_solve/run_complex.cpp)
target_link_libraries(seidel_solve PRIVATE seidel_prebuilt seidel_solve_common Threads::Threads)
install(TARGETS seidel_solve COMPONENT programs OPTIONAL)
