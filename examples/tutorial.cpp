// The program of docs/tutorial.md: one elasticity problem, solved in four ways. It prints each one's
// residuals, in blocks as gnuplot reads them.
#include <iostream>
#include <seidel/seidel.hpp>
#include "elastic_cube.hpp"

namespace {

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& host) {
  Kokkos::View<T*> view("array", host.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(host.data(), host.size()));
  return view;
}

seidel::CsrMatrix<> assemble(const ElasticCube& cube) {
  std::vector<int> row_map{0}, entries;
  std::vector<double> values;
  for (int i = 0; i < cube.num_rows(); ++i) {
    for (const auto& [column, value] : cube.row(i)) {
      entries.push_back(column);
      values.push_back(value);
    }
    row_map.push_back(static_cast<int>(entries.size()));
  }
  return seidel::csr(cube.num_rows(), cube.num_rows(), to_device(row_map), to_device(entries),
                     to_device(values));
}

Kokkos::View<double**> coordinates_of(const ElasticCube& cube) {
  Kokkos::View<double**> coordinates("coordinates", cube.num_rows() / 3, 3);
  const auto host = Kokkos::create_mirror_view(coordinates);
  for (int i = 0; i < cube.num_rows(); ++i) host(i / 3, i % 3) = cube.point(i / 3)[i % 3];
  Kokkos::deep_copy(coordinates, host);
  return coordinates;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const ElasticCube cube(24);
  const seidel::CsrMatrix<> A = assemble(cube);
  const Kokkos::View<double*> x("x", A.num_rows), b("b", A.num_rows);
  Kokkos::deep_copy(space, b, 1.0);

  std::cout << "\"sweeps alone\"\n";
  const seidel::GaussSeidel smoother(space, A);
  for (int sweep = 1; sweep <= 150; ++sweep) {
    smoother.apply(space, x, b);
    std::cout << sweep << ' ' << seidel::residual_norm(space, A, x, b) / seidel::norm2(space, b) << '\n';
  }

  seidel::SolveOptions options;
  options.monitor = [](int iteration, double residual) { std::cout << iteration << ' ' << residual << '\n'; };
  const auto solve = [&](const char* title, const auto& preconditioner) {
    std::cout << "\n\n\"" << title << "\"\n";
    Kokkos::deep_copy(space, x, 0.0);
    const seidel::SolveResult result = seidel::cg(space, x, A, b, preconditioner, options);
    if (!result.converged()) throw seidel::Error(result.message);
  };
  solve("CG with the sweep", smoother);

  solve("CG with multigrid", seidel::Multigrid(space, A));

  seidel::Multigrid<>::Options elasticity;
  elasticity.near_null_vectors = seidel::rigid_motions(space, coordinates_of(cube));
  const seidel::Multigrid multigrid(space, A, elasticity);
  solve("and with rigid motions", multigrid);
  std::cerr << multigrid;
  return 0;
} catch (const seidel::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
