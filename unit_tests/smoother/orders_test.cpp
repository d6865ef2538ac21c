// GaussSeidel's orders: natural, the caller's, subsets and clusters.
#include <seidel/io/model_problems.hpp>
#include "common/errors.hpp"
#include "methods.hpp"

namespace orders_test {

using namespace test;
using seidel::Ordering;
using Options = Smoother::Options;
using Graph = seidel::Graph<int, Space::memory_space>;

const MethodCase sor{};

std::vector<int> shuffled_rows(Random& random, int rows, int taken) {
  std::vector<int> list(rows);
  std::iota(list.begin(), list.end(), 0);
  std::shuffle(list.begin(), list.end(), random);
  list.resize(taken);
  return list;
}

TEST(NaturalOrder, AppliesOmegaRowByRow) {
  const Matrix A = from_dense({{4, -1, -6, 0}, {-5, -4, 10, 8}, {0, 9, 4, -2}, {1, 0, -7, 5}});
  const auto x = to_vector({0, 0, 0, 0});
  Smoother(Space(), to_csr(A), {Ordering::natural})
      .apply(Space(), x, to_vector({2, 21, -12, -6}), {Direction::forward, 1, 0.5});
  EXPECT_TRUE(near(to_numbers(x), {0.25, -2.78125, 1.62890625, 0.515234375}, 1e-15));
}

TEST(NaturalOrder, HasTheLevelsOfTheStencil) {
  Random random(50);
  // x + 2 y + 4 z, and x + y + z. The second has levels both too thin for a launch and wide enough.
  for (const auto& [name, levels] : {std::pair{"hpcg:12", 7 * 11 + 1}, std::pair{"poisson:32", 3 * 31 + 1}}) {
    const auto A = seidel::model_problem(Space(), name);
    const Smoother smoother(Space(), A, {Ordering::natural});
    const auto order = download(smoother.order());
    EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
    EXPECT_EQ(smoother.color_offsets(), std::vector<std::int64_t>({0, A.num_rows}));
    EXPECT_EQ(smoother.num_levels(), levels);
    expect_method(random, sor, smoother, to_matrix(A), {Direction::symmetric, 2, 1.25});
  }
}

TEST(NaturalOrder, MixesLevelsThatFillAGpuWithThinOnes) {
  Random random(51);
  const Matrix A = random_matrix(random, {600000, 0, 2, {}});
  expect_sweep(random, Smoother(Space(), to_csr(A), {Ordering::natural}), A);
}

TEST(NaturalOrder, HoldsBackARowThatIsOnlyRead) {
  Random random(52);
  for (const Matrix& A : {tridiagonal(3000, 0, 2, 1), tridiagonal(3000, 1, 2, 0)}) {
    Matrix one_sided{A.num_cols, A.rows};
    for (auto& row : one_sided.rows) {
      row.erase(std::remove_if(row.begin(), row.end(), [](const auto& e) { return e.second == 0.0; }),
                row.end());
    }
    expect_every_sweep(random, sor, Smoother(Space(), to_csr(one_sided), {Ordering::natural}), one_sided);
  }
}

TEST(Orders, SetUpATridiagonalOfTenMillionRows) {
  if (on_host && !sweeps_tiles) GTEST_SKIP() << "a CPU that stands in takes too long over so many levels";
  const int n = 10000000;
  const auto A = large_tridiagonal(n);
  const Vector<double> z("z", n);
  const auto r = upload(std::vector<double>(n, 3));
  const Smoother natural(Space(), A, {Ordering::natural});
  EXPECT_EQ(natural.num_levels(), n);
  natural.precondition(Space(), z, r, {Direction::forward});
  EXPECT_DOUBLE_EQ(download(z).back(), 1);  // the limit of z = (3 + z) / 4
  const Smoother clusters(Space(), A, {Ordering::cluster});
  EXPECT_EQ(clusters.color_offsets(), std::vector<std::int64_t>({0, n / 2, n}));
}

TEST(GivenOrder, IsSweptExactlyWhetherWholeOrPart) {
  Random random(53);
  for (const int taken : {400, 399, 150, 1, 0}) {
    const Matrix A = random_matrix(random, {400, taken % 2 * 4, 8, {90, 2000, 300}});
    const std::vector<int> rows = shuffled_rows(random, 400, taken);
    Options options;
    options.order = upload(rows);
    const Smoother smoother(Space(), to_csr(A), options);
    EXPECT_EQ(download(smoother.order()), rows);
    expect_every_sweep(random, sor, smoother, A);
  }
}

TEST(Subset, IsSweptInEveryOrderingAndTheRestNeedsNoDiagonal) {
  Random random(54);
  for (const Ordering ordering : {Ordering::multicolor, Ordering::natural, Ordering::cluster}) {
    Matrix A = random_matrix(random, {500, 0, 8, {90, 2000, 300, 700}});
    std::vector<int> rows = shuffled_rows(random, 500, 251);
    A.rows[rows.back()] = {{rows[0], 1}};
    rows.pop_back();
    Options options{ordering};
    options.subset = upload(rows);
    const Smoother smoother(Space(), to_csr(A), options);
    const auto order = download(smoother.order());
    EXPECT_TRUE(std::is_permutation(order.begin(), order.end(), rows.begin(), rows.end()));
    EXPECT_EQ(std::is_sorted(order.begin(), order.end()), ordering == Ordering::natural);
    expect_every_sweep(random, sor, smoother, A);
  }
}

TEST(Subset, KeepsTheCallersColors) {
  Options options;
  options.colors = upload<int>({9, 5, 3, 5, 3});
  options.subset = upload<int>({0, 4, 2});
  const Smoother smoother(Space(), to_csr(tridiagonal(5, -1, 4, -1)), options);
  EXPECT_EQ(download(smoother.order()), std::vector<int>({2, 4, 0}));
  EXPECT_EQ(smoother.num_colors(), 2);
}

TEST(Clusters, AreNeighborsAndAreColoredAsWholes) {
  Options options{Ordering::cluster};
  options.cluster_size = 3;
  const Smoother line(Space(), to_csr(tridiagonal(10, -1, 4, -1)), options);
  EXPECT_EQ(download(line.order()), std::vector<int>({0, 1, 2, 6, 7, 8, 3, 4, 5, 9}));
  EXPECT_EQ(line.num_levels(), 6);

  const Smoother cubes(Space(), seidel::model_problem(Space(), "hpcg:8"), {Ordering::cluster});
  const auto order = download(cubes.order());
  EXPECT_EQ(std::vector<int>(order.begin(), order.begin() + 9),
            std::vector<int>({0, 1, 8, 9, 64, 65, 72, 73, 4}));
  EXPECT_EQ(cubes.num_colors(), 8);
  EXPECT_EQ(Smoother(Space(), to_csr(clique(300)), options).num_colors(), 100);
}

TEST(Clusters, OfAnySizeKeepTheirOrderWhateverTheLongRowThreshold) {
  Random random(55);
  const Matrix A = random_matrix(random, {5000, 3, 8, {500}});
  for (const int size : {1, 2, 30, 100000}) {
    Options options{Ordering::cluster};
    options.cluster_size = size;
    const Smoother usual(Space(), to_csr(A), options);
    options.long_row_threshold = 8;
    const Smoother many_long_rows(Space(), to_csr(A), options);
    EXPECT_EQ(download(many_long_rows.order()), download(usual.order()));
    expect_method(random, sor, usual, A);
    expect_method(random, sor, many_long_rows, A);
  }
}

TEST(Labelings, SeeASymmetricGraphWithoutLoopsOrGhosts) {
  Random random(56);
  const Matrix A{5, {{{0, 4}, {2, 1}, {2, 1}, {4, 1}}, {{1, 4}, {0, 1}}, {{2, 4}, {0, 1}}, {{3, 4}, {1, 1}}}};
  std::vector<std::size_t> row_map;
  std::vector<int> entries;
  Options options{Ordering::cluster};
  options.clustering = [&](const Space& /*space*/, const Graph& graph) {
    row_map = download(graph.row_map);
    entries = download(graph.entries);
    return upload<int>({70, 5, 70, 5});
  };
  options.coloring = [](const Space& /*space*/, const Graph& /*graph*/) { return upload<int>({8, 1}); };
  const Smoother smoother(Space(), to_csr(A), options);
  EXPECT_EQ(row_map, std::vector<std::size_t>({0, 2, 4, 5, 6}));
  EXPECT_EQ(entries, std::vector<int>({2, 1, 0, 3, 0, 1}));
  EXPECT_EQ(download(smoother.order()), std::vector<int>({0, 2, 1, 3}));
  expect_every_sweep(random, sor, smoother, A);
}

auto with(Ordering ordering, const std::function<void(Options&)>& set) {
  return [=] {
    Options options{ordering};
    set(options);
    Smoother(Space(), to_csr(tridiagonal(4, -1, 4, -1)), options);
  };
}

TEST(Orders, ABadListOrLabelingIsNamed) {
  const auto order = [](const std::vector<int>& rows) {
    return with(Ordering::automatic, [=](Options& o) { o.order = upload(rows); });
  };
  EXPECT_TRUE(refuses(order({0, 4}), {"entry 1 of order is 4", "4 rows"}));
  EXPECT_TRUE(refuses(order({-1}), {"entry 0 of order is -1"}));
  EXPECT_TRUE(refuses(order({2, 1, 2}), {"order lists row 2 twice"}));
  const auto zeros = [](int count) {
    return [=](const Space& /*space*/, const Graph& /*graph*/) { return Vector<int>("zeros", count); };
  };
  EXPECT_TRUE(refuses(with(Ordering::multicolor, [&](Options& o) { o.coloring = zeros(4); }), {"coupled"}));
  EXPECT_TRUE(
      refuses(with(Ordering::cluster, [&](Options& o) { o.clustering = zeros(3); }), {"clusters has 3"}));
}

TEST(Orders, OptionsThatContradictEachOtherAreRefused) {
  const auto rows = upload<int>({0, 1, 2, 3});
  EXPECT_TRUE(refuses(with(Ordering::multicolor, [&](Options& o) { o.order = rows; }), {"whole ordering"}));
  EXPECT_TRUE(
      refuses(with(Ordering::natural, [&](Options& o) { o.order = o.subset = rows; }), {"it or subset"}));
  EXPECT_TRUE(refuses(with(Ordering::natural, [&](Options& o) { o.colors = rows; }), {"natural order"}));
  EXPECT_TRUE(refuses(with(Ordering::cluster, [&](Options& o) { o.colors = rows; }), {"single rows"}));
  EXPECT_TRUE(
      refuses(with(Ordering::natural, [](Options& o) { o.cluster_size = 2; }), {"Ordering::cluster"}));
  EXPECT_TRUE(
      refuses(with(Ordering::cluster, [](Options& o) { o.cluster_size = -2; }), {"cluster_size is -2"}));
  EXPECT_TRUE(refuses(with(Ordering::cluster, [](Options& o) { o.block_size = 2; }), {"block_size cannot"}));
  EXPECT_TRUE(refuses(with(Ordering::automatic, [](Options& o) { o.block_size = 3; }), {"does not divide"}));
}

}  // namespace orders_test
