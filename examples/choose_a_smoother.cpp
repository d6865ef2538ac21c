// Builds a smoother from text, as a solver's input file might give it, and smooths as multigrid does.
#include <iostream>
#include <seidel/seidel.hpp>
#include "prebuilt/smoothers.hpp"  // only shortens the build

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto A = seidel::model_problem(space, "poisson:20");
  const Kokkos::View<double*> x("x", A.num_rows), b("b", A.num_rows), residual("residual", A.num_rows);
  Kokkos::deep_copy(b, 1.0);

  for (const char* parameters :
       {"method=natural direction=forward omega=1.2", "method=cluster cluster_size=16",
        "method=block block_size=20", "method=two-stage inner_sweeps=2", "method=jacobi diagonal=l1 sweeps=2",
        "method=chebyshev degree=3"}) {
    const seidel::AnySmoother smoother(space, A, parameters);
    smoother.precondition_with_residual(space, x, b, residual);
    std::cout << parameters << ": residual " << seidel::norm2(space, residual) << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
