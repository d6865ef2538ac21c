// An update and two reductions in one pass, row norms, and a sum that rounding would ruin.
#include <iostream>
#include <seidel/seidel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  namespace op = seidel::op;

  const auto A = seidel::model_problem(space, "poisson:10");
  const Kokkos::View<double*> x("x", A.num_rows), y("y", A.num_rows);
  seidel::reduce_segments(space, x, A.row_map, op::norm1(A.values));
  const auto [norm, least] = seidel::reduce(space, op::axpy(y, 0.5, x), op::norm_inf(y), op::located_min(y));
  std::cout << "half the row norms: up to " << norm << ", and " << least.value << " in row " << least.index
            << '\n';

  Kokkos::deep_copy(x, 1.0);
  Kokkos::deep_copy(Kokkos::subview(x, 0), 1e30);
  Kokkos::deep_copy(Kokkos::subview(x, 999), -1e30);
  const double exact = seidel::exact_sum(space, x).value();
  std::cout << "sum " << seidel::sum(space, x) << ", exact sum " << exact << '\n';
  return norm == 6 && exact == 998 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
