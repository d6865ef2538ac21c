#include <seidel/io/model_problems.hpp>
#include <seidel/ordering/detail/first_fit.hpp>
#include <seidel/ordering/detail/groups.hpp>
#include <seidel/ordering/detail/sort_by_label.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>
#include <set>
#include "common/device.hpp"
#include "common/recipes.hpp"

namespace first_fit_test {

using namespace test;
using seidel::detail::ByWaiting;
using seidel::detail::InRounds;
using seidel::detail::LabelRule;

std::vector<int> first_fit(const Matrix& A) {
  return seidel::detail::first_fit_colors<int>(seidel::detail::host_pattern(Space(), to_csr(A)));
}

/// The strict lower triangle of the pattern of A + A^T.
std::vector<std::set<int>> earlier_neighbors(const Matrix& A) {
  std::vector<std::set<int>> earlier(A.rows.size());
  for (int i = 0; i < A.num_rows(); ++i) {
    for (const auto& [j, value] : A.rows[i]) {
      if (j != i && j < A.num_rows()) earlier[std::max(i, j)].insert(std::min(i, j));
    }
  }
  return earlier;
}

std::vector<int> textbook_levels(const Matrix& A) {
  std::vector<int> levels;
  for (const std::set<int>& neighbors : earlier_neighbors(A)) {
    int level = 0;
    for (const int j : neighbors) level = std::max(level, levels[j] + 1);
    levels.push_back(level);
  }
  return levels;
}

std::vector<int> textbook_first_fit(const Matrix& A) {
  const auto earlier = earlier_neighbors(A);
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

/// Whether it labeled the matrix. If so, the labels and their order must be the textbook's.
template <class Labeler>
bool labels(const Matrix& A, LabelRule rule, const Labeler& labeler) {
  const auto csr = to_csr(A);
  const auto found =
      seidel::detail::try_labels_on_device(Space(), csr, {csr.row_map, 1 << 30}, rule, labeler);
  if (!found) return false;
  const std::vector<int> expected = rule == LabelRule::level ? textbook_levels(A) : textbook_first_fit(A);
  const auto host = download(found->of_row);
  EXPECT_EQ(std::vector<int>(host.begin(), host.end()), expected);
  std::vector<int> rows(A.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) { return expected[a] < expected[b]; });
  std::vector<std::int64_t> offsets, expected_offsets{0};
  for (int p = 1; p <= A.num_rows(); ++p) {
    if (p == A.num_rows() || expected[rows[p]] != expected[rows[p - 1]]) expected_offsets.push_back(p);
  }
  EXPECT_EQ(download(seidel::detail::sort_by_label<int>(Space(), *found, false, false, offsets)), rows);
  EXPECT_EQ(offsets, expected_offsets);
  return true;
}

TEST(LabelsInRounds, MatchTheTextbook) {
  Random random(181);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const Matrix symmetric = random_hermitian(random, random_int(random, 1, 2 << trial), false);
    const Matrix unsymmetric = random_matrix(random, {random_int(random, 1, 2 << trial), 2, 5, {}});
    for (const LabelRule rule : {LabelRule::first_fit, LabelRule::level}) {
      EXPECT_TRUE(labels(symmetric, rule, InRounds{10000}));
      EXPECT_TRUE(labels(unsymmetric, rule, InRounds{10000}));
    }
  }
  for (const int rows : {32, 33, 129})
    EXPECT_TRUE(labels(clique(rows), LabelRule::first_fit, InRounds{rows})) << rows;
}

TEST(LabelsInRounds, GiveUpOnTooManyRoundsOrColors) {
  const Matrix chain = tridiagonal(100, -1, 2, -1);
  EXPECT_TRUE(labels(chain, LabelRule::first_fit, InRounds{100}));
  EXPECT_FALSE(labels(chain, LabelRule::first_fit, InRounds{99}));
  // So many short rows leave room for 32 colors.
  for (const int colors : {32, 33}) {
    Matrix A = clique(colors);
    while (A.num_cols < 1000) A.rows.push_back({{A.num_cols++, 1}});
    EXPECT_EQ(labels(A, LabelRule::first_fit, InRounds{100}), colors == 32);
  }
}

TEST(LabelsInRounds, PassOverDenseRows) {
  Matrix A = tridiagonal(7, -1, 2, -1);
  A.rows[3].insert(A.rows[3].end(), {{0, 1}, {6, 1}});
  const auto csr = to_csr(A);
  const auto found =
      seidel::detail::try_labels_on_device(Space(), csr, {csr.row_map, 3}, LabelRule::level, InRounds{3});
  ASSERT_TRUE(found);
  EXPECT_EQ(download(found->of_row),
            std::vector<seidel::detail::Label>({0, 1, 2, seidel::detail::dense_label, 0, 1, 2}));
  EXPECT_EQ(found->count, 3);
}

// Other GPUs' threads cannot wait for each other.
#if !defined(KOKKOS_ENABLE_HIP) && !defined(KOKKOS_ENABLE_SYCL)
class DeviceFirstFit : public testing::Test {
 protected:
  void SetUp() override {
    if (!sweeps_tiles && !seidel::detail::threads_may_wait(Space())) GTEST_SKIP();
  }

  static bool colors(const Matrix& A) { return labels(A, LabelRule::first_fit, ByWaiting{}); }
};

TEST_F(DeviceFirstFit, MatchesTheTextbookOrGivesUp) {
  Random random(9);
  int colored = 0;
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    Matrix A = random_hermitian(random, random_int(random, 1, 1 << trial % 15), false);
    A.rows[0].emplace_back(A.num_cols++, 1);
    colored += colors(A) ? 1 : 0;
    const Matrix unsymmetric = random_matrix(random, {random_int(random, 1, 2 << trial % 10), 2, 5, {}});
    for (const LabelRule rule : {LabelRule::first_fit, LabelRule::level})
      EXPECT_TRUE(labels(unsymmetric, rule, ByWaiting{}) || on_host);
  }
  // A host's threads may be descheduled for longer than the others will wait.
  EXPECT_GE(colored, on_host ? 5 : 30);
}

TEST_F(DeviceFirstFit, TakesRunsOfRowsThatSpanTheLinesOfAGrid) {
  for (const char* name : {on_host ? "poisson:11" : "poisson:83", on_host ? "mesh:9" : "mesh:61"})
    EXPECT_TRUE(colors(to_matrix(seidel::model_problem(Space(), name))) || on_host) << name;
}

TEST_F(DeviceFirstFit, ColorsAGridAsACheckerboardInRunsOfTheGreatestLength) {
  const int side = 2 + static_cast<int>(std::cbrt(32.0 * std::max(Space().concurrency(), 8)));
  const auto A = seidel::model_problem(Space(), "poisson:" + std::to_string(side));
  const auto found = seidel::detail::try_labels_on_device(Space(), A, {A.row_map, 1 << 30},
                                                          LabelRule::first_fit, ByWaiting{});
  if (!found && on_host) GTEST_SKIP() << "a thread was descheduled";
  ASSERT_TRUE(found);
  const auto host = download(found->of_row);
  for (int i = 0; i < side * side * side; ++i)
    ASSERT_EQ(host[i], (i % side + i / side % side + i / side / side) % 2) << "row " << i;
}

/// The rows of the longest run that need not wait for the row before them, as bits.
unsigned heads_of_first_run(const Matrix& A, std::int64_t longest_not_dense) {
  const auto csr = to_csr(A);
  using Kernel = seidel::detail::WaitForLabels<Space, std::remove_const_t<decltype(csr)>>;
  const Kernel kernel{
      csr,     csr, {csr.row_map, longest_not_dense}, LabelRule::first_fit, Kernel::longest_run, nullptr,
      nullptr, 0};
  const Kokkos::View<unsigned*, Space::memory_space> heads("heads", 1);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, 1), KOKKOS_LAMBDA(int /*i*/) { heads(0) = kernel.run_from(0).heads; });
  return download(heads)[0];
}

TEST_F(DeviceFirstFit, SeesALineBeginAlthoughEveryRowListsADenseRowAndAGhost) {
  const int dense_row = 40, ghost = 41;
  Matrix A = tridiagonal(dense_row + 1, -1, 2, -1);
  ++A.num_cols;
  A.rows[dense_row].clear();
  for (int i = 0; i < dense_row; ++i) {
    A.rows[i] = {{i, 2}, {dense_row, -1}, {ghost, -1}};
    if (i % 10 != 0) A.rows[i].insert(A.rows[i].begin(), {i - 1, -1});
    A.rows[dense_row].emplace_back(i, -1);
  }
  EXPECT_EQ(heads_of_first_run(A, 8), 1U | 1U << 10 | 1U << 20 | 1U << 30);
}

TEST_F(DeviceFirstFit, TakesMoreColorsThanOnePassTellsApartAndAnEntryThatOnlyTheEarlierRowStores) {
  for (const int rows : {64, 65, 128, 129}) EXPECT_TRUE(colors(clique(rows)) || on_host) << rows;
  EXPECT_TRUE(colors(from_dense({{1, 1}, {0, 1}})) || on_host);
}
#endif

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
