#include "common/errors.hpp"
#include "to_tpetra.hpp"

namespace tpetra_test {

using namespace test;
using Relaxation = seidel::tpetra::Relaxation<TpetraMatrix>;

Teuchos::ParameterList list_for(const MethodCase& method, const Sweep& sweep) {
  Teuchos::ParameterList list;
  for (const auto& [key, value] : keys_for(method, sweep)) list.set("seidel: " + key, value);
  return list;
}

TEST(TpetraRelaxation, EveryMethodEqualsItsHybridRecipeForAnyMaps) {
  Random random(710);
  for (const MethodCase& method : all_methods()) {
    for (int trial = 0; trial < 6; ++trial) {
      SCOPED_TRACE(testing::Message() << method << ", trial " << trial);
      const int n = 6 * random_int(random, 1, 40);
      const Matrix A = assembled_matrix(random, n, trial == 1 ? std::vector{400} : std::vector<int>{});
      const Partition partition = (trial % 2 == 0 ? in_runs : scattered)(random, n, trial - 2);
      std::vector<int> columns(n);
      std::iota(columns.begin(), columns.end(), 0);
      std::shuffle(columns.begin(), columns.end(), random);
      const Sweep sweep =
          method.allowed({static_cast<Direction>(trial % 3), random_int(random, 0, 3), 0.875});
      const int local_sweeps = random_int(random, 1, 2);
      const bool shuffles =
          trial >= 3 && method.name != "cluster";  // whose order follows that of the entries
      Relaxation smoother(to_tpetra(A, partition, shuffles ? &columns : nullptr));
      smoother.setParameters(list_for(method, sweep).set("seidel: local_sweeps", local_sweeps));
      smoother.compute();

      for (const bool from_zero : {true, false}) {
        std::vector<Numbers> x, b;
        for (int j = random_int(random, 0, 1) * 4; j >= 0; --j) {
          x.push_back(from_zero ? Numbers(n, test::nan) : random_numbers(random, n));
          b.push_back(random_numbers(random, n));
        }
        TpetraVectors y = to_tpetra(x, partition);
        smoother.setZeroStartingSolution(from_zero);
        smoother.apply(to_tpetra(b, partition), y);
        for (int j = 0; j < static_cast<int>(b.size()); ++j) {
          const Numbers expected = hybrid_reference(method, A, partition, from_zero ? Numbers(n) : x[j], b[j],
                                                    sweep, local_sweeps);
          EXPECT_TRUE(near(own_column(y, j), partition.own_part(expected), 1e-12)) << "column " << j;
        }
      }
    }
  }
}

class TpetraCalls : public testing::Test {
 protected:
  static constexpr int n = 240;
  Random random{711};
  Matrix A = assembled_matrix(random, n);
  Partition partition = in_runs(random, n);
  Teuchos::RCP<TpetraMatrix> matrix = to_tpetra(A, partition);
  Relaxation smoother{matrix};
  Numbers b = random_numbers(random, n), x = random_numbers(random, n);
  MethodCase method = method_named("natural");
  Sweep sweep{Direction::symmetric, 2};
  bool is_last = rank() == num_ranks() - 1;
  std::string on_last = num_ranks() == 1 ? "" : "on rank " + std::to_string(num_ranks() - 1);

  void SetUp() override {
    smoother.setParameters(list_for(method, sweep));
    smoother.compute();
  }

  Numbers expected(const Numbers& start = Numbers(n)) const {
    return partition.own_part(hybrid_reference(method, A, partition, start, b, sweep));
  }

  void expect_to_work() const {
    TpetraVectors y = to_tpetra({x}, partition);
    smoother.apply(to_tpetra({b}, partition), y);
    EXPECT_TRUE(near(own_column(y), expected()));
  }

  void set_diagonal_of_last_row(double value) {
    A.rows.back().back().second = value;
    matrix->resumeFill();
    if (is_last) matrix->replaceGlobalValues(n - 1, Teuchos::tuple<Global>(n - 1), Teuchos::tuple(value));
    matrix->fillComplete();
  }
};

TEST_F(TpetraCalls, YMayAliasB) {
  TpetraVectors both = to_tpetra({b}, partition);
  smoother.apply(both, both);
  EXPECT_TRUE(near(own_column(both), expected()));
  both = to_tpetra({b}, partition);
  smoother.setZeroStartingSolution(false);
  smoother.apply(both, both);
  EXPECT_TRUE(near(own_column(both), expected(b)));
}

TEST_F(TpetraCalls, TakeAnyChoiceOfColumns) {
  TpetraVectors all = to_tpetra({b, x, x, b, x, x}, partition);
  smoother.apply(*all.subView(Teuchos::tuple<std::size_t>(3, 0)),
                 *all.subViewNonConst(Teuchos::tuple<std::size_t>(1, 5)));
  for (const int j : {1, 5}) EXPECT_TRUE(near(own_column(all, j), expected()));
  for (const int j : {2, 4}) EXPECT_EQ(own_column(all, j), partition.own_part(x));
}

TEST_F(TpetraCalls, ScaleByAlphaAndBeta) {
  for (const auto& [alpha, beta] : {std::pair{-2.0, 0.0}, {0.5, 3.0}, {0.0, 2.0}, {0.0, 0.0}}) {
    TpetraVectors y = to_tpetra({beta == 0 ? Numbers(n, test::nan) : x}, partition);
    smoother.apply(to_tpetra({alpha == 0 ? Numbers(n, test::nan) : b}, partition), y, Teuchos::NO_TRANS,
                   alpha, beta);
    Numbers sum = expected();
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = alpha * sum[i] + beta * x[partition.own()[i]];
    EXPECT_TRUE(near(own_column(y), sum)) << alpha << ", " << beta;
  }
}

TEST_F(TpetraCalls, ComputeTakesNewValues) {
  set_diagonal_of_last_row(77);
  smoother.compute();
  expect_to_work();
  EXPECT_EQ(smoother.getNumInitialize(), 1);
  EXPECT_EQ(smoother.getNumCompute(), 2);
  EXPECT_EQ(smoother.getNumApply(), 1);
}

TEST_F(TpetraCalls, ANewMatrixKeepsTheParameters) {
  A = assembled_matrix(random, n);
  partition = scattered(random, n);
  smoother.setMatrix(to_tpetra(A, partition));
  EXPECT_FALSE(smoother.isComputed());
  smoother.compute();
  expect_to_work();
}

TEST_F(TpetraCalls, OnlyNewSweepsKeepTheSetup) {
  sweep = {Direction::backward, 3, 0.5};
  smoother.setParameters(list_for(method, sweep));
  expect_to_work();
  method = method_named("multicolor");
  smoother.setParameters(list_for(method, sweep));
  EXPECT_TRUE(refuses([&] { expect_to_work(); }, {"call compute() first"}));
  smoother.compute();
  expect_to_work();
}

TEST_F(TpetraCalls, NewRowsOnOneRankNeedASetupOnAll) {
  Teuchos::ParameterList list = list_for(method, sweep);
  if (is_last) list.set("relaxation: local smoothing indices", Teuchos::ArrayRCP<int>(1, 0));
  smoother.setParameters(list);
  EXPECT_FALSE(smoother.isComputed());
}

TEST_F(TpetraCalls, ABadValueOnOneRankIsAnErrorOnAll) {
  for (const double bad : {0.0, test::nan}) {
    set_diagonal_of_last_row(bad);
    EXPECT_TRUE(refuses([&] { smoother.compute(); }, {bad == 0 ? "diagonal" : "finite", on_last}));
    EXPECT_FALSE(smoother.isComputed());
  }
  set_diagonal_of_last_row(9);
  smoother.compute();
  expect_to_work();
}

TEST_F(TpetraCalls, ABadCallOnOneRankIsAnErrorOnAllAndChangesNothing) {
  TpetraVectors y = to_tpetra({x}, partition);
  const TpetraVectors rhs = to_tpetra({b}, partition);
  EXPECT_TRUE(refuses([&] { smoother.apply(rhs, y, is_last ? Teuchos::TRANS : Teuchos::NO_TRANS); },
                      {"transposed", on_last}));
  Partition shorter = partition;
  shorter.rows.back().pop_back();
  EXPECT_TRUE(refuses([&] { smoother.apply(to_tpetra({b}, shorter), y); }, {"B has", on_last}));
  const TpetraVectors wide = to_tpetra({b, b}, partition);
  EXPECT_TRUE(refuses([&] { smoother.apply(is_last ? wide : rhs, y); }, {"columns", on_last}));
  EXPECT_TRUE(refuses(
      [&] { smoother.setParameters(Teuchos::ParameterList().set("relaxation: sweeps", is_last ? -1 : 1)); },
      {"negative", on_last}));
  EXPECT_EQ(own_column(y), partition.own_part(x));
  expect_to_work();
}

TEST_F(TpetraCalls, RanksThatWouldExchangeOutOfStepAreRefused) {
  if (num_ranks() == 1) GTEST_SKIP();
  TpetraVectors narrow = to_tpetra({b}, partition), wide = to_tpetra({b, b}, partition);
  TpetraVectors& y = is_last ? wide : narrow;
  EXPECT_TRUE(refuses([&] { smoother.apply(y, y); }, {"number of vectors is 1 on one rank and 2"}));
  smoother.setZeroStartingSolution(is_last);
  EXPECT_TRUE(refuses([&] { smoother.apply(narrow, narrow); }, {"zero starting solution"}));
  smoother.setParameters(list_for(method, {Direction::symmetric, is_last ? 3 : 2}));
  EXPECT_TRUE(refuses([&] { smoother.apply(narrow, narrow); }, {"number of sweeps is 2 on one rank and 3"}));
}

TEST_F(TpetraCalls, RefuseAMatrixThatCannotBeSwept) {
  EXPECT_TRUE(refuses([] { Relaxation(Teuchos::null).compute(); }, {"null", "setMatrix"}));
  matrix->resumeFill();
  EXPECT_TRUE(refuses([&] { smoother.compute(); }, {"fillComplete"}));
  EXPECT_TRUE(refuses([&] { smoother.initialize(); }, {"fillComplete"}));
  const auto other = Teuchos::rcp(new TpetraMatrix(matrix->getRowMap(), 1));
  other->fillComplete(to_map(scattered(random, n).own()), matrix->getRowMap());
  EXPECT_TRUE(refuses([&] { Relaxation(other).initialize(); }, {"maps must be the same"}));
}

}  // namespace tpetra_test
