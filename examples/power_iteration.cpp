// One step of the power iteration as a program. With an argument, it prints the step's graph instead.
#include <iostream>
#include <seidel/io/model_problems.hpp>
#include <seidel/program/program.hpp>

int main(int argc, char** /*argv*/) try {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultExecutionSpace space;
  const auto matrix = seidel::model_problem(space, "poisson:3");
  const auto n = matrix.num_rows;
  const Kokkos::View<double*> guess("guess", n);
  Kokkos::deep_copy(guess, 1.0);

  seidel::program::Step step;
  const auto A = step.matrix("A", n, n);
  const auto x = step.vector("x", n);
  const auto lambda = dot(x, A(x));
  step.assign(step.scalar("lambda"), lambda);
  step.assign(step.scalar("error"), norm2(A(x) - lambda * x));
  step.assign(x, A(x) / norm2(A(x)));

  seidel::program::Program program(space, step);
  program.bind("A", matrix);
  program.bind("x", guess);
  if (argc > 1) {
    std::cout << program.graphviz();
    return 0;
  }
  for (int k = 0; k < 200; ++k) program.run(space);
  const double largest = program.get(space, "lambda");
  std::cout << program.listing() << "lambda " << largest << ", error " << program.get(space, "error") << '\n';
  return std::abs(largest - (6 + 3 * std::sqrt(2))) < 1e-10 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
