#include <seidel/io/model_problems.hpp>
#include "common/launch_settings.hpp"
#include "methods.hpp"

namespace sweep_test {

using namespace test;

TEST(Sweep, EqualsSequentialSorOnRandomMatrices) {
  Random random(11);
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(trial);
    Shape shape{
        random_int(random, 1, 900), trial % 2 * random_int(random, 1, 40), random_int(random, 0, 12), {}};
    if (trial % 3 == 0) shape.long_rows = {random_int(random, 60, 70), random_int(random, 100, 6000)};
    const Matrix A = random_matrix(random, shape);
    Smoother::Options options;
    if (trial % 5 == 0) options.long_row_threshold = random_int(random, 1, 6);
    expect_all_sweeps(random, Smoother(Space(), to_csr(A), options), A);
  }
}

TEST(Sweep, EqualsSequentialSorWhenColorsFillAGpu) {
  Random random(41);
  const Matrix A = random_matrix(random, {600000, 0, 3, {}});
  const Smoother smoother(Space(), to_csr(A), {seidel::Ordering::multicolor});
  EXPECT_GT(smoother.color_offsets()[1], Space().concurrency() / 4);
  expect_sweep(random, smoother, A, {Direction::symmetric, 2, 1.25});
}

TEST(Sweep, EqualsSequentialSorWhenTheVectorsMoveInPassesOfTheirOwn) {
  Random random(42);
  const int n = seidel::detail::Backend<Space>::rows_to_permute_apart + 1001;
  const Matrix A = random_hermitian(random, n, false);
  const Smoother smoother(Space(), to_csr(A));
  expect_method(random, {}, smoother, A, {Direction::symmetric, 2, 1.25});
  expect_method(random, {}, smoother, A, {Direction::backward, 2, 0.75});
  expect_columns(random, smoother, A, Kokkos::View<double**, Space>("x", n, 2),
                 Kokkos::View<double**, Space>("b", n, 2));
}

TEST(Sweep, AppliesOmegaRowByRow) {
  const Matrix A = from_dense({{4, -1, -6, 0}, {-5, -4, 10, 8}, {0, 9, 4, -2}, {1, 0, -7, 5}});
  Smoother::Options options;
  options.colors = upload<int>({0, 1, 2, 3});
  const auto x = to_vector({0, 0, 0, 0});
  Smoother(Space(), to_csr(A), options)
      .apply(Space(), x, to_vector({2, 21, -12, -6}), {Direction::forward, 1, 0.5});
  EXPECT_TRUE(near(to_numbers(x), {0.25, -2.78125, 1.62890625, 0.515234375}, 1e-15));
}

TEST(Sweep, SumsTheProductsBeforeSubtracting) {
  // Subtracted from b one at a time, each product would be lost in rounding.
  const double b = 0x1p54;
  for (const int products : {32, 3200}) {
    Matrix A{1 + products, {{{0, 1}}}};
    for (int j = 1; j <= products; ++j) A.rows[0].emplace_back(j, 0.5);
    Numbers x0(A.num_cols, 1);
    x0[0] = 0;
    for (const Direction direction : {Direction::forward, Direction::backward}) {
      const auto x = to_vector(x0);
      Smoother(Space(), to_csr(A)).apply(Space(), x, to_vector({b}), {direction});
      EXPECT_EQ(download(x)[0], b - 0.5 * products);
    }
  }
}

TEST(Sweep, TakesNoRowsOneRowAndADiagonalMatrix) {
  Random random(12);
  const std::pair<Matrix, int> cases[] = {{Matrix{0, {}}, 0},
                                          {Matrix{3, {}}, 0},
                                          {from_dense({{4}}), 1},
                                          {from_dense({{2, 0, 0}, {0, -4, 0}, {0, 0, 8}}), 1}};
  for (const auto& [A, colors] : cases) {
    const Smoother smoother(Space(), to_csr(A));
    EXPECT_EQ(smoother.num_colors(), colors);
    expect_all_sweeps(random, smoother, A);
  }
  EXPECT_EQ(Smoother(Space(), seidel::CsrMatrix<>()).num_rows(), 0);
}

TEST(Sweep, HasNoLimitOnColors) {
  Random random(13);
  for (const int n : {64, 65, 130, 300}) {
    const Smoother smoother(Space(), to_csr(clique(n)), {seidel::Ordering::multicolor});
    EXPECT_EQ(smoother.num_colors(), n);
    expect_sweep(random, smoother, clique(n));
  }
}

TEST(Sweep, StencilsGetTheFewestColors) {
  const Smoother::Options multicolor{seidel::Ordering::multicolor};
  EXPECT_EQ(Smoother(Space(), seidel::model_problem(Space(), "poisson:9"), multicolor).num_colors(), 2);
  const Smoother hpcg(Space(), seidel::model_problem(Space(), "hpcg:10"), multicolor);
  EXPECT_EQ(hpcg.color_offsets(), std::vector<std::int64_t>({0, 125, 250, 375, 500, 625, 750, 875, 1000}));
}

TEST(Sweep, SetsUpATridiagonalOfTenMillionRows) {
  const int n = 10000000;
  const auto A = large_tridiagonal(n);
  EXPECT_EQ(Smoother(Space(), A).num_colors(), 2);
  const Smoother smoother(Space(), A, {seidel::Ordering::multicolor});
  EXPECT_EQ(smoother.num_colors(), 2);
  const Vector<double> z("z", n);
  smoother.precondition(Space(), z, upload(std::vector<double>(n, 16)));
  const std::vector<double> swept = download(z);
  EXPECT_EQ(std::count(swept.begin(), swept.end(), 6), n / 2 - 1);  // odd rows: (16 + 4 + 4) / 4
  EXPECT_EQ(std::count(swept.begin(), swept.end(), 7), n / 2 - 2);  // even rows: (16 + 6 + 6) / 4
}

TEST(Sweep, FollowsTheCallersColorsInAscendingOrder) {
  Random random(14);
  const Matrix A = tridiagonal(5, -1, 4, -2);
  Smoother::Options options;
  options.colors = upload<int>({2000000000, 7, 90, 7, 90});
  const Smoother smoother(Space(), to_csr(A), options);
  EXPECT_EQ(download(smoother.order()), std::vector<int>({1, 3, 2, 4, 0}));
  EXPECT_EQ(smoother.num_colors(), 3);
  expect_all_sweeps(random, smoother, A);
}

TEST(Sweep, FourLongRowsLeaveTheSlicesWithNoOptionSet) {
  Random random(15);
  const Matrix A = random_matrix(random, {700000, 0, 4, {200, 3000, 15000, 42000}});
  const auto csr = to_csr(A);
  const Smoother smoother(Space(), csr);
  EXPECT_EQ(smoother.num_long_rows(), 4);
  EXPECT_LT(smoother.bytes(), csr.values.size() * 12 * 2 + A.rows.size() * 8 * 6);
  expect_sweep(random, smoother, A);
}

TEST(Sweep, IsRightInEveryLaunchVariant) {
  Random random(16);
  const Matrix A = random_matrix(random, {700, 5, 6, {100, 5000}});
  const Smoother smoother(Space(), to_csr(A));
  for_each_variant("seidel::LongRows::multiply", [&] {
    expect_method(random, {}, smoother, A, {Direction::symmetric, 2, 0.75});
    expect_columns(random, smoother, A, Kokkos::View<double**, Space>("x", 705, 3),
                   Kokkos::View<double**, Space>("b", 700, 3));
  });
}

TEST(Sweep, NeverGetsAutoUnderKeplerLimits) {
  using namespace seidel::launch;
  Random random(17);
  const Matrix A = random_matrix(random, {50000, 0, 6, {9000, 9000, 9000}});
  for (const Strategy strategy : {Strategy::table, Strategy::kokkos_auto, Strategy::recommended}) {
    Settings settings;
    settings.strategy = strategy;
    settings.limits.emplace().architecture = Architecture::kepler;
    const ScopedSettings kepler(settings);
    const Smoother smoother(Space(), to_csr(A), {seidel::Ordering::multicolor});
    expect_sweep(random, smoother, A);
    // A sweep may multiply the long rows itself, but a residual has teams for them.
    const auto vector = [&] { return Vector<double>("vector", A.num_rows()); };
    smoother.apply_with_residual(Space(), vector(), vector(), vector());
    for (const char* label :
         {"seidel::GaussSeidel::forward", "seidel::GaussSeidel::backward", "seidel::LongRows::multiply"}) {
      EXPECT_FALSE(plans_of(label).empty()) << label;
    }
    for (const CachedPlan& cached : plans())
      EXPECT_NE(cached.plan.shape.source, Source::kokkos_auto) << cached.label;
  }
}

TEST(Sweep, TakesAnyNumberOfColumnsInAnyLayout) {
  using Left = Kokkos::View<double**, Kokkos::LayoutLeft, Space>;
  using Right = Kokkos::View<double**, Kokkos::LayoutRight, Space>;
  Random random(18);
  const Matrix A = random_matrix(random, {300, 7, 6, {2500}});
  const Smoother smoother(Space(), to_csr(A));
  for (const int k : {1, 40, 3, 0, 5}) {
    expect_columns(random, smoother, A, Left("x", 307, k), Left("b", 300, k));
    expect_columns(random, smoother, A, Right("x", 307, k), Left("b", 300, k));
  }

  // x and b interleave in one allocation, beside a third plane that must stay zero.
  const Kokkos::View<double***, Kokkos::LayoutRight, Space> all("all", 307, 6, 3);
  expect_columns(random, smoother, A, Kokkos::subview(all, Kokkos::ALL, Kokkos::ALL, 0),
                 Kokkos::subview(all, Kokkos::make_pair(0, 300), Kokkos::ALL, 1));
  for (int j = 0; j < 6; ++j)
    EXPECT_EQ(get_column(Kokkos::subview(all, Kokkos::ALL, Kokkos::ALL, 2), j), Numbers(307));
}

TEST(Sweep, ForgetsTheNaNsOfAnEarlierCall) {
  Random random(19);
  const Matrix A = random_matrix(random, {200, 9, 6, {900}});
  const Smoother smoother(Space(), to_csr(A));
  smoother.apply(Space(), to_vector(Numbers(209, test::nan)), to_vector(Numbers(200, test::nan)),
                 {Direction::symmetric, 2});
  const Numbers b = random_numbers(random, 200);
  const auto z = to_vector(Numbers(200, test::nan));
  smoother.precondition(Space(), z, to_vector(b));
  Numbers expected = expected_sweep(smoother, A, Numbers(209), b);
  expected.resize(200);
  EXPECT_TRUE(near(to_numbers(z), expected));
}

TEST(Sweep, KeepsItsOwnCopyAndTakesNewValues) {
  Random random(20);
  Matrix A = random_matrix(random, {400, 3, 6, {3000}});
  const auto csr = to_csr(A);
  const auto values = upload(download(csr.values));
  Smoother first(Space(), seidel::csr(400, 403, csr.row_map, csr.entries, values));
  Kokkos::deep_copy(values, test::nan);
  Smoother smoother = std::move(first);
  expect_sweep(random, smoother, A);

  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto& [column, value] : A.rows[i]) value *= column == i ? 3.0 : -0.5;
  }
  smoother.update_values(Space(), to_csr(A));
  expect_all_sweeps(random, smoother, A);
}

}  // namespace sweep_test
