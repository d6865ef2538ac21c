#include <map>
#include "common/errors.hpp"
#include "methods.hpp"

namespace diagonal_test {

using namespace test;
using seidel::ZeroDiagonal;

/// Row 1 is empty, row 2 has no diagonal, row 3 stores a zero, and row 4's two diagonals cancel.
Matrix with_zero_diagonals() {
  return {6,
          {{{0, 4}, {2, 1}, {3, 1}},
           {},
           {{0, 1}},
           {{3, 0}, {5, 1}},
           {{4, 2}, {0, 1}, {4, -2}},
           {{5, -0.125}, {4, 1}}}};
}

TEST(Diagonal, AZeroIsAnErrorThatNamesTheFirstRowAndTheCount) {
  EXPECT_TRUE(
      refuses([] { Smoother(Space(), to_csr(with_zero_diagonals())); }, {"row 1 ", "4 of the 6 rows"}));
  EXPECT_TRUE(refuses(
      [] {
        Smoother(Space(), to_csr(from_dense({{1, 0}, {0, 1e-320}})));
      },
      {"row 1 ", "too small"}));
}

TEST(Diagonal, SkippedRowsKeepTheirXOrGetZero) {
  Random random(21);
  Smoother::Options options;
  options.zero_diagonal = ZeroDiagonal::skip;
  for (const int threshold : {0, 1}) {
    options.long_row_threshold = threshold;
    expect_all_sweeps(random, Smoother(Space(), to_csr(with_zero_diagonals()), options),
                      with_zero_diagonals());
  }

  const auto x = to_vector({1e300, 7});
  Smoother(Space(), to_csr(from_dense({{1, 0}, {1e300, 0}})), options)
      .apply(Space(), x, to_vector({1e300, 1}));
  EXPECT_EQ(to_numbers(x), Numbers({1e300, 7})) << "the skipped row's sum overflows";
}

TEST(Diagonal, IsFoundAtEveryPlaceOfRowsOnBothSidesOfWhatAByteCounts) {
  Random random(85);
  constexpr int rows = 260;
  for (const int length : {1, 2, 254, 255, 256, 257}) {
    Matrix A{rows, std::vector<Matrix::Row>(rows)};
    for (int i = 0; i < rows; ++i) {
      for (int k = 1; k < length; ++k) A.rows[i].emplace_back((i + k) % rows, random_numbers(random, 1)[0]);
      A.rows[i].insert(A.rows[i].begin() + i % length, {i, 300 + i});
    }
    Smoother::Options options;
    options.long_row_threshold = 300;
    expect_sweep(random, Smoother(Space(), to_csr(A), options), A);
  }
}

TEST(Diagonal, AFloorKeepsTheSign) {
  Random random(22);
  Smoother::Options options;
  options.zero_diagonal = ZeroDiagonal::floor;
  options.diagonal_floor = 2;
  expect_all_sweeps(random, Smoother(Space(), to_csr(with_zero_diagonals()), options), with_zero_diagonals(),
                    {0.25, 0.5, 0.5, 0.5, 0.5, -0.5});
}

Numbers l1_inverses(const Matrix& A) {
  Numbers inverses;
  for (const Matrix::Row& row : A.rows) {
    double sum = 0;
    for (const auto& [column, value] : row) sum += std::abs(value);
    inverses.emplace_back(1 / sum);
  }
  return inverses;
}

TEST(Diagonal, TheCallersInverseKeepsTheFixedPoint) {
  Random random(23);
  const Matrix A = random_matrix(random, {200, 0, 6, {500}});
  Smoother::Options options;
  options.inverse_diagonal = to_vector(l1_inverses(A));
  const Smoother smoother(Space(), to_csr(A), options);
  expect_all_sweeps(random, smoother, A, l1_inverses(A));

  const Numbers solution = random_numbers(random, 200);
  const auto x = to_vector(Numbers(200));
  smoother.apply(Space(), x, to_vector(multiply(A, solution)), {Direction::symmetric, 100});
  EXPECT_TRUE(near(to_numbers(x), solution));
}

TEST(Diagonal, NewValuesNeedANewInverse) {
  Random random(24);
  const Matrix A = tridiagonal(9, -1, 4, -1);
  const Matrix B = tridiagonal(9, 2, 8, 1);
  Smoother::Options options;
  options.inverse_diagonal = to_vector(l1_inverses(A));
  Smoother smoother(Space(), to_csr(A), options);
  EXPECT_TRUE(
      refuses([&] { smoother.update_values(Space(), to_csr(B)); }, {"update_values", "pass a new one"}));
  expect_sweep(random, smoother, A, {}, l1_inverses(A));
  smoother.update_values(Space(), to_csr(B), to_vector(l1_inverses(B)));
  expect_sweep(random, smoother, B, {}, l1_inverses(B));

  Smoother plain(Space(), to_csr(A));
  EXPECT_TRUE(refuses([&] { plain.update_values(Space(), to_csr(B), to_vector(l1_inverses(B))); },
                      {"its own diagonal"}));
}

/// The inverses of a_ii enlarged by boost(|a_ii|, sum), for the sum of magnitudes from a column on.
Numbers boosted_inverses(const Matrix& A, int first_column,
                         const std::function<double(double, double)>& boost) {
  Numbers inverses;
  for (int i = 0; i < A.num_rows(); ++i) {
    std::map<int, Number> merged;
    for (const auto& [column, value] : A.rows[i]) merged[column] += value;
    double sum = 0;
    for (const auto& [column, value] : merged)
      sum += column != i && column >= first_column ? std::abs(value) : 0;
    const double size = std::abs(merged[i]);
    inverses.push_back(size / merged[i] / (size + boost(size, sum)));
  }
  return inverses;
}

TEST(Diagonal, TheL1KindsAddDuplicatesUpAndKeepTheSign) {
  Random random(39);
  Matrix A = random_matrix(random, {30, 30, 14, {400}, true});
  for (const Number value : random_numbers(random, 4000, true))
    A.rows[3].emplace_back(A.num_cols++, value / 1024.0);
  const auto whole = [](double /*size*/, double sum) { return sum; };
  const std::pair<std::string, Numbers> kinds[] = {
      {"diagonal=l1", boosted_inverses(A, 0, whole)},
      {"diagonal=l1_ghosts", boosted_inverses(A, 30, whole)},
      {"diagonal=l1_truncated l1_eta=6",
       boosted_inverses(A, 30, [](double size, double sum) { return size < 3 * sum ? sum / 2 : 0; })}};
  for (MethodCase method : all_methods()) {
    if (!method.inverts_rows()) continue;
    for (const auto& [kind, inverses] : kinds) {
      SCOPED_TRACE(method.name + " " + kind);
      method.recipe.inverses = inverses;
      expect_method(random, method, method.build<Kokkos::complex<double>>(A, kind), A);
    }
  }
}

TEST(Diagonal, JacobiTakesTheCallersInverseButNotBesideAnL1Kind) {
  Random random(40);
  const Matrix A = random_matrix(random, {50, 2, 6, {}});
  MethodCase jacobi = method_named("jacobi");
  jacobi.recipe.inverses = l1_inverses(A);
  seidel::JacobiOptions options;
  options.inverse_diagonal = to_vector(jacobi.recipe.inverses);
  expect_every_sweep(random, jacobi, seidel::Jacobi(Space(), to_csr(A), options), A);
  options.diagonal = seidel::DiagonalKind::l1;
  EXPECT_TRUE(
      refuses([&] { seidel::Jacobi(Space(), to_csr(A), options); }, {"seidel::Jacobi", "one or the other"}));
}

}  // namespace diagonal_test
