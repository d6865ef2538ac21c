// Row norms, an update and two reductions in one pass, and a sum that rounding would ruin.
#include <iostream>
#include <seidel/seidel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto A = seidel::model_problem(space, "poisson:10");
  const Kokkos::View<double*> x("x", A.num_rows), y("y", A.num_rows);
  const Kokkos::View<double> on_device("on_device"), another("another");
  seidel::reduce_segments(space, x, A.row_map, seidel::op::norm1(A.values));

  const double d = seidel::dot(space, x, x);  // waits, and returns the value
  seidel::dot(space, on_device, x, x);        // into a View; no fence if the device can write it

  namespace op = seidel::op;
  const auto [norm, least] = seidel::reduce(space, op::axpy(y, 0.5, x), op::norm_inf(y), op::located_min(y));
  seidel::reduce(space, op::dot(x, y).into(on_device), op::norm2(x).into(another));  // no fence
  std::cout << "x.x " << d << "; half the row norms: up to " << norm << ", and " << least.value << " in row "
            << least.index << '\n';

  Kokkos::deep_copy(x, 1.0);
  Kokkos::deep_copy(Kokkos::subview(x, 0), 1e30);
  Kokkos::deep_copy(y, 0.0);
  Kokkos::deep_copy(Kokkos::subview(y, 0), -1e30);
  seidel::ExactSum<double> sum = seidel::exact_sum(space, x);
  sum += seidel::exact_sum(space, y);
  const double exact = sum.value();
  std::cout << "sum " << seidel::sum(space, x) + seidel::sum(space, y) << ", exact sum " << exact << '\n';
  return norm == 6 && exact == 999 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
