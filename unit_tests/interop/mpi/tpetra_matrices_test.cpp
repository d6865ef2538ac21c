// Matrices other than a CrsMatrix.
#include <Ifpack2_AdditiveSchwarz.hpp>
#include <Ifpack2_Relaxation.hpp>
#include "common/errors.hpp"
#include "problems.hpp"
#include "to_tpetra.hpp"

namespace tpetra_matrices_test {

using namespace test;
using Rows = Tpetra::RowMatrix<double>;
using Teuchos::ParameterList;

Numbers applied(Ifpack2::Preconditioner<double>& smoother, const TpetraVectors& b) {
  smoother.initialize();
  smoother.compute();
  TpetraVectors y(b.getMap(), 1);
  smoother.apply(b, y);
  return own_column(y);
}

TEST(TpetraMatrices, AdditiveSchwarzTakesSeidelAsItsInnerSolver) {
  Random random(760);
  const Matrix A = laplacian(18);
  const Partition partition = in_runs(random, A.num_cols);
  const TpetraVectors b = to_tpetra({random_numbers(random, A.num_cols)}, partition);
  for (const int overlap : {0, 1}) {
    const auto with_inner = [&](const Teuchos::RCP<Ifpack2::Preconditioner<double>>& inner) {
      inner->setParameters(
          ParameterList().set("relaxation: type", "Gauss-Seidel").set("relaxation: sweeps", 2));
      Ifpack2::AdditiveSchwarz<Rows> schwarz(to_tpetra(A, partition));
      schwarz.setParameters(ParameterList().set("schwarz: overlap level", overlap));
      schwarz.setInnerPreconditioner(inner);
      return applied(schwarz, b);
    };
    EXPECT_TRUE(near(with_inner(Teuchos::rcp(new seidel::tpetra::Relaxation<Rows>(Teuchos::null))),
                     with_inner(Teuchos::rcp(new Ifpack2::Relaxation<Rows>(Teuchos::null))), 1e-12));
  }
}

Teuchos::RCP<const Rows> in_blocks_of_three(const Matrix& A, const Partition& partition) {
  std::vector<int> nodes;
  for (std::size_t i = 0; i < partition.own().size(); i += 3) nodes.push_back(partition.own()[i] / 3);
  Tpetra::CrsGraph<> graph(to_map(nodes), 81);
  for (const int node : nodes) {
    for (const auto& entry : A.rows[std::size_t{3} * node])
      graph.insertGlobalIndices(node, Teuchos::tuple<Global>(entry.first / 3));
  }
  graph.fillComplete();
  const auto blocks = Teuchos::rcp(new Tpetra::BlockCrsMatrix<double>(graph, 3));
  blocks->setAllToScalar(0);
  for (int i = 0; i < static_cast<int>(partition.own().size()); ++i) {
    for (const auto& [j, value] : A.rows[partition.own()[i]]) {
      std::array<double, 9> block{};
      block[i % 3 * 3 + j % 3] = value.real();
      const int column = graph.getColMap()->getLocalElement(j / 3);
      blocks->sumIntoLocalValues(i / 3, &column, block.data(), 1);
    }
  }
  return blocks;
}

TEST(TpetraMatrices, ABlockCrsMatrixIsSweptInBlocksAsIfpack2Does) {
  Random random(761);
  Matrix A = elastic_problem().A;
  for (auto& row : A.rows) row.front().second *= 1.25;  // or a transposed block could pass
  const Partition partition = in_runs(random, A.num_cols);
  const auto blocks = in_blocks_of_three(A, partition);
  const Numbers b = random_numbers(random, A.num_cols), zero(b.size());
  const auto swept = [&](auto&& smoother, const ParameterList& list) {
    smoother.setParameters(ParameterList(list).set("relaxation: sweeps", 2));
    return applied(smoother, to_tpetra({b}, partition));
  };
  for (const char* type : {"Jacobi", "Gauss-Seidel"}) {
    const ParameterList list = ParameterList().set("relaxation: type", type);
    EXPECT_TRUE(near(swept(seidel::tpetra::Relaxation<Rows>(blocks), list),
                     swept(Ifpack2::Relaxation<Rows>(blocks), list), 1e-11))
        << type;
  }
  EXPECT_TRUE(
      near(swept(seidel::tpetra::Relaxation<Rows>(blocks), ParameterList().set("seidel: method", "natural")),
           partition.own_part(
               hybrid_reference(method_named("natural"), A, partition, zero, b, {Direction::symmetric, 2})),
           1e-11));
}

}  // namespace tpetra_matrices_test
