# A user's project. The test package.installed builds it against an installed Seidel.
cmake_minimum_required(VERSION 3.21)
project(SeidelUser LANGUAGES CXX)

find_package(Seidel 0.1 REQUIRED)
add_executable(user ../../examples/smooth_and_solve.cpp)
target_link_libraries(user PRIVATE Seidel::seidel)
