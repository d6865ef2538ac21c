// Builds a smoother from options or from text, as a solver's input file might give it, and smooths as
// multigrid does.
#include <iostream>
#include <seidel/seidel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto A = seidel::model_problem(space, "poisson:20");
  const Kokkos::View<double*> x("x", A.num_rows), b("b", A.num_rows), residual("residual", A.num_rows);
  Kokkos::deep_copy(b, 1.0);

  seidel::GaussSeidel<>::Options options;
  options.ordering = seidel::Ordering::multicolor;
  const seidel::GaussSeidel by_colors(space, A, options);
  by_colors.apply(space, x, b, {seidel::Direction::forward, /*count*/ 2, /*omega*/ 1.2});

  const seidel::AnySmoother from_options(space, A, seidel::TwoStageOptions<>{}, {seidel::Direction::forward});
  const seidel::AnySmoother from_text(space, A, "method=chebyshev degree=3");  // or a std::map of strings
  from_options.apply(space, x, b);
  from_text.apply(space, x, b);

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
