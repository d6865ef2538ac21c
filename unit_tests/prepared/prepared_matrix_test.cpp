#include <seidel/io/matrix_market_reader.hpp>
#include "common/blocks.hpp"
#include "common/corpus.hpp"
#include "common/errors.hpp"
#include "common/products.hpp"
#include "smoother/methods.hpp"

namespace prepared_matrix_test {

using namespace test;
using Complex = Kokkos::complex<double>;
using Prepared = seidel::PreparedMatrix<>;

TEST(PreparedMatrix, MultipliesRandomMatricesInEveryForm) {
  Random random(300);
  for (int trial = 0; trial < 16; ++trial) {
    SCOPED_TRACE(trial);
    const Matrix A = with_row_lengths(random, mixed_lengths(random), trial % 2 == 1);
    if (trial % 2 == 1) {
      expect_every_product<Complex>(random, seidel::PreparedMatrix(Space(), to_csr<Complex>(A)), A);
    } else {
      expect_every_product<double>(random, seidel::PreparedMatrix(Space(), to_csr(A)), A);
    }
  }
}

TEST(PreparedMatrix, TakesExtremeShapes) {
  Random random(301);
  for (const std::vector<int>& lengths : std::vector<std::vector<int>>{
           {}, {0}, {100000}, {254, 255, 256, 257}, std::vector<int>(70000, 2), std::vector<int>(300, 70)}) {
    const Matrix A = with_row_lengths(random, lengths);
    expect_every_product<double>(random, Prepared(Space(), to_csr(A)), A);
  }
  const Matrix no_columns{0, std::vector<Matrix::Row>(5)};
  expect_every_product<double>(random, Prepared(Space(), to_csr(no_columns)), no_columns);
}

TEST(PreparedMatrix, StoresSmallBlocksWithOneIndexEach) {
  Random random(302);
  for (const auto& [size, stored] :
       {std::pair{2, 2}, {3, 3}, {4, 4}, {5, 5}, {7, 7}, {8, 8}, {12, 6}, {11, 1}}) {
    SCOPED_TRACE(size);
    const BlockMatrix A(random, 150, size);
    for (const Prepared& M : std::array{Prepared(Space(), A.bsr()), Prepared(Space(), to_csr(A.points))}) {
      EXPECT_EQ(M.stored_block_size(), stored);
      expect_every_product<double>(random, M, A.points);
    }
  }
}

TEST(PreparedMatrix, SeesNoBlocksWhereOneEntryBreaksThem) {
  Random random(303);
  Matrix A = BlockMatrix(random, 400, 3).points;
  A.rows[1000][1].first = A.rows[1000][0].first;
  const Prepared M(Space(), to_csr(A));
  EXPECT_EQ(M.stored_block_size(), 1);
  expect_every_product<double>(random, M, A);
}

TEST(PreparedMatrix, MultipliesTheCorpus) {
  const auto files = corpus("matrices");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  Random random(304);
  for (const auto& file : files) {
    SCOPED_TRACE(file.at("file"));
    const auto A = seidel::MatrixMarketFile(file.at("path")).sparse<Complex>(Space());
    expect_every_product<Complex>(random, seidel::PreparedMatrix(Space(), A), to_matrix(A), 1e-13);
  }
}

TEST(PreparedMatrix, LetsNoNaNReachARowThatDoesNotReadIt) {
  const Matrix points = from_dense({{1, 1, 1}, {0, 0, 0}, {0, 0, 2}, {0, 3, 4}});
  Matrix blocks{4, std::vector<Matrix::Row>(6)};
  blocks.rows[0] = blocks.rows[1] = {{0, 1}, {1, 1}, {2, 1}, {3, 1}};
  blocks.rows[4] = blocks.rows[5] = {{2, 1}, {3, 2}};
  for (const Matrix& A : {points, blocks}) {
    Numbers x(A.num_cols, 1);
    const Numbers expected = multiply(A, x);
    x[0] = test::nan;
    const auto y = to_vector(Numbers(A.num_rows(), 9));
    seidel::spmv(Space(), y, Prepared(Space(), to_csr(A)), to_vector(x));
    for (int i = 0; i < A.num_rows(); ++i) {
      const bool reads_it = !A.rows[i].empty() && A.rows[i][0].first == 0;
      EXPECT_TRUE(reads_it ? std::isnan(download(y)[i]) : to_numbers(y)[i] == expected[i]) << i;
    }
  }
}

TEST(PreparedMatrix, InSinglePrecisionMultipliesByTheRoundedMatrix) {
  Random random(305);
  for (Matrix A : {random_matrix(random, {300, 5, 8, {2000}}), BlockMatrix(random, 90, 3).points}) {
    Matrix rounded = A;
    for (int i = 0; i < A.num_rows(); ++i) {
      for (std::size_t k = 0; k < A.rows[i].size(); ++k)
        rounded.rows[i][k].second = seidel::detail::rounded_to_single((A.rows[i][k].second /= 3).real());
    }
    const Prepared M(Space(), to_csr(A), {seidel::Precision::single});
    EXPECT_LT(M.bytes(), Prepared(Space(), to_csr(A)).bytes());
    expect_every_product<double>(random, M, rounded, 1e-14);
  }
  EXPECT_TRUE(refuses([&] { Prepared(Space(), to_csr(from_dense({{1e39}})), {seidel::Precision::single}); },
                      {"row 0", "range of a float"}));
}

TEST(PreparedMatrix, TakesNewValuesAndSurvivesBadOnes) {
  Random random(306);
  BlockMatrix A(random, 60, 3);
  Prepared M(Space(), A.bsr());
  expect_every_product<double>(random, M, A.points);
  A.scale(-2);
  M.update_values(Space(), A.bsr());
  Matrix bad = A.points;
  bad.rows[5][0].second = test::nan;
  EXPECT_TRUE(
      refuses([&] { M.update_values(Space(), to_csr(bad)); }, {"PreparedMatrix::update_values", "row 5"}));
  bad.rows[5][0].first = (bad.rows[5][0].first + 1) % 60;
  EXPECT_TRUE(refuses([&] { M.update_values(Space(), to_csr(bad)); }, {"differ", "new PreparedMatrix"}));
  expect_every_product<double>(random, M, A.points);
}

TEST(PreparedMatrix, SharesTheMatrixOfEverySmoother) {
  Random random(307);
  for (const MethodCase& method : all_methods()) {
    SCOPED_TRACE(method.name);
    for (Matrix A : {random_matrix(random, {120, 7, 6, {1500}}),
                     BlockMatrix(random, 40, std::max(method.rows_multiple, 2)).points}) {
      auto smoother = method.build(A);
      seidel::PreparedMatrix M(Space(), smoother);
      EXPECT_LT(M.bytes(), smoother.bytes() + 2 * sizeof(double) * A.num_cols);
      expect_every_product<double>(random, M, A);
      for (auto& row : A.rows) {
        for (auto& entry : row) entry.second *= 2;
      }
      M.update_values(Space(), to_csr(A));
      expect_method(random, method, smoother, A);
      smoother = {};
      expect_every_product<double>(random, M, A);
    }
  }
}

TEST(PreparedMatrix, RefusesBadInput) {
  const Prepared M(Space(), to_csr(from_dense({{1, 2, 3}, {4, 5, 6}})));
  const auto two = to_vector({1, 2}), three = to_vector({1, 2, 3});
  EXPECT_TRUE(refuses([&] { seidel::spmv(Space(), three, M, two); }, {"y has 3 rows", "2 rows"}));
  EXPECT_TRUE(refuses(
      [&] {
        seidel::spmv(Space(), Kokkos::subview(three, std::pair{0, 2}), M, three);
      },
      {"overlap"}));
  EXPECT_TRUE(refuses([&] { seidel::spmv(Space(), two, Prepared(), three); }, {"holds no matrix"}));
  EXPECT_TRUE(refuses(
      [&] {
        Prepared(Space(), to_csr({2, {{{2, 1}}}}));
      },
      {"seidel::PreparedMatrix", "column 2"}));
  EXPECT_TRUE(refuses([&] { Prepared(Space(), Smoother()); }, {"holds no matrix"}));
}

}  // namespace prepared_matrix_test
