// Smooths a Poisson problem, then solves it with CG.
#include <iostream>
#include <seidel/seidel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;

  const auto A = seidel::model_problem(space, "poisson:32");  // or seidel::csr(...) on your own Views
  const Kokkos::View<double*> x("x", A.num_rows), b("b", A.num_rows);
  Kokkos::deep_copy(space, b, 1.0);

  const seidel::GaussSeidel smoother(space, A);  // A may also be a KokkosSparse::CrsMatrix
  smoother.precondition(space, x, b);            // one symmetric sweep from zero
  smoother.apply(space, x, b);                   // another, from x
  const seidel::SolveResult result = seidel::cg(space, x, A, b, smoother);
  std::cout << "CG " << result.message << "; |x| = " << seidel::norm2(space, x) << '\n';
  return result.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
