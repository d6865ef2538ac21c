// Builds a MueLu hierarchy for an elastic cube, and has Seidel smooth its levels.
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Tpetra_Core.hpp>
#include <iostream>
#include <seidel/interop/muelu.hpp>
#include "../elastic_cube.hpp"

int main(int argc, char** argv) try {
  using Global = Tpetra::Map<>::global_ordinal_type;
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const ElasticCube cube(12);
  const auto ranks = Tpetra::getDefaultComm();
  const auto own_nodes = Tpetra::Map<>(cube.num_rows() / 3, 0, ranks).getMyGlobalIndices().size();
  const auto rows = Teuchos::rcp(new Tpetra::Map<>(cube.num_rows(), 3 * own_nodes, 0, ranks));
  const auto matrix = Teuchos::rcp(new Tpetra::CrsMatrix<>(rows, 81));
  const auto motions = Teuchos::rcp(new Tpetra::MultiVector<>(rows, 6));
  for (auto i = static_cast<int>(rows->getMinGlobalIndex()); i <= rows->getMaxGlobalIndex(); ++i) {
    for (const auto& [j, value] : cube.row(i))
      matrix->insertGlobalValues(i, Teuchos::tuple<Global>(j), Teuchos::tuple(value));
    for (int k = 0; k < 6; ++k) motions->replaceGlobalValue(i, k, cube.rigid_motion(i, k));
  }
  matrix->fillComplete();
  const Teuchos::RCP<Tpetra::Operator<>> A = matrix;

  Teuchos::ParameterList options;
  options.set("verbosity", "none").set("number of equations", 3);
  options.sublist("user data").set("Nullspace", motions);
  // The direct solver of Debian 12's Trilinos is wrong on several ranks, so sweeps take its place.
  options.set("coarse: max size", 200).set("coarse: type", "RELAXATION");
  options.sublist("coarse: params")
      .set("relaxation: type", "Symmetric Gauss-Seidel")
      .set("relaxation: sweeps", 50);

  options.set("smoother: pre or post", "none");
  const auto cycle = MueLu::CreateTpetraPreconditioner(A, options);
  Teuchos::ParameterList sweep;
  sweep.set("relaxation: type", "MT Symmetric Gauss-Seidel");
  seidel::muelu::use_smoother(*cycle->GetHierarchy(), "RELAXATION", sweep);

  // Any solver can use the cycle. Here it only corrects x twenty times.
  Tpetra::Vector<> x(rows), b(rows), r(rows), z(rows);
  b.putScalar(1);
  for (int iteration = 0; iteration < 20; ++iteration) {
    A->apply(x, r);
    r.update(1, b, -1);
    cycle->apply(r, z);
    x.update(1, z, 1);
  }
  const double left = r.norm2() / b.norm2();
  if (ranks->getRank() == 0) std::cout << "The relative residual is " << left << '\n';
  return left < 1e-3 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
