#include "reference_cycle.hpp"

namespace sparse_product_test {

using namespace test;
using Complex = Kokkos::complex<double>;

/// Each entry becomes a block of random numbers.
Matrix with_blocks(Random& random, const Matrix& pattern, int height, int width, bool complex) {
  Matrix A{pattern.num_cols * width, {}};
  for (int i = 0; i < pattern.num_rows() * height; ++i) {
    A.rows.emplace_back();
    for (const auto& entry : pattern.rows[i / height]) {
      for (int j = 0; j < width; ++j)
        A.rows[i].emplace_back(entry.first * width + j, random_numbers(random, 1, complex)[0]);
    }
  }
  return A;
}

/// Both algorithms run on every backend. The numbers have few bits, so every order of summation is exact.
template <class Scalar, class Ordinal = int, class Offset = int>
void expect_sparse_product(const Matrix& left, const Matrix& right, int height = 1, int inner = 1,
                           int width = 1) {
  namespace detail = seidel::detail;
  Random random(409);
  const Matrix A = with_blocks(random, left, height, inner, is_complex<Scalar>),
               B = with_blocks(random, right, inner, width, is_complex<Scalar>);
  const auto in_nodes = [](const Matrix& pattern, const Matrix& points, int rows, int columns) {
    auto blocks = to_csr<Scalar, Ordinal, Offset>(pattern);
    blocks.values = to_csr<Scalar>(points).values;
    return detail::NodeMatrix<decltype(blocks)>{blocks, rows, columns};
  };
  const auto a = in_nodes(left, A, height, inner), b = in_nodes(right, B, inner, width);
  for (const auto& product : {detail::product_by_rows("test", Space(), a, b, detail::ProductRows::sorted),
                              detail::product_by_entries("test", Space(), a, b)}) {
    const Matrix C = to_matrix(detail::as_points("test", Space(), product));
    EXPECT_EQ(C.num_cols, B.num_cols);
    EXPECT_TRUE(C.rows == times(A, B).rows);
  }
}

TEST(SparseProduct, EqualsThePlainLoopsOnBlocks) {
  Random random(408);
  for (const auto& [height, inner, width] :
       {std::array{3, 3, 6}, {6, 3, 6}, {1, 2, 1}, {2, 1, 5}, {3, 2, 3}}) {
    expect_sparse_product<double>(random_matrix(random, {70, 0, 6, {200}}), random_matrix(random, {70, 9, 4}),
                                  height, inner, width);
  }
}

TEST(SparseProduct, EqualsThePlainLoopsOnRandomMatrices) {
  Random random(410);
  for (int trial = 0; trial < 12; ++trial) {
    const bool complex = trial % 2 == 1;
    const Matrix A = with_row_lengths(random, mixed_lengths(random), complex);
    const Matrix B = random_matrix(random, {50, trial * 400, 5 * trial, {500 * trial + 1}, complex});
    if (complex) {
      expect_sparse_product<Complex, std::int64_t, std::size_t>(A, B);
    } else {
      expect_sparse_product<double>(A, B);
    }
  }
  expect_sparse_product<double>(Matrix{3, {}}, clique(3));
  expect_sparse_product<double>(clique(3), Matrix{0, std::vector<Matrix::Row>(3)});
}

TEST(SparseProduct, FormsComplexCoarseLevelsWithTheAdjoint) {
  Random random(411);
  const auto plain = random_levels(random, {90, 20, 5}, true);
  const auto hierarchy = seidel::detail::given_hierarchy<seidel::detail::compiled::Complex>(
      "test", Space(), to_levels<Complex>(plain, Given::only_prolongators), nullptr);
  const Numbers x = random_numbers(random, 5, true);
  EXPECT_TRUE(near(multiply(to_matrix(hierarchy.levels[2].A), x), multiply(plain[2].A, x)));
  const auto inverse = seidel::detail::DenseInverse<Complex>(Space(), hierarchy.levels[2].A).values();
  Numbers solution(5);
  for (int k = 0; k < 25; ++k) solution[k / 5] += widen(inverse[k]) * x[k % 5];
  EXPECT_TRUE(near(solution, solve_directly(plain[2].A, x)));
  EXPECT_TRUE(seidel::detail::is_scaled_adjoint(Space(), hierarchy.levels[0].R, hierarchy.levels[0].P));
  EXPECT_FALSE(seidel::detail::is_scaled_adjoint(
      Space(), to_csr<Complex>(in_form(plain[0].P, seidel::MatrixForm::transposed)), hierarchy.levels[0].P));
}

}  // namespace sparse_product_test
