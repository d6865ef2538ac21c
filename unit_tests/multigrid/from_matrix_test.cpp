// Solving with a Multigrid that has only the matrix, on matrices that are hard for aggregation.
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include "common/errors.hpp"
#include "examples/elastic_cube.hpp"
#include "reference_cycle.hpp"
#include "structures.hpp"

namespace from_matrix_test {

using namespace test;
using Multigrid = seidel::Multigrid<>;

/// Recovers a random solution, and returns CG's iterations.
int expect_solution(const Matrix& A, const Multigrid& multigrid, double tolerance = 1e-7) {
  Random random(440);
  const Numbers solution = random_numbers(random, A.num_rows());
  const auto x = to_vector(Numbers(solution.size()));
  const auto result = seidel::cg(Space(), x, to_csr(A), to_vector(multiply(A, solution)), multigrid, {1e-11});
  EXPECT_TRUE(result.converged()) << result.message << '\n' << multigrid;
  EXPECT_TRUE(near(to_numbers(x), solution, tolerance)) << multigrid;
  return result.iterations;
}

Assembly disassembled(const Matrix& A) {
  Assembly rows;
  for (const Matrix::Row& row : A.rows) rows.emplace_back(row.begin(), row.end());
  return rows;
}

TEST(FromMatrix, NeedsFewIterationsAtAnySizeSignAndPrecision) {
  for (const int m : {20, 50, 130}) {
    Matrix A = laplacian(m);
    for (Matrix::Row& row : A.rows) {
      for (auto& entry : row) entry.second *= m == 50 ? -1e20 : 1;
    }
    const seidel::Multigrid multigrid(Space(), to_csr(A));
    EXPECT_LE(expect_solution(A, multigrid), 24);
    EXPECT_LT(multigrid.operator_complexity(), 1.5);
    EXPECT_EQ(multigrid.warning(), "");
    if (m != 50) expect_solution(A, {Space(), to_csr(A), {seidel::CycleShape::w, seidel::Precision::single}});
  }
}

static_assert(
    std::is_same_v<decltype(seidel::Multigrid(Space(), seidel::CsrMatrix<float>(), {seidel::CycleShape::w})),
                   seidel::Multigrid<float>>);

TEST(FromMatrix, LeavesIdentityAndPenaltyRowsToTheSmoother) {
  for (const bool is_penalty : {false, true}) {
    Assembly rows = disassembled(laplacian(40, Boundary::free));
    rows.resize(2600);
    for (int i = 0; i < 2600; ++i) {
      if (i >= 40 && i < 1600) continue;
      if (!is_penalty) rows[i].clear();
      rows[i][i] = is_penalty ? 1e20 : 1;
    }
    const Matrix A = assembled(rows);
    const Multigrid multigrid(Space(), to_csr(A));
    EXPECT_EQ(multigrid.warning(), "");
    EXPECT_LT(multigrid.impl_driver().plans().at(1).rows, 400);
    const auto x = to_vector(Numbers(2600));
    const auto result =
        seidel::gmres(Space(), x, to_csr(A), to_vector(multiply(A, Numbers(2600, 1))), multigrid, {1e-11});
    EXPECT_LE(result.iterations, 50);
    EXPECT_TRUE(near(to_numbers(x), Numbers(2600, 1), 1e-7)) << result.message;
  }
}

TEST(FromMatrix, CopesWithHubsAndWithGraphsThatHaveNoGeometry) {
  Random random(441);
  Assembly with_hubs = disassembled(laplacian(60)), star(3000);
  for (int i = 3; i < 3600; ++i) add_edge(with_hubs, i % 3, i, 0.5);
  for (int i = 1; i < 3000; ++i) add_edge(star, 0, i, 1);
  Assembly scattered = disassembled(random_network(random, 6000, 20000, 5999));
  for (int i = 0; i < 6000; ++i) scattered[i][i] += 0.01;
  star[5][5] += 1;
  for (const Assembly* rows : {&with_hubs, &star, &scattered}) {
    const Multigrid multigrid(Space(), to_csr(assembled(*rows)));
    EXPECT_GE(multigrid.num_levels(), 2);
    EXPECT_LT(multigrid.operator_complexity(), 2.2) << multigrid;
    EXPECT_LE(expect_solution(assembled(*rows), multigrid, 1e-5), 40) << multigrid;
  }
}

TEST(FromMatrix, KeepsStiffInclusionsApart) {
  Random random(444);
  const int m = 70;
  std::vector<double> resistance(std::size_t{m} * m);
  for (double& value : resistance) value = random_int(random, 0, 1) == 0 ? 1 : 1e-5;
  Assembly rows(resistance.size());
  for (int i = 0; i < m * m; ++i) {
    if (i < m) rows[i][i] += 1;
    if (i >= m) add_edge(rows, i, i - m, 1 / (resistance[i] + resistance[i - m]));
    if (i % m > 0) add_edge(rows, i, i - 1, 1 / (resistance[i] + resistance[i - 1]));
  }
  EXPECT_LE(expect_solution(assembled(rows), {Space(), to_csr(assembled(rows))}, 1e-4), 40);
}

TEST(FromMatrix, SolvesSingularSystemsWithSeveralPartsAndEmptyRows) {
  Random random(442);
  for (const Matrix& A : {laplacian(50, Boundary::free), random_network(random, 3000, 3000)}) {
    const Numbers b = multiply(A, random_numbers(random, A.num_rows()));
    const auto x = to_vector(Numbers(b.size()));
    const Multigrid multigrid(Space(), to_csr(A));
    const auto result = seidel::cg(Space(), x, to_csr(A), to_vector(b), multigrid);
    EXPECT_LE(result.iterations, 50) << multigrid;
    EXPECT_LE(relative_residual(A, to_numbers(x), b), 1e-8) << result.message << multigrid;
    EXPECT_EQ(multigrid.warning(), "");
  }
}

TEST(FromMatrix, GainsFromRigidMotionsHoweverTheBlocksAreGiven) {
  const ElasticCube cube(9);
  const int rows = cube.num_rows();
  Matrix whole{rows, std::vector<Matrix::Row>(rows)}, without_zeros = whole;
  const Kokkos::View<double**, Space> motions("motions", rows, 6);
  for (int i = 0; i < rows; ++i) {
    for (const auto& [column, value] : cube.row(i)) {
      whole.rows[i].emplace_back(column, value);
      if (value != 0) without_zeros.rows[i].emplace_back(column, value);
    }
  }
  for (int c = 0; c < 6; ++c) {
    Numbers column;
    for (int i = 0; i < rows; ++i) column.emplace_back(cube.rigid_motion(i, c));
    set_column(motions, c, column);
  }
  Multigrid::Options options;
  options.near_null_vectors = motions;
  const Multigrid found(Space(), to_csr(whole), options);
  const int iterations = expect_solution(whole, found);
  EXPECT_LE(iterations, 20);
  EXPECT_GT(expect_solution(whole, {Space(), to_csr(whole)}), iterations + 5);
  options.block_size = 3;
  const Numbers r(rows, 1);
  EXPECT_TRUE(near(cycled(Multigrid(Space(), to_csr(without_zeros), options), r), cycled(found, r), 1e-9));

  std::vector<int> row_map{0}, entries;
  Numbers values;
  for (int i = 0; i < rows; i += 3) {
    for (std::size_t k = 0; k < whole.rows[i].size(); k += 3) {
      entries.push_back(whole.rows[i][k].first / 3);
      for (int p = 0; p < 9; ++p) values.push_back(whole.rows[i + p / 3][k + p % 3].second);
    }
    row_map.push_back(static_cast<int>(entries.size()));
  }
  const auto blocks = seidel::bsr(rows / 3, rows / 3, 3, upload(row_map), upload(entries), to_vector(values));
  EXPECT_TRUE(near(cycled(Multigrid(Space(), blocks, options), r), cycled(found, r), 1e-9));
  options.block_size = 9;
  EXPECT_TRUE(refuses([&] { Multigrid(Space(), blocks, options); }, {"blocks of size 3"}));
}

TEST(FromMatrix, StaysStableOnAFlow) {
  Assembly rows = disassembled(laplacian(50));
  for (int i = 0; i < 2500; ++i) {
    rows[i][i] += 150;
    if (i % 50 > 0) rows[i][i - 1] -= 100;
    if (i >= 50) rows[i][i - 50] -= 50;
  }
  const auto A = to_csr(assembled(rows));
  const auto x = to_vector(Numbers(2500)), b = to_vector(multiply(assembled(rows), Numbers(2500, 1)));
  EXPECT_LE(seidel::gmres(Space(), x, A, b, Multigrid(Space(), A), {1e-11}).iterations, 40);
  EXPECT_TRUE(near(to_numbers(x), Numbers(2500, 1), 1e-8));
}

TEST(FromMatrix, IgnoresTheScaleOfAVectorAndOfOneUnknown) {
  Matrix A = laplacian(60);
  const Numbers r(3600, 1);
  const Multigrid plain(Space(), to_csr(A));
  const int iterations = expect_solution(A, plain);
  const Kokkos::View<double**, Space> vector("vector", 3600, 1);
  set_column(vector, 0, Numbers(3600, 1e-170));
  Multigrid::Options options;
  options.near_null_vectors = vector;
  EXPECT_TRUE(near(cycled(Multigrid(Space(), to_csr(A), options), r), cycled(plain, r)));
  for (int i = 0; i < 3600; ++i) {
    for (auto& [j, value] : A.rows[i]) value *= (i == 0 ? 30 : 1) * (j == 0 ? 30 : 1);
  }
  EXPECT_LE(expect_solution(A, {Space(), to_csr(A)}), iterations + 2);
}

TEST(FromMatrix, NeedsNoCoarseLevelWhereTheSmootherSuffices) {
  for (const Matrix& A : {tridiagonal(2000, 0, 3, 0), tridiagonal(2000, 1, 4, 1), laplacian(3), Matrix{}}) {
    const Multigrid multigrid(Space(), to_csr(A));
    EXPECT_EQ(multigrid.num_levels(), 1);
    EXPECT_EQ(multigrid.warning(), "");
    EXPECT_LE(expect_solution(A, multigrid), 10);
  }
}

TEST(FromMatrix, SaysWhatDoesNotSuitIt) {
  const auto warning = [](const Matrix& A, const Multigrid::Options& options = {}) {
    std::ostringstream text;
    text << Multigrid(Space(), to_csr(A), options);
    return text.str();
  };
  EXPECT_TRUE(mentions(warning(tridiagonal(500, -1.5, 2, -0.5)), {"warning", "not Hermitian"}));
  EXPECT_TRUE(mentions(warning(tridiagonal(500, 1, 2, 1)), {"no coarse level", "near-null vector"}));
  Assembly saddle = disassembled(laplacian(20));
  saddle[77][77] = 0;
  EXPECT_TRUE(mentions(warning(assembled(saddle)), {"not definite", "row 77"}));

  // Nine vectors on aggregates of about three nodes give more unknowns than there were.
  Random random(443);
  const Kokkos::View<double**, Space> vectors("vectors", 1200, 9);
  for (int c = 0; c < 9; ++c) set_column(vectors, c, random_numbers(random, 1200));
  Multigrid::Options options;
  options.near_null_vectors = vectors;
  const Matrix line = tridiagonal(1200, -1, 2.1, -1);
  EXPECT_TRUE(mentions(warning(line, options), {"stalled on level 0", "too large to solve"}));
  expect_solution(line, {Space(), to_csr(line), options});
}

TEST(FromMatrix, RefusesBadInputAndLosesNothing) {
  const Matrix A = laplacian(20);
  const auto with = [&](const auto& change) {
    Multigrid::Options options;
    change(options);
    return [&A, options] { Multigrid(Space(), to_csr(A), options); };
  };
  const auto with_vectors = [&](int rows, double value) {
    const Kokkos::View<double**, Space> vectors("vectors", rows, 2);
    set_column(vectors, 0, Numbers(rows, 1));
    set_column(vectors, 1, Numbers(rows, value));
    return with([&](auto& options) { options.near_null_vectors = vectors; });
  };
  EXPECT_TRUE(refuses(with_vectors(399, 1), {"near_null_vectors", "399", "400"}));
  EXPECT_TRUE(refuses(with_vectors(400, 0), {"vector 1", "zero"}));
  EXPECT_TRUE(refuses(with_vectors(400, test::nan), {"vector 1", "NaN"}));
  EXPECT_NO_THROW(with_vectors(400, 2)());
  EXPECT_TRUE(refuses(with([](auto& options) { options.block_size = 3; }), {"block_size", "divide"}));
  EXPECT_TRUE(refuses(with([](auto& options) { options.block_size = 100; }), {"100", "at most 64"}));
  EXPECT_TRUE(refuses(with([](auto& options) { options.strength_threshold = 2; }), {"strength_threshold"}));
  EXPECT_TRUE(refuses([] { Multigrid(Space(), to_csr(Matrix{3, {{}, {}}})); }, {"2 by 3", "square"}));
  Multigrid::Options for_aggregation;
  for_aggregation.block_size = 2;
  const auto levels = to_levels(grid_levels(20, 2));
  EXPECT_TRUE(refuses([&] { Multigrid(Space(), levels, for_aggregation); }, {"levels are given"}));
  EXPECT_TRUE(refuses([&] { Multigrid(Space(), levels).update_values(Space(), to_csr(A)); },
                      {"was given its levels"}));

  Multigrid multigrid(Space(), to_csr(A));
  const Numbers r(400, 1), before = cycled(multigrid, r);
  EXPECT_TRUE(refuses([&] { multigrid.update_values(Space(), levels); }, {"only the matrix"}));
  EXPECT_TRUE(refuses([&] { multigrid.update_values(Space(), to_csr(laplacian(19))); }, {"pattern differs"}));
  EXPECT_TRUE(refuses([&] { multigrid.update_values(Space(), to_csr(with_diagonal_times(A, test::nan))); },
                      {"row 0"}));
  EXPECT_EQ(cycled(multigrid, r), before);
}

}  // namespace from_matrix_test
