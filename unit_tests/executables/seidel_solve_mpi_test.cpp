#include <cmath>
#include "common/errors.hpp"
#include "common/executables.hpp"

namespace seidel_solve_mpi_test {

using namespace test;

class SeidelSolveMpi : public testing::Test {
 protected:
  Finished run(int ranks, const std::string& arguments) const {
    return execute(folder, "seidel_solve_mpi", arguments, "\"$LOCAL_MPIRUN\" " + std::to_string(ranks));
  }

  std::vector<double> written_x() const {
    std::istringstream text(folder.read("x.mtx"));
    std::string line;
    for (int skipped = 0; skipped < 2; ++skipped) std::getline(text, line);
    return {std::istream_iterator<double>(text), {}};
  }

  Folder folder;
  std::string banner = "%%MatrixMarket matrix coordinate real general\n";
};

TEST_F(SeidelSolveMpi, BothPreconditionersTakeTheSameIterationsInTheNaturalOrder) {
  for (const int ranks : {1, 2, 4}) {
    const std::string arguments = "poisson:12 --method natural --json --write-x x.mtx --preconditioner ";
    const auto theirs = run(ranks, arguments + "ifpack2").json();
    const Finished ours = run(ranks, arguments + "seidel");
    ASSERT_EQ(ours.status, 0) << ours.err;
    EXPECT_EQ(ours.json()["ranks"], ranks);
    EXPECT_EQ(ours.json()["rows"], 1728);
    EXPECT_EQ(ours.json()["solver"], "cg");
    EXPECT_EQ(ours.json()["converged"], true);
    EXPECT_EQ(ours.json()["iterations"], theirs["iterations"]);
    ASSERT_EQ(written_x().size(), 1728);
    for (const double value : written_x()) ASSERT_NEAR(value, 1, 1e-6);
  }
}

TEST_F(SeidelSolveMpi, SolvesAFileWithFewerRowsThanRanks) {
  folder.write("A.mtx", banner + "3 3 6\n1 1 4\n1 3 1\n2 1 -2\n2 2 5\n3 2 1\n3 3 3\n");
  folder.write("b.mtx", "%%MatrixMarket matrix array real general\n3 1\n7\n8\n11\n");
  const Finished finished = run(4, "A.mtx --rhs b.mtx --write-x x.mtx --json");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.json()["solver"], "gmres");
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(written_x().at(i), i + 1, 1e-7);
}

TEST_F(SeidelSolveMpi, TurnsToGmresWhenTheMatrixIsIndefinite) {
  folder.write("A.mtx", banner + "3 3 7\n1 1 1\n1 2 3\n2 1 3\n2 2 2\n2 3 4\n3 2 4\n3 3 1\n");
  const Finished finished = run(2, "A.mtx --json");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.json()["solver"], "gmres");
  EXPECT_TRUE(mentions(run(2, "A.mtx --solver cg").out, {"broke down"}));
}

TEST_F(SeidelSolveMpi, SolvesForATinyOrHugeRightHandSide) {
  folder.write("A.mtx", banner + "2 2 4\n1 1 3\n1 2 1\n2 1 1\n2 2 3\n");
  for (const std::string power : {"e-200", "e200"}) {
    folder.write("b.mtx", seidel::detail::concat(banner, "2 1 2\n1 1 5", power, "\n2 1 7", power));
    ASSERT_EQ(run(2, "A.mtx --rhs b.mtx --write-x x.mtx").status, 0);
    EXPECT_NEAR(written_x().at(1) / std::stod("2" + power), 1, 1e-7);
  }
}

TEST_F(SeidelSolveMpi, IsNotMisledByHeavyRows) {
  // x = 1, 2, 3, 4, 5, with the ends held by a penalty, or by identity rows beside large or small
  // coefficients.
  for (const auto& [end, unit] : {std::pair(1e30, 1.0), {1e4, 1}, {1, 1e17}, {1, 1e-12}, {-1, -1}}) {
    std::ostringstream A;
    A << banner << "5 5 11\n1 1 " << end << "\n5 5 " << end << '\n';
    for (int i = 2; i <= 4; ++i) {
      for (int j = i - 1; j <= i + 1; ++j) A << i << ' ' << j << ' ' << (i == j ? 2 : -1) * unit << '\n';
    }
    folder.write("A.mtx", A.str());
    folder.write("b.txt", seidel::detail::concat(end, " 0 0 0 ", 5 * end));
    const Finished finished = run(2, "A.mtx --rhs b.txt --write-x x.mtx");
    ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(written_x().at(i), i + 1, 1e-6) << end << ' ' << unit;
  }
}

TEST_F(SeidelSolveMpi, TakesCgForANegativeDefiniteMatrixAndWarnsOfSweepsThatBlowUp) {
  folder.write("A.mtx", banner + "2 2 4\n1 1 -3\n1 2 1\n2 1 1\n2 2 -2\n");
  EXPECT_EQ(run(2, "A.mtx --json --write-x x.mtx").json()["solver"], "cg");
  EXPECT_NEAR(written_x().at(1), 1, 1e-7);
  folder.write("A.mtx", banner + "2 2 4\n1 1 1\n1 2 3\n2 1 3\n2 2 1\n");
  EXPECT_TRUE(mentions(run(2, "A.mtx --solver none --sweeps 20").err, {"warning", "blew up"}));
}

TEST_F(SeidelSolveMpi, DealsOutWholeBlocks) {
  const Finished finished = run(2, "blocks:3 --method block --set block_size=3");
  EXPECT_EQ(finished.status, 0) << finished.err;
}

TEST_F(SeidelSolveMpi, ExitsWith1IfItDoesNotConverge) {
  const Finished finished = run(2, "poisson:12 --max-iterations 2 --json");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.json()["converged"], false);
  EXPECT_EQ(finished.json()["iterations"], 2);
}

TEST_F(SeidelSolveMpi, BadInputEndsEveryRankWithOneMessage) {
  folder.write("zero.mtx", banner + "2 2 2\n1 1 1\n2 1 1\n");
  const std::pair<const char*, const char*> cases[] = {
      {"missing.mtx", "cannot open"},
      {"zero.mtx", "on rank 1 of 2"},
      {"poisson:4 --preconditioner ilu", "--preconditioner"},
      {"poisson:4 --preconditioner ifpack2 --method chebyshev", "no method"},
      {"poisson:4 --write-x /dev/full", "cannot write"}};
  for (const auto& [arguments, phrase] : cases) {
    const Finished finished = run(2, arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_TRUE(mentions(finished.err, {phrase}));
    EXPECT_EQ(finished.err.find("seidel_solve_mpi"), finished.err.rfind("seidel_solve_mpi")) << finished.err;
  }
}

}  // namespace seidel_solve_mpi_test
