// Writes a matrix to a Matrix Market file, and reads it back.
#include <filesystem>
#include <iostream>
#include <seidel/io/matrix_market_reader.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include <seidel/io/model_problems.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto original = seidel::model_problem(space, "poisson:4");

  seidel::write_matrix_market(space, "poisson.mtx", original);  // a matrix, or a View
  const seidel::MatrixMarketFile file("poisson.mtx");           // file.is_complex(), num_rows(), num_cols()
  const auto A = file.sparse<double>(space);  // or file.dense<double>(space), a View of rank 2

  std::filesystem::remove("poisson.mtx");
  std::cout << A.num_rows << " rows, " << A.values.size() << " entries\n";
  return A.values.size() == original.values.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
