// Products with a prepared matrix, a triangular solve, and GMRES with ILU(0).
#include <iostream>
#include <seidel/seidel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto A = seidel::model_problem(space, "blocks:8");
  const Kokkos::View<double*> x("x", A.num_rows), y("y", A.num_rows), b("b", A.num_rows);
  Kokkos::deep_copy(space, b, 1.0);

  const seidel::TriangularSolver lower(space, A, {seidel::TriangularPart::lower});
  lower.solve(space, x, b);

  const seidel::PreparedMatrix M(space, A);
  seidel::spmv(space, y, M, x);                                           // y = A x
  seidel::spmv(space, y, M, x, {-1, 1, seidel::MatrixForm::transposed});  // y -= A^T x
  const double asymmetry = seidel::norm2(space, y);

  const seidel::Ilu0 ilu(space, A);
  const seidel::PreparedMatrix shared(space, ilu);  // no second copy of A
  const seidel::SolveResult result = seidel::gmres(space, x, shared, b, ilu);

  std::cout << "blocks of " << M.stored_block_size() << ", |A x - A^T x| = " << asymmetry << '\n'
            << result.message << '\n';
  return result.converged() && asymmetry < 1e-10 ? 0 : 1;
} catch (const seidel::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
