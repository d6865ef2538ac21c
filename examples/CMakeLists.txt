foreach(example smooth_and_solve own_kernel reductions)
  seidel_add_program(${example} ${example}.cpp)
  add_test(NAME example.${example} COMMAND ${example})
endforeach()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
seidel_add_program(seidel_solve seidel_solve/main.cpp seidel_solve/arguments.cpp seidel_solve/report.cpp
                   seidel_solve/run_real.cpp seidel_solve/run_complex.cpp)
target_link_libraries(seidel_solve PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
install(TARGETS seidel_solve COMPONENT programs OPTIONAL)
