#include "examples/elastic_cube.hpp"
#include "seidel_solve.hpp"

namespace seidel_solve_multigrid_test {

using namespace test;

TEST_F(SeidelSolve, ShowsMultigridsLevelsAndSuggestsItAfterASlowSolve) {
  write_matrix("a.mtx", laplacian(150));
  const Run slow = run("a.mtx");
  EXPECT_TRUE(mentions(slow.out, {"hint", "--method multigrid"}));
  EXPECT_FALSE(mentions(run("poisson:8").out, {"hint"}));
  const Run fast = run("a.mtx --method multigrid --tolerance 1e-11 --write-x x.mtx");
  ASSERT_EQ(fast.status, 0) << fast.err;
  EXPECT_TRUE(mentions(fast.out, {"operator complexity", "22500", "solved directly"}));
  EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(22500, 1), 1e-8));
  const auto json = run("a.mtx --method multigrid --set cycle=w,precision=single --json").json();
  EXPECT_EQ(json.at("hierarchy").size(), json.at("levels"));
  EXPECT_EQ(json.at("hierarchy").at(0).at("rows"), 22500);
  EXPECT_EQ(json.at("converged"), true);
}

TEST_F(SeidelSolve, TakesCoordinatesOrNearNullVectors) {
  const ElasticCube cube(8);
  Matrix A{cube.num_rows(), {}};
  std::ostringstream points, motions;
  points << "x,y,z\r\n";
  for (int i = 0; i < cube.num_rows(); ++i) {
    const auto row = cube.row(i);
    A.rows.emplace_back(row.begin(), row.end());
    points << cube.point(i / 3)[i % 3] << (i % 3 == 2 ? "\r\n" : ",");
    for (int c = 0; c < 6; ++c) motions << cube.rigid_motion(i, c) << (c == 5 ? '\n' : ' ');
  }
  write_matrix("a.mtx", A);
  folder.write("points.csv", points.str());
  folder.write("motions.txt", motions.str());
  const auto iterations = [&](const std::string& more) {
    const Run solved = run("a.mtx --method multigrid --json --tolerance 1e-10 --write-x x.mtx " + more);
    EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(A.num_cols, 1), 1e-7)) << solved.err;
    return solved.json().at("iterations").get<int>();
  };
  const int with_motions = iterations("--near-null-vectors motions.txt");
  EXPECT_NEAR(iterations("--coordinates points.csv"), with_motions, 1);
  EXPECT_GT(iterations(""), with_motions);

  write_matrix("plane.mtx", tridiagonal(8, -1, 2, -1));
  folder.write("flat.txt", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n");
  folder.write("numbered.txt", "1 0 0\n2 1 0\n3 0 1\n4 1 1\n");
  folder.write("wide.txt", "0 1 0 1\n0 0 1 1\n");
  EXPECT_EQ(run("plane.mtx --method multigrid --coordinates flat.txt").status, 0);
  const std::pair<std::string, std::string> refusals[] = {
      {"a.mtx --coordinates points.csv", "need --method multigrid"},
      {"a.mtx --method multigrid --coordinates motions.txt", "a row for each node"},
      {"plane.mtx --method multigrid --coordinates numbered.txt", "nodes' numbers"},
      {"plane.mtx --method multigrid --coordinates wide.txt", "transpose"},
      {"a.mtx --method multigrid --near-null-vectors points.csv", "the matrix needs"},
      {"a.mtx --method multigrid --coordinates points.csv --near-null-vectors motions.txt", "leave out"},
      {"a.mtx --method multigrid --coordinates points.csv --write-x points.csv", "would overwrite"},
      {"a.mtx --method multigrid --coordinates points.csv --set block_size=2", "contradict"},
      {"a.mtx --method multigrid --omega 0.5", "takes no --omega"},
      {"a.mtx --method multigrid --solver none", "needs a solver"},
      {"a.mtx --method multigrid --set degree=2", "no key 'degree'"}};
  expect_refusals(refusals);
}

TEST_F(SeidelSolve, WarnsOfAMatrixThatDoesNotSuitMultigrid) {
  write_matrix("a.mtx", tridiagonal(300, -1.1, 2, -0.9));
  const Run solved = run("a.mtx --method multigrid --tolerance 1e-12 --write-x x.mtx");
  EXPECT_TRUE(mentions(solved.err, {"warning", "not Hermitian"}));
  EXPECT_TRUE(near(read_vector("x.mtx"), Numbers(300, 1), 1e-8));
}

}  // namespace seidel_solve_multigrid_test
