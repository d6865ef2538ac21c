// What becomes of diagonal blocks before they are inverted, and Chebyshev's estimate with their inverses.
#include "common/blocks.hpp"
#include "common/errors.hpp"
#include "methods.hpp"

namespace singular_blocks_test {

using namespace test;

/// One step from x, after which the `kept` rows are unchanged. It equals a step on a matrix in which they are
/// rows of the identity that x already meets.
void expect_rows_kept(Random& random, const MethodCase& method, const Matrix& A, const std::string& policy,
                      const std::vector<int>& kept) {
  SCOPED_TRACE(method.name + " " + policy);
  const auto smoother = method.build(A, "singular_block=" + policy);
  const Numbers b = random_numbers(random, A.num_rows());
  const Sweep sweep = method.allowed({Direction::symmetric, 1, 0.75});
  for (const bool from_zero : {false, true}) {
    const Numbers x0 = from_zero ? Numbers(A.num_cols) : random_numbers(random, A.num_cols);
    Matrix fixed = A;
    Numbers met = b;
    for (const int row : kept) {
      fixed.rows[row] = {{row, 1}};
      met[row] = x0[row];
    }
    const auto x = to_vector(x0);
    from_zero ? smoother.precondition(Space(), x, to_vector(b), sweep)
              : smoother.apply(Space(), x, to_vector(b), sweep);
    EXPECT_TRUE(near(to_numbers(x), smooth(method.recipe_for(smoother, A, sweep), fixed, x0, met)));
    for (const int row : kept) EXPECT_EQ(to_numbers(x)[row], x0[row]);
  }
}

TEST(SingularBlocks, ZeroRowsAndWholeBlocksAreSkippedOnRequest) {
  Random random(320);
  for (const char* name : {"block", "block_jacobi"}) {
    const MethodCase method = method_named(name);
    for (Matrix A : {BlockMatrix(random, 20, 3).points, random_matrix(random, {60})}) {
      for (const int row : {4, 30, 32}) {
        for (auto& entry : A.rows[row]) entry.second = 0;
      }
      EXPECT_TRUE(refuses([&] { method.build(A); }, {"block 1 ", "2 of the 20", "skip_zero_rows"}));
      expect_rows_kept(random, method, A, "skip_zero_rows", {4, 30, 32});

      A.rows[10] = A.rows[9];
      EXPECT_TRUE(
          refuses([&] { method.build(A, "singular_block=skip_zero_rows"); }, {"block 3 ", "1 of the 20"}));
      expect_rows_kept(random, method, A, "skip", {4, 9, 10, 11, 30, 32});
    }
  }
}

TEST(SingularBlocks, OptionsForRowsAndForBlocksDoNotMix) {
  const Matrix A = tridiagonal(6, 1, 4, 1);
  const MethodCase jacobi = method_named("jacobi");
  EXPECT_TRUE(refuses([&] { jacobi.build(A, "singular_block=skip"); }, {"block_size above 1"}));
  EXPECT_TRUE(refuses([&] { jacobi.build(A, "block_size=4"); }, {"does not divide"}));
  EXPECT_TRUE(refuses([&] { jacobi.build(A, "block_size=0"); }, {"block_size is 0"}));
}

TEST(BlockJacobi, AddsTheL1SumOutsideTheBlockToItsDiagonal) {
  // The first block becomes (4 + 3, 1; 1, -5 - 2), and the second (2 + 1, 0; 0, 4).
  const Matrix A = from_dense({{4, 1, -1, 2}, {1, -5, 0, -2}, {1, 0, 2, 0}, {0, 0, 0, 4}});
  for (const char* more : {"diagonal=l1", "diagonal=l1 long_row_threshold=1"}) {
    const auto z = to_vector(Numbers(4));
    MethodCase{"", "method=jacobi block_size=2"}.build(A, more).precondition(Space(), z,
                                                                             to_vector({9, -13, 9, 16}));
    EXPECT_TRUE(near(to_numbers(z), {1, 2, 3, 4})) << more;
  }
}

TEST(BlockChebyshev, EstimatesTheLargestEigenvalueWithTheInvertedBlocks) {
  // For T times S in Kronecker's product, the blocks' inverses leave T / 2, whatever S is.
  const int nodes = 12;
  const Matrix T = tridiagonal(nodes, -1, 2, -1);
  for (const double scale : {1.0, -1e-100}) {
    const double S[2][2] = {{1e6, 30}, {30, 1e-2}};
    Matrix A{2 * nodes, std::vector<Matrix::Row>(std::size_t{2} * nodes)};
    for (int i = 0; i < 2 * nodes; ++i) {
      for (const auto& [node, value] : T.rows[i / 2]) {
        for (int j = 0; j < 2; ++j) A.rows[i].emplace_back(2 * node + j, scale * S[i % 2][j] * value);
      }
    }
    seidel::ChebyshevOptions options;
    options.block_size = 2;
    EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr(A), options).max_eigenvalue(),
                1 + std::cos(std::acos(-1.0) / (nodes + 1)), 1e-9);
  }
}

}  // namespace singular_blocks_test
