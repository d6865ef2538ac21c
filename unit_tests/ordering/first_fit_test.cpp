#include <seidel/ordering/first_fit.hpp>
#include <seidel/ordering/groups.hpp>
#include <seidel/sparse/host_pattern.hpp>
#include <set>
#include "common/device.hpp"

namespace first_fit_test {

using namespace test;

std::vector<int> first_fit(const Matrix& A) {
  return seidel::detail::first_fit_colors<int>(seidel::detail::host_pattern(Space(), to_csr(A)));
}

/// The textbook algorithm, on the pattern of A + A^T written out.
std::vector<int> textbook_first_fit(const Matrix& A) {
  std::vector<std::set<int>> earlier(A.rows.size());
  for (int i = 0; i < A.num_rows(); ++i) {
    for (const auto& [j, value] : A.rows[i]) {
      if (j != i && j < A.num_rows()) earlier[std::max(i, j)].insert(std::min(i, j));
    }
  }
  std::vector<int> colors(A.rows.size());
  for (int i = 0; i < A.num_rows(); ++i) {
    std::set<int> taken;
    for (const int j : earlier[i]) taken.insert(colors[j]);
    while (taken.count(colors[i]) > 0) ++colors[i];
  }
  return colors;
}

TEST(FirstFit, MatchesTheTextbookOnUnsymmetricPatternsWithGhosts) {
  Random random(10);
  int most_colors = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Matrix A =
        random_matrix(random, {random_int(random, 1, 250), random_int(random, 0, 9), 1 << trial % 11, {}});
    const std::vector<int> colors = first_fit(A);
    ASSERT_EQ(colors, textbook_first_fit(A)) << "trial " << trial;
    most_colors = std::max(most_colors, *std::max_element(colors.begin(), colors.end()) + 1);
  }
  EXPECT_GT(most_colors, 64);
}

TEST(FirstFit, SeesAnEntryThatOnlyOneRowStores) {
  EXPECT_EQ(first_fit(from_dense({{1, 1}, {0, 1}})), std::vector<int>({0, 1}));
  EXPECT_EQ(first_fit(from_dense({{1, 0}, {1, 1}})), std::vector<int>({0, 1}));
}

/// Counts the reads of a tridiagonal pattern that is never stored.
struct CountingTridiagonal {
  std::int64_t num_rows;
  mutable std::int64_t reads = 0;

  static std::int64_t begin(std::int64_t row) { return row == 0 ? 1 : 3 * row; }
  static std::int64_t end(std::int64_t row) { return 3 * row + 3; }
  std::int64_t column(std::int64_t k) const {
    ++reads;
    return k / 3 + k % 3 - 1;
  }
};

TEST(FirstFit, ReadsATridiagonalOfTenMillionRowsAFewTimes) {
  const CountingTridiagonal A{10000000};
  const auto colored = seidel::detail::group_by(seidel::detail::first_fit_colors<int>(A));
  EXPECT_EQ(colored.offsets, std::vector<std::int64_t>({0, 5000000, 10000000}));
  EXPECT_LE(A.reads, 15 * A.num_rows);
}

}  // namespace first_fit_test
