foreach(example smooth_and_solve choose_a_smoother own_kernel power_iteration reductions)
  seidel_add_program(${example} ${example}.cpp)
  add_test(NAME example.${example} COMMAND ${example})
endforeach()

target_link_libraries(choose_a_smoother PRIVATE seidel_prebuilt)

if(seidel_kokkos_kernels)
  foreach(library Seidel KokkosKernels)
    string(TOLOWER drop_in_on_${library} program)
    add_executable(${program} drop_in.cpp)
    seidel_configure_interop(${program})
    add_test(NAME example.KokkosKernelsCallsOn${library} COMMAND ${program})
  endforeach()
  target_compile_definitions(drop_in_on_seidel PRIVATE USE_SEIDEL)
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
seidel_add_program(seidel_solve seidel_solve/main.cpp seidel_solve/arguments.cpp seidel_solve/report.cpp
                   seidel_solve/run_real.cpp seidel_solve/run_complex.cpp)
target_link_libraries(seidel_solve PRIVATE seidel_prebuilt CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
install(TARGETS seidel_solve COMPONENT programs OPTIONAL)
