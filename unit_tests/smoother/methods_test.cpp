// The results that every method must give.
#include "methods.hpp"
#include <seidel/io/matrix_market_reader.hpp>
#include "common/corpus.hpp"
#include "common/errors.hpp"

namespace methods_test {

using namespace test;
using Complex = Kokkos::complex<double>;

class Methods : public testing::TestWithParam<MethodCase> {
 protected:
  const MethodCase& method = GetParam();
  Random random{200};
};

INSTANTIATE_TEST_SUITE_P(, Methods, testing::ValuesIn(all_methods()), testing::PrintToStringParamName());

TEST_P(Methods, EqualTheirRecipesOnRandomMatrices) {
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    Shape shape{6 * random_int(random, 1, trial == 7 ? 900 : 100),
                trial % 2 * random_int(random, 1, 40),
                random_int(random, 0, trial % 4 == 1 ? 50 : 10),
                {},
                trial % 4 == 3};
    if (trial % 3 == 0) shape.long_rows = {random_int(random, 60, 70), random_int(random, 100, 4000)};
    const Matrix A = random_matrix(random, shape);
    const std::string more = trial % 5 == 0 ? "long_row_threshold=4" : "";
    if (shape.complex) {
      expect_every_sweep(random, method, method.build<Complex>(A, more), A);
    } else {
      expect_every_sweep(random, method, method.build(A, more), A);
    }
  }
}

double largest(const Numbers& numbers) {
  double most = 0;
  for (const Number& number : numbers) most = std::max(most, std::abs(number));
  return most;
}

/// The tolerance follows how far the recipe in double strays from the one in long double.
template <class Scalar>
void expect_on_file(Random& random, const MethodCase& method, const seidel::AnySmoother<Scalar>& smoother,
                    const Matrix& A) {
  const Sweep sweep = method.allowed({Direction::symmetric, 1, 0.875});
  const Numbers x0 = random_numbers(random, A.num_cols), b = random_numbers(random, A.num_rows());
  const auto x = to_vector<Scalar>(x0);
  smoother.apply(Space(), x, to_vector<Scalar>(b), sweep);
  const Recipe recipe = method.recipe_for(smoother, A, sweep);
  const Numbers exact = smooth(recipe, A, x0, b);
  Numbers stray = smooth(recipe, A, x0, b, Arithmetic::plain_double);
  for (std::size_t i = 0; i < stray.size(); ++i) stray[i] -= exact[i];
  EXPECT_TRUE(near(to_numbers(x), exact, 1e-12 + 1000 * largest(stray) / largest(exact)));
}

TEST_P(Methods, EqualTheirRecipesOnTheCorpus) {
  const auto files = corpus("matrices");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  for (const auto& file : files) {
    SCOPED_TRACE(file.at("file"));
    Matrix A = to_matrix(seidel::MatrixMarketFile(file.at("path")).sparse<Complex>(Space()));
    while (A.num_rows() % method.rows_multiple != 0) A.rows.push_back({{A.num_cols++, 1}});
    const Numbers inverses = inverse_diagonal(A);
    const std::string more = method.inverts_rows() ? "zero_diagonal=skip" : "";
    if (!method.inverts_rows() && std::count(inverses.begin(), inverses.end(), 0.0) > 0) {
      EXPECT_TRUE(refuses([&] { method.build(A); }, {method.has_factors() ? "pivot" : "singular"}));
    } else if (file.at("field") == "complex") {
      expect_on_file(random, method, method.build<Complex>(A, more), A);
    } else {
      expect_on_file(random, method, method.build(A, more), A);
    }
  }
}

TEST_P(Methods, AreHermitianExactlyWhenTheySaySo) {
  const int n = 60;
  const auto smoother = method.build<Complex>(random_hermitian(random, n, true), "long_row_threshold=12");
  const Kokkos::View<Complex**, Space> identity("identity", n, n), inverse("inverse", n, n);
  for (int j = 0; j < n; ++j) Kokkos::deep_copy(Kokkos::subview(identity, j, j), Complex(1));
  for (const int count : {1, 2}) {
    smoother.precondition(Space(), inverse, identity, method.allowed({Direction::symmetric, count, 1.25}));
    std::vector<Numbers> columns;
    columns.reserve(n);
    for (int j = 0; j < n; ++j) columns.push_back(get_column(inverse, j));
    Numbers entries, mirrored;
    for (int k = 0; k < n * n; ++k) {
      entries.push_back(columns[k / n][k % n]);
      mirrored.push_back(std::conj(columns[k % n][k / n]));
    }
    EXPECT_GT(largest(entries), 0.01);
    EXPECT_EQ(static_cast<bool>(near(entries, mirrored, 1e-14)), smoother.is_symmetric());
  }
  EXPECT_EQ(smoother.is_symmetric(), !method.recipe.is_compact);
}

TEST_P(Methods, TakeNoRowsOneBlockAndADiagonalMatrix) {
  for (const Shape& shape : {Shape{0}, Shape{0, 3}, Shape{method.rows_multiple}, Shape{6, 0, 0}}) {
    const Matrix A = random_matrix(random, shape);
    expect_every_sweep(random, method, method.build(A), A);
  }
}

TEST_P(Methods, TakeCliques) {
  for (const int n : {66, 300}) expect_method(random, method, method.build(clique(n)), clique(n));
}

TEST_P(Methods, TakeAnyNumberOfColumnsInAnyLayout) {
  const Matrix A = random_matrix(random, {120, 7, 6, {1500}});
  const auto smoother = method.build(A);
  const Sweep sweep = method.allowed({Direction::symmetric, 2, 1.25});
  const Recipe recipe = method.recipe_for(smoother, A, sweep);
  for (const int k : {1, 40, 3, 0, 5}) {
    const Kokkos::View<double***, Kokkos::LayoutRight, Space> planes("planes", 127, k, 2);
    const auto x = Kokkos::subview(planes, Kokkos::ALL, Kokkos::ALL, 1);
    const Kokkos::View<double**, Kokkos::LayoutRight, Space> b("b", 120, k);
    const Kokkos::View<double**, Kokkos::LayoutLeft, Space> residual("residual", 120, k);
    std::vector<Numbers> x0;
    for (int j = 0; j < k; ++j) {
      set_column(x, j, x0.emplace_back(random_numbers(random, 127)));
      set_column(b, j, random_numbers(random, 120));
    }
    smoother.apply_with_residual(Space(), x, b, residual, sweep);
    for (int j = 0; j < k; ++j) {
      const Numbers expected = smooth(recipe, A, x0[j], get_column(b, j));
      EXPECT_TRUE(near(get_column(x, j), expected)) << j << " of " << k;
      EXPECT_TRUE(near(get_column(residual, j), residual_of(A, expected, get_column(b, j)), 1e-7)) << j;
      EXPECT_EQ(get_column(Kokkos::subview(planes, Kokkos::ALL, Kokkos::ALL, 0), j), Numbers(127));
    }
  }
}

TEST_P(Methods, ForgetTheNaNsOfAnEarlierCall) {
  const Matrix A = random_matrix(random, {120, 9, 6, {900}});
  const auto smoother = method.build(A);
  // This NaN has every bit set, as a value of a sync-free stage has until it is posted.
  const auto full = seidel::detail::bit_cast<double>(~std::uint64_t{0});
  const auto x = upload(std::vector<double>(129, full));
  const auto b = to_vector(random_numbers(random, 120));
  const auto z = to_vector(Numbers(120)), again = to_vector(Numbers(120));
  smoother.precondition(Space(), z, b);
  smoother.apply(Space(), x, upload(std::vector<double>(120, full)), {Direction::symmetric, 2});
  EXPECT_TRUE(std::isnan(download(x)[0]));
  smoother.precondition(Space(), again, b);
  EXPECT_EQ(download(again), download(z));
}

TEST_P(Methods, SumTheProductsBeforeSubtracting) {
  // Subtracted from b one at a time, each product would be lost in rounding.
  const int rows = method.rows_multiple;
  for (const int products : {32, 3200}) {
    Matrix A{rows + products, std::vector<Matrix::Row>(rows)};
    for (int i = 0; i < rows; ++i) A.rows[i].emplace_back(i, 1);
    for (int j = rows; j < A.num_cols; ++j) A.rows[0].emplace_back(j, 0.5);
    Numbers x0(A.num_cols, 1);
    x0[0] = 0;
    const auto smoother = method.build(A);
    const auto x = to_vector(x0), no_ghosts = to_vector(Numbers(rows));
    const Sweep sweep = method.allowed({Direction::forward});
    smoother.apply(Space(), x, to_vector(Numbers(rows, 0x1p54)), sweep);
    smoother.precondition(Space(), no_ghosts, to_vector(Numbers(rows, 0x1p54)), sweep);
    EXPECT_LT(download(x)[0], download(no_ghosts)[0] - products / 8.0);
  }
}

TEST_P(Methods, InSinglePrecisionSweepTheRoundedMatrix) {
  if (method.has_factors()) GTEST_SKIP() << "the factors are rounded after they have been computed";
  Matrix A = random_matrix(random, {300, 5, 8, {2000}});
  Matrix rounded = A;
  const int block = method.recipe.block_size;
  for (int i = 0; i < A.num_rows(); ++i) {
    for (std::size_t k = 0; k < A.rows[i].size(); ++k) {
      const auto [column, value] = A.rows[i][k];
      const double third = value.real() / 3;
      A.rows[i][k].second = third;
      rounded.rows[i][k].second = column / block == i / block ? third : static_cast<float>(third);
    }
  }
  const auto smoother = method.build(A, "precision=single");
  expect_every_sweep(random, method, smoother, rounded);
  EXPECT_LT(smoother.bytes(), method.build(A).bytes());

  A.rows[6] = {{6, 1e50}, {20, 1e-50}};
  for (const double size : {1e39, 1e-39}) {
    for (const int column : {2, 20, 302}) {
      A.rows[7] = {{7, size}, {column, size}};
      EXPECT_TRUE(refuses([&] { method.build(A, "precision=single"); }, {"row 7", "range of a float"}));
    }
  }
}

TEST_P(Methods, RefuseSkipOrFloorAZeroDiagonal) {
  Matrix A = random_matrix(random, {60, 2, 5, {}});
  A.rows[31].clear();
  A.rows[40] = {{40, 2}, {3, 1}, {40, -2}};
  if (!method.inverts_rows()) {
    A.rows[40] = {{40, 2}};
    EXPECT_TRUE(
        refuses([&] { method.build(A); }, {method.has_factors() ? "pivot of row 31 " : "(rows 30 to"}));
    EXPECT_TRUE(refuses([&] { method.build(A, "zero_diagonal=skip"); }, {"zero_diagonal"}));
    return;
  }
  EXPECT_TRUE(refuses([&] { method.build(A); }, {"row 31 ", "2 of the 60 rows"}));
  expect_every_sweep(random, method, method.build(A, "zero_diagonal=skip"), A);
  MethodCase floored = method;
  floored.recipe.inverses = inverse_diagonal(A);
  floored.recipe.inverses[31] = floored.recipe.inverses[40] = 2;
  expect_method(random, floored, method.build(A, "zero_diagonal=floor diagonal_floor=0.5"), A);
}

TEST_P(Methods, TakeNewValuesAndSurviveBadOnes) {
  Matrix A = random_matrix(random, {240, 3, 6, {3000}});
  auto smoother = method.build(A);
  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto& [column, value] : A.rows[i]) value *= column == i ? 3.0 : -0.5;
  }
  smoother.update_values(Space(), to_csr(A));
  expect_method(random, method, smoother, A);

  Matrix bad = A;
  for (auto& [column, value] : bad.rows[0]) value = 0;
  for (auto& [column, value] : bad.rows[9]) value *= 2;
  EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), to_csr(bad)); }, {"update_values", " 0 "}));
  bad.rows[5][0].second = test::nan;
  EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), to_csr(bad)); }, {"row 5", "finite"}));
  bad.rows[5][0].first = (bad.rows[5][0].first + 1) % 240;
  EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), to_csr(bad)); }, {"differ from those at setup"}));
  expect_method(random, method, smoother, A);
}

TEST_P(Methods, RefuseBadVectorsAndSweepsAndLeaveXAlone) {
  const auto smoother = method.build(random_matrix(random, {6}));
  const Numbers x0 = random_numbers(random, 6);
  const auto x = to_vector(x0), b = to_vector(x0), r = to_vector(x0), short_one = to_vector({1});
  const auto apply = [&](auto residual, Sweep sweep = {}) {
    return [=, &smoother] { smoother.apply_with_residual(Space(), x, b, residual, sweep); };
  };
  EXPECT_TRUE(refuses(apply(short_one), {"::apply", "residual has 1 rows", "6 rows"}));
  EXPECT_TRUE(refuses(apply(Kokkos::View<double**, Space>("r", 6, 2)), {"residual has 2 columns"}));
  EXPECT_TRUE(refuses(apply(x), {"residual and x overlap"}));
  EXPECT_TRUE(refuses(apply(b), {"residual and b overlap"}));
  if (!method.has_direction()) {
    EXPECT_TRUE(refuses(apply(r, {Direction::forward}), {"no forward or backward sweep"}));
  }
  if (!method.has_omega()) {
    EXPECT_TRUE(refuses(apply(r, {Direction::symmetric, 1, 0.5}), {"omega must be 1"}));
  }
  EXPECT_EQ(to_numbers(x), x0);
  EXPECT_EQ(to_numbers(r), x0);
}

}  // namespace methods_test
