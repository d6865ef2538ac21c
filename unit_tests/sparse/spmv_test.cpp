#include <seidel/sparse/spmv.hpp>
#include "common/blocks.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "common/products.hpp"

namespace spmv_test {

using namespace test;

/// The numbers have few bits, so every order of summation is exact.
template <class Scalar = double, class Ordinal = int, class Offset = int>
void expect_exact_product(Random& random, const Matrix& A) {
  const Numbers x = random_numbers(random, A.num_cols, is_complex<Scalar>);
  const auto y = to_vector<Scalar>(Numbers(A.num_rows(), test::nan));
  seidel::spmv(Space(), y, to_csr<Scalar, Ordinal, Offset>(A), to_vector<Scalar>(x));
  EXPECT_TRUE(near(to_numbers(y), multiply(A, x), 0));
}

TEST(Spmv, MatchesTheReferenceForRandomRowLengths) {
  Random random(6);
  for (int trial = 0; trial < 100; ++trial)
    expect_exact_product(random, with_row_lengths(random, mixed_lengths(random)));
}

TEST(Spmv, HandlesExtremeRowLengths) {
  Random random(7);
  const std::vector<std::vector<int>> cases{
      {}, {0}, std::vector<int>(10000, 0), {1000000}, {0, 5, 300000, 0, 0, 70000, 5}};
  for (const auto& lengths : cases) expect_exact_product(random, with_row_lengths(random, lengths));
  // A long row that starts or ends at each place near the edge of a team's partition.
  for (int first = 2040; first < 2052; ++first)
    expect_exact_product(random, with_row_lengths(random, {first, 2046, 3}));
}

TEST(Spmv, IsRightInEveryVariant) {
  Random random(8);
  for_each_variant("seidel::spmv", [&] {
    std::vector<int> lengths = mixed_lengths(random);
    lengths.push_back(7000);
    expect_exact_product(random, with_row_lengths(random, lengths));
  });
}

TEST(Spmv, TakesComplexValuesAndWideIndices) {
  Random random(9);
  expect_exact_product<Kokkos::complex<double>, std::int64_t, std::size_t>(
      random, with_row_lengths(random, {3, 0, 5000, 17}, true));
}

TEST(Spmv, TakesMultivectors) {
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> x("x", 3, 2);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Space> y("y", 2, 2);
  set_column(x, 0, {1, 10, 100});
  set_column(x, 1, {2, 0, -1});
  seidel::spmv(Space(), y, to_csr(from_dense({{1, 2, 3}, {0, 4, 5}})), x);
  EXPECT_EQ(get_column(y, 0), Numbers({321, 540}));
  EXPECT_EQ(get_column(y, 1), Numbers({-1, -5}));
}

TEST(Spmv, GivesEachColumnOfABatchItsOwnProduct) {
  Random random(75);
  const Matrix A = with_row_lengths(random, {3, 0, 5000, 17, 600});
  for (const int width : {3, 5, 8}) {
    const Kokkos::View<double**, Space> x("x", A.num_cols, width), y("y", A.num_rows(), width);
    for (int j = 0; j < width; ++j) set_column(x, j, random_numbers(random, A.num_cols));
    seidel::spmv(Space(), y, to_csr(A), x);
    for (int j = 0; j < width; ++j) EXPECT_EQ(get_column(y, j), multiply(A, get_column(x, j)));
  }
}

TEST(Spmv, ScalesAddsAndTakesEveryForm) {
  Random random(76);
  for (int trial = 0; trial < 10; ++trial) {
    const Matrix A = with_row_lengths(random, mixed_lengths(random), true);
    expect_every_product<Kokkos::complex<double>>(random, to_csr<Kokkos::complex<double>>(A), A);
  }
  for (const auto& lengths : {std::vector<int>{}, std::vector<int>(9, 0), std::vector<int>(40000, 3)}) {
    const Matrix A = with_row_lengths(random, lengths);
    expect_every_product<double>(random, to_csr(A), A);
  }
}

TEST(Spmv, TakesBlocksInEveryForm) {
  Random random(77);
  for (const int size : {1, 3, 4, 9}) {
    const BlockMatrix A(random, 700, size);
    expect_every_product<double>(random, A.bsr(), A.points);
  }
}

TEST(Spmv, KeepsATransposedRowInTheOrderOfItsSources) {
  Matrix A{1, std::vector<Matrix::Row>(30000)};
  A.rows[0] = {{0, 0x1p60}};
  A.rows[15000] = {{0, -0x1p60}};
  A.rows[29999] = {{0, 1}};
  const auto T = seidel::detail::transpose("test", Space(), to_csr(A));
  EXPECT_EQ(download(T.entries), std::vector<int>({0, 15000, 29999}));
  EXPECT_EQ(to_numbers(T.values), Numbers({0x1p60, -0x1p60, 1}));
}

TEST(Spmv, ChecksThePatternThatItTransposes) {
  const seidel::SpmvOptions<> transposed{1, 0, seidel::MatrixForm::transposed};
  const auto y = to_vector({7, 7}), x = to_vector({1});
  EXPECT_TRUE(refuses(
      [&] {
        seidel::spmv(Space(), y, to_csr({2, {{{5, 1}}}}), x, transposed);
      },
      {"column 5"}));
  EXPECT_TRUE(refuses(
      [&] {
        seidel::spmv(Space(), x, to_csr({2, {{{1, 1}}}}), y, transposed);
      },
      {"y has 1 rows", "2 columns, and is transposed"}));
  EXPECT_EQ(to_numbers(y), Numbers({7, 7}));
}

TEST(Spmv, RefusesWrongSizesAndAliasing) {
  const auto A = to_csr(tridiagonal(3, 1, 2, 1));
  const auto three = to_vector({1, 2, 3});
  const auto two = to_vector({1, 2});
  EXPECT_TRUE(
      refuses([&] { seidel::spmv(Space(), two, A, three); }, {"seidel::spmv", "y has 2 rows", "3 rows"}));
  EXPECT_TRUE(refuses([&] { seidel::spmv(Space(), three, A, two); }, {"x has 2 rows", "3 columns"}));
  EXPECT_TRUE(refuses([&] { seidel::spmv(Space(), three, A, three); }, {"overlap"}));
}

TEST(Csr, SharesItsViewsAndChecksTheirSizes) {
  const auto row_map = upload<int>({0, 1, 2});
  const auto entries = upload<int>({0, 1});
  const auto values = to_vector({1, 2});
  EXPECT_EQ(seidel::csr(2, 2, row_map, entries, values).values.data(), values.data());
  EXPECT_TRUE(refuses([&] { seidel::csr(3, 3, row_map, entries, values); }, {"row_map has 3", "need 4"}));
  EXPECT_TRUE(refuses([&] { seidel::csr(2, 2, row_map, entries, to_vector({1})); },
                      {"2 column indices", "1 values"}));
  EXPECT_TRUE(refuses([&] { seidel::csr(2, -2, row_map, entries, values); }, {"negative"}));
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> wide("wide", 2, 3);
  EXPECT_TRUE(refuses([&] { seidel::csr(2, 2, row_map, entries, Kokkos::subview(wide, Kokkos::ALL, 0)); },
                      {"stride 3"}));
}

}  // namespace spmv_test
