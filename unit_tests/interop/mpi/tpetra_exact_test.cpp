#include <seidel/interop/tpetra_exact.hpp>
#include "common/errors.hpp"
#include "common/exact_reference.hpp"
#include "to_tpetra.hpp"

namespace tpetra_exact_test {

using namespace test;

/// The reference knows no ranks, so runs on any number of them that match it match each other.
TEST(TpetraExact, SumsAndDotsAreCorrectlyRoundedForAnyDistribution) {
  Random values(730), dealing(731);
  const int n = 600;
  std::vector<Numbers> x(2), y(2);
  std::vector<ExactReference> sums(2), dots(2);
  for (int j = 0; j < 2; ++j) {
    const auto draw = [&] {
      return std::ldexp(random_int(values, -99999, 99999) / 3.0, random_int(values, -60, 60));
    };
    for (int i = 0; i < n; ++i) {
      // The second half cancels all but a few of the first.
      x[j].push_back(i >= n / 2 + 3 ? -x[j][i - n / 2] : draw());
      y[j].push_back(i >= n / 2 ? y[j][i - n / 2] : draw());
      sums[j].add(x[j][i].real());
      dots[j].add(x[j][i].real(), y[j][i].real());
    }
  }
  for (int empty = -1; empty < num_ranks(); ++empty) {
    const Partition partition = scattered(dealing, n, empty);
    const auto sum = seidel::tpetra::exact_sum(to_tpetra(x, partition));
    const auto dot = seidel::tpetra::exact_dot(to_tpetra(x, partition), to_tpetra(y, partition));
    for (int j = 0; j < 2; ++j) {
      EXPECT_EQ(sum.at(j).value(), sums[j].to_double());
      EXPECT_EQ(dot.at(j).value(), dots[j].to_double());
    }
  }
}

TEST(TpetraExact, AReplicatedVectorCountsOnce) {
  Tpetra::Vector<double> x(
      Teuchos::rcp(new TpetraMap(5, 0, Tpetra::getDefaultComm(), Tpetra::LocallyReplicated)));
  x.putScalar(3);
  EXPECT_EQ(seidel::tpetra::exact_sum(x).at(0).value(), 15);
}

TEST(TpetraExact, AMismatchOnOneRankIsAnErrorOnAll) {
  Random random(732);
  Partition partition = in_runs(random, 240);
  const Numbers ones(240, 1);
  const TpetraVectors x = to_tpetra({ones}, partition);
  EXPECT_TRUE(refuses(
      [&] {
        seidel::tpetra::exact_dot(x, to_tpetra({ones, ones}, partition));
      },
      {"y has 2"}));
  partition.rows.back().pop_back();
  EXPECT_TRUE(refuses([&] { seidel::tpetra::exact_dot(x, to_tpetra({ones}, partition)); }, {"exact_dot"}));
}

}  // namespace tpetra_exact_test
