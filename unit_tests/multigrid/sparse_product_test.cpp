#include "reference_cycle.hpp"

namespace sparse_product_test {

using namespace test;
using Complex = Kokkos::complex<double>;

/// The numbers have few bits, so every order of summation is exact.
template <class Scalar, class Ordinal = int, class Offset = int>
void expect_sparse_product(const Matrix& A, const Matrix& B) {
  const auto a = to_csr<Scalar, Ordinal, Offset>(A), b = to_csr<Scalar, Ordinal, Offset>(B);
  const auto pattern = seidel::detail::product_pattern("test", Space(), a, b);
  const Matrix C = to_matrix(seidel::detail::sparse_product(Space(), a, b, pattern));
  EXPECT_EQ(C.num_cols, B.num_cols);
  EXPECT_TRUE(C.rows == times(A, B).rows);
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
  const seidel::detail::Hierarchy<seidel::detail::compiled::Complex::Csr> hierarchy(
      "test", Space(), to_levels<Complex>(plain, Given::only_prolongators), {});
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
