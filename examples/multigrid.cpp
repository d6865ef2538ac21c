// CG with a multigrid cycle, on a Laplacian whose coarse levels Seidel forms from the prolongators.
#include <iostream>
#include <seidel/seidel.hpp>

namespace {

/// Each point of an m by m by m grid takes the value of its cube of eight points.
seidel::CsrMatrix<> prolongator(int m) {
  const int rows = m * m * m, half = m / 2;
  const Kokkos::View<int*> row_map("row map", rows + 1), entries("entries", rows);
  const Kokkos::View<double*> values("values", rows);
  Kokkos::parallel_for(
      "aggregate", rows, KOKKOS_LAMBDA(int row) {
        row_map(row + 1) = row + 1;
        entries(row) = row % m / 2 + half * (row / m % m / 2 + half * (row / m / m / 2));
        values(row) = 1;
      });
  return seidel::csr(rows, rows / 8, row_map, entries, values);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto A = seidel::model_problem(space, "poisson:24");
  const Kokkos::View<double*> x("x", A.num_rows), b("b", A.num_rows);
  Kokkos::deep_copy(space, b, 1.0);

  std::vector<seidel::MultigridLevel<>> levels(3);
  levels[0].A = A;
  levels[0].P = prolongator(24);
  levels[1].P = prolongator(12);
  const seidel::Multigrid<> multigrid(space, levels);
  const seidel::SolveResult result = seidel::cg(space, x, A, b, multigrid);
  std::cout << multigrid << result.message << '\n';

  seidel::Multigrid<>::Options options;
  options.cycle = seidel::CycleShape::w;
  options.smoothing = {seidel::GaussSeidelOptions<>{}, {seidel::Direction::forward, /*count*/ 2}};
  levels[1].smoothing = {seidel::ChebyshevOptions<>{}};
  std::cout << seidel::Multigrid<>(space, levels, options);
  return result.converged() ? 0 : 1;
} catch (const seidel::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
