#include "trilinos.hpp"
#include <BelosSolverFactory_Tpetra.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <Tpetra_Core.hpp>
#include <cmath>
#include <seidel/interop/tpetra.hpp>
#include <seidel/smoother/any_smoother.hpp>

namespace trilinos {
namespace {

using Teuchos::RCP;
using Teuchos::rcp;
using Teuchos::rcpFromRef;

/// `rows` matters on rank 0 alone.
RCP<const Map> all_on_rank_0(std::size_t rows) {
  const auto comm = Tpetra::getDefaultComm();
  return rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                     comm->getRank() == 0 ? rows : 0, 0, comm));
}

Teuchos::ParameterList ifpack2_list(Keys keys) {
  const auto take = [&](const char* key, const std::string& otherwise) {
    const auto node = keys.extract(key);
    return node ? node.mapped() : otherwise;
  };
  const std::string method = take("method", "auto"), direction = take("direction", "symmetric");
  const std::string sweep = direction == "symmetric" ? "Symmetric Gauss-Seidel" : "Gauss-Seidel";
  const Keys types{{"auto", sweep},
                   {"natural", sweep},
                   {"multicolor", "MT " + sweep},
                   {"cluster", "MT " + sweep},
                   {"jacobi", "Jacobi"},
                   {"two-stage", "Two-stage " + sweep}};
  if (types.count(method) == 0) throw seidel::Error("Ifpack2::Relaxation has no method " + method);
  if (method == "jacobi" && direction != "symmetric") throw seidel::Error("Jacobi has no direction");

  Teuchos::ParameterList list;
  list.set("relaxation: type", types.at(method));
  list.set("relaxation: backward mode", direction == "backward");
  list.set("relaxation: sweeps", std::stoi(take("sweeps", "1")));
  list.set("relaxation: damping factor", std::stod(take("omega", "1")));
  if (method == "cluster") list.set("relaxation: mtgs cluster size", 8);
  const std::string diagonal = take("diagonal", "plain");
  if (diagonal != "plain" && diagonal != "l1_truncated") keys["diagonal"] = diagonal;
  list.set("relaxation: use l1", diagonal == "l1_truncated");
  for (const auto& [key, value] : keys) {
    seidel::detail::fail("--preconditioner ifpack2", key, "=", value, " has no counterpart here");
  }
  return list;
}

Teuchos::ParameterList seidel_list(const Keys& keys) {
  Teuchos::ParameterList list;
  list.set("seidel: method", "auto");
  for (const auto& [key, value] : keys) list.set("seidel: " + key, value);
  return list;
}

/// Tpetra's norm2 overflows and underflows.
double norm(const Vectors& x) {
  Vectors scaled(x, Teuchos::Copy);
  const double unit = unit_of(x);
  scaled.scale(1 / unit);
  return unit * scaled.getVector(0)->norm2();
}

}  // namespace

RCP<const Matrix> distribute(const Whole& A, int block_size) {
  using Local = Matrix::local_matrix_device_type;
  const auto source_rows = all_on_rank_0(A.num_rows);
  const Local::row_map_type::non_const_type row_map("row_map", A.num_rows + 1);
  const Local::index_type entries("entries", A.entries.size());
  const Local::values_type values("values", A.values.size());
  if (A.num_rows > 0) Kokkos::deep_copy(row_map, A.row_map);
  Kokkos::deep_copy(entries, A.entries);
  Kokkos::deep_copy(values, A.values);
  const auto source = rcp(new Matrix(source_rows, source_rows, row_map, entries, values));
  source->fillComplete();
  const auto comm = source_rows->getComm();
  const std::size_t all = source_rows->getGlobalNumElements();
  const auto first_row = [&](int rank) {
    return rank == comm->getSize() ? all : all / block_size * rank / comm->getSize() * block_size;
  };
  const auto rows = rcp(new Map(all, first_row(comm->getRank() + 1) - first_row(comm->getRank()), 0, comm));
  // Trilinos 13.2's importAndFillCompleteCrsMatrix cannot find the columns' new owners.
  const auto dealt = rcp(new Matrix(rows, 0));
  dealt->doImport(*source, Matrix::import_type(source_rows, rows), Tpetra::INSERT);
  dealt->fillComplete();
  return dealt;
}

Vectors distribute(const WholeVector& x, const RCP<const Map>& rows) {
  Vectors source(all_on_rank_0(x.size()), 1), dealt(rows, 1);
  Kokkos::deep_copy(Kokkos::subview(source.getLocalViewDevice(Tpetra::Access::OverwriteAll), Kokkos::ALL, 0),
                    x);
  dealt.doImport(source, Matrix::import_type(source.getMap(), rows), Tpetra::INSERT);
  return dealt;
}

WholeVector collect(const Vectors& x) {
  Vectors target(all_on_rank_0(x.getGlobalLength()), 1);
  target.doImport(x, Matrix::import_type(x.getMap(), target.getMap()), Tpetra::INSERT);
  WholeVector whole("x", target.getLocalLength());
  Kokkos::deep_copy(whole,
                    Kokkos::subview(target.getLocalViewDevice(Tpetra::Access::ReadOnly), Kokkos::ALL, 0));
  return whole;
}

RCP<Preconditioner> make_smoother(Library library, const RCP<const Matrix>& A, const Keys& keys) {
  RCP<Preconditioner> smoother;
  if (library == Library::seidel) {
    smoother = rcp(new seidel::tpetra::Relaxation<Matrix>(A));
  } else {
    smoother = rcp(new Ifpack2::Relaxation<Tpetra::RowMatrix<double>>(A));
  }
  smoother->setParameters(library == Library::seidel ? seidel_list(keys) : ifpack2_list(keys));
  return smoother;
}

double unit_of(const Vectors& x) {
  const double largest = x.getVector(0)->normInf();
  return largest > 0 ? std::ldexp(1.0, std::clamp(std::ilogb(largest), -1000, 1000)) : 1;
}

double relative_residual(const Matrix& A, const Vectors& x, const Vectors& b) {
  Vectors residual(b, Teuchos::Copy);
  A.apply(x, residual, Teuchos::NO_TRANS, -1, 1);
  const double b_norm = norm(b);
  return norm(residual) / (b_norm > 0 ? b_norm : 1);
}

/// Belos stops on its recurrence. While the true residual lags behind that and still falls, it starts again.
Solved solve(const std::string& solver, const Matrix& A, Vectors& x, const Vectors& b,
             const Tpetra::Operator<double>& M, double tolerance, int max_iterations) {
  using Operator = Tpetra::Operator<double>;
  Solved solved{0, relative_residual(A, x, b)};
  for (double before = HUGE_VAL; solved.relative_residual > tolerance &&
                                 solved.relative_residual < before / 2 &&
                                 solved.iterations < max_iterations && !solved.broke_down;) {
    before = solved.relative_residual;
    const auto problem =
        rcp(new Belos::LinearProblem<double, Vectors, Operator>(rcpFromRef(A), rcpFromRef(x), rcpFromRef(b)));
    solver == "cg" ? problem->setLeftPrec(rcpFromRef(M)) : problem->setRightPrec(rcpFromRef(M));
    problem->setProblem();
    const auto list = Teuchos::parameterList();
    list->set("Convergence Tolerance", tolerance / before);  // of the initial residual
    list->set("Maximum Iterations", max_iterations - solved.iterations);
    list->set<RCP<std::ostream>>("Output Stream", rcp(new Teuchos::oblackholestream));
    if (solver == "gmres") list->set("Num Blocks", 50).set("Maximum Restarts", max_iterations);
    const auto belos =
        Belos::SolverFactory<double, Vectors, Operator>().create(solver == "cg" ? "CG" : "GMRES", list);
    belos->setProblem(problem);
    try {
      belos->solve();
    } catch (const Belos::BelosError&) {  // raised on global sums, so on every rank
      solved.broke_down = true;
    }
    solved.iterations += belos->getNumIters();
    solved.relative_residual = relative_residual(A, x, b);
  }
  return solved;
}

}  // namespace trilinos
