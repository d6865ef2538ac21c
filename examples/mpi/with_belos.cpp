// Solves a chain of springs with Belos' CG, preconditioned by Seidel.
#include <BelosSolverFactory_Tpetra.hpp>
#include <Tpetra_Core.hpp>
#include <iostream>
#include <seidel/interop/tpetra.hpp>
#include <seidel/interop/tpetra_exact.hpp>

using Matrix = Tpetra::CrsMatrix<>;
using Vectors = Tpetra::MultiVector<>;
using Operator = Tpetra::Operator<>;
using Teuchos::rcp;

Teuchos::RCP<const Matrix> chain(Matrix::global_ordinal_type n) {
  const auto rows = rcp(new Tpetra::Map<>(n, 0, Tpetra::getDefaultComm()));
  const auto A = rcp(new Matrix(rows, 3));
  for (auto i = rows->getMinGlobalIndex(); i <= rows->getMaxGlobalIndex(); ++i) {
    for (const auto j : {i - 1, i, i + 1}) {
      if (j >= 0 && j < n) A->insertGlobalValues(i, Teuchos::tuple(j), Teuchos::tuple(i == j ? 2.1 : -1.0));
    }
  }
  A->fillComplete();
  return A;
}

int main(int argc, char** argv) try {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto A = chain(1000);
  const auto x = rcp(new Vectors(A->getDomainMap(), 1)), b = rcp(new Vectors(A->getRangeMap(), 1));
  b->putScalar(1);

  Teuchos::ParameterList list;
  list.set("relaxation: type", "MT Symmetric Gauss-Seidel");
  list.set("relaxation: use l1", true);
  const auto smoother = rcp(new seidel::tpetra::Relaxation<Matrix>(A));
  smoother->setParameters(list);
  smoother->compute();

  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(A, x, b));
  problem->setLeftPrec(smoother);
  problem->setProblem();
  const auto solver =
      Belos::SolverFactory<double, Vectors, Operator>().create("CG", Teuchos::parameterList());
  solver->setProblem(problem);
  const bool converged = solver->solve() == Belos::Converged;

  const double work = seidel::tpetra::exact_dot(*b, *x)[0].value();
  if (A->getComm()->getRank() == 0)
    std::cout << solver->getNumIters() << " iterations; b.x = " << work << '\n';
  return converged ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
