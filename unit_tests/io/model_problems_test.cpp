#include <array>
#include <cmath>
#include <functional>
#include <seidel/io/model_problems.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"

namespace model_problems_test {

using namespace test;

Matrix model(const char* spec) { return to_matrix(seidel::model_problem(Space(), spec)); }

Matrix tabulate(int n, const std::function<double(int, int)>& entry) {
  std::vector<Numbers> rows(n, Numbers(n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) rows[i][j] = entry(i, j);
  }
  return from_dense(rows);
}

/// The distances along the axes between two cells of a 4^3 grid, least first.
std::array<int, 3> distances(int i, int j) {
  std::array<int, 3> d{std::abs(i % 4 - j % 4), std::abs(i / 4 % 4 - j / 4 % 4), std::abs(i / 16 - j / 16)};
  std::sort(d.begin(), d.end());
  return d;
}

double hpcg_entry(int i, int j) { return i == j ? 26 : -static_cast<double>(distances(i, j)[2] == 1); }

TEST(ModelProblems, StencilsMatchTheirDefinitions) {
  EXPECT_EQ(model("hpcg:4").rows, tabulate(64, hpcg_entry).rows);
  EXPECT_EQ(model("poisson:4").rows,
            tabulate(64, [](int i, int j) {
              return i == j ? 6 : -static_cast<double>(distances(i, j) == std::array{0, 0, 1});
            }).rows);
  EXPECT_EQ(model("blocks:4").rows, tabulate(192, [](int i, int j) {
                                      return hpcg_entry(i / 3, j / 3) * (i % 3 == j % 3 ? 1 : 0.3);
                                    }).rows);
  EXPECT_TRUE(model("coarse").rows == model("hpcg:24").rows);
  EXPECT_EQ(model("hpcg:1").rows, from_dense({{26}}).rows);
}

bool has_edge(const Matrix& A, int i, int j) {
  return std::binary_search(A.rows[i].begin(), A.rows[i].end(), std::pair(j, Number()),
                            [](const auto& a, const auto& b) { return a.first < b.first; });
}

void expect_shifted_laplacian(const Matrix& A) {
  for (int i = 0; i < A.num_rows(); ++i) {
    int previous = -1;
    for (const auto& [j, value] : A.rows[i]) {
      ASSERT_GT(j, previous);
      ASSERT_TRUE(has_edge(A, j, i));
      ASSERT_EQ(value, i == j ? static_cast<double>(A.rows[i].size() - 1) + 1e-3 : -1.0);
      previous = j;
    }
    ASSERT_TRUE(has_edge(A, i, i));
  }
}

TEST(ModelProblems, MeshHasTheDegreeOfItsBall) {
  const int m = 24;
  const Matrix A = model("mesh:24");
  expect_shifted_laplacian(A);
  double entries = 0;
  for (int i = 0; i < A.num_rows(); ++i) {
    const auto [low, high] = std::minmax({i % m, i / m % m, i / m / m});
    if (low >= 2 && high < m - 2) entries += static_cast<double>(A.rows[i].size());
  }
  EXPECT_NEAR(entries / std::pow(m - 4, 3), 4.0 / 3 * 3.14159265 * std::pow(1.55, 3), 0.15);
}

TEST(ModelProblems, CircuitIsAGridWithDenseRows) {
  const int m = 200;
  const int n = m * m;
  const Matrix A = model("circuit:200");
  expect_shifted_laplacian(A);
  std::vector<double> lengths;
  for (int i = 0; i < n; ++i) {
    ASSERT_TRUE(i % m == 0 || has_edge(A, i, i - 1));
    ASSERT_TRUE(i < m || has_edge(A, i, i - m));
    lengths.push_back(static_cast<double>(A.rows[i].size()));
  }
  std::sort(lengths.rbegin(), lengths.rend());
  for (const int k : {0, 1, 2, 50, 199}) EXPECT_NEAR(lengths[k], n / 8.0 / (k + 1) + 5, 4) << k;
  EXPECT_LT(lengths[200], 15);
}

TEST(ModelProblems, RefuseBadNamesAndSizes) {
  EXPECT_TRUE(refuses([] { model("laplace:4"); }, {"laplace:4", "poisson"}));
  for (const char* spec : {"hpcg", "hpcg:", "hpcg:0", "hpcg:-1", "hpcg:4x", "hpcg:99999999999"}) {
    EXPECT_TRUE(refuses([&] { model(spec); }, {"grid size", "hpcg:32"})) << spec;
  }
  EXPECT_TRUE(refuses([] { model("hpcg:2000"); }, {"8000000000 rows", "32-bit Ordinal"}));
  EXPECT_TRUE(refuses([] { model("circuit:46340"); }, {"too many entries", "32-bit Offset"}));
}

}  // namespace model_problems_test
