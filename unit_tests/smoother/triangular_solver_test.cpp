#include <seidel/io/matrix_market_reader.hpp>
#include "common/corpus.hpp"
#include "common/errors.hpp"
#include "oracle.hpp"

namespace triangular_solver_test {

using namespace test;
using Complex = Kokkos::complex<double>;
using seidel::TriangularDiagonal;
using seidel::TriangularPart;

Matrix triangle_of(const Matrix& A, const seidel::TriangularOptions& options) {
  const bool is_unit = options.diagonal == TriangularDiagonal::unit;
  Matrix T{A.num_rows(), std::vector<Matrix::Row>(A.rows.size())};
  for (int i = 0; i < A.num_rows(); ++i) {
    if (is_unit) T.rows[i].emplace_back(i, 1);
    for (const auto& [j, value] : A.rows[i]) {
      if (j == i ? !is_unit : j < A.num_rows() && (j < i) == (options.part == TriangularPart::lower))
        T.rows[i].emplace_back(j, value);
    }
  }
  return T;
}

Numbers substitute(const Matrix& T, TriangularPart part, const Numbers& b) {
  std::vector<int> rows(T.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (part == TriangularPart::upper) std::reverse(rows.begin(), rows.end());
  return relax(T, Numbers(b.size()), b, rows, 1, inverse_diagonal(T));
}

/// `given` holds T, and perhaps more.
template <class Scalar>
void expect_solves(Random& random, const Matrix& given, const seidel::TriangularOptions& options,
                   double tolerance) {
  const Matrix T = triangle_of(given, options);
  const seidel::TriangularSolver solver(Space(), to_csr<Scalar>(given), options);
  const Kokkos::View<Scalar**, Space> x("x", T.num_rows(), 5), b("b", T.num_rows(), 5);
  Kokkos::deep_copy(x, test::nan);
  for (int j = 0; j < 5; ++j) set_column(b, j, random_numbers(random, T.num_rows(), is_complex<Scalar>));
  solver.solve(Space(), x, b);
  for (int j = 0; j < 5; ++j)
    EXPECT_TRUE(near(get_column(x, j), substitute(T, options.part, get_column(b, j)), tolerance));
}

TEST(TriangularSolver, EqualsSubstitutionWithEitherTriangleAndDiagonal) {
  Random random(340);
  for (int trial = 0; trial < 16; ++trial) {
    SCOPED_TRACE(trial);
    const seidel::TriangularOptions options{
        trial % 2 == 0 ? TriangularPart::lower : TriangularPart::upper,
        trial % 4 < 2 ? TriangularDiagonal::stored : TriangularDiagonal::unit};
    const Matrix A = random_matrix(random, {random_int(random, 1, 2000), 0, 5, {300}, trial >= 8});
    for (const Matrix& given : {A, triangle_of(A, options)}) {
      if (trial >= 8) {
        expect_solves<Complex>(random, given, options, 1e-12);
      } else {
        expect_solves<double>(random, given, options, 1e-12);
      }
    }
  }
  expect_solves<double>(random, clique(48), {TriangularPart::upper}, 1e-13);
  expect_solves<double>(random, Matrix{}, {}, 0);
}

TEST(TriangularSolver, SolvesWithTheTrianglesOfTheCorpus) {
  const auto files = corpus("matrices");
  if (files.empty()) GTEST_SKIP() << "SEIDEL_CORPUS_DIR is not set";
  Random random(341);
  for (const auto& file : files) {
    SCOPED_TRACE(file.at("file"));
    // A dominant diagonal keeps the substitution well conditioned.
    Matrix A = to_matrix(seidel::MatrixMarketFile(file.at("path")).sparse<Complex>(Space()));
    for (int i = 0; i < A.num_rows(); ++i) {
      double sum = 1;
      for (const auto& entry : A.rows[i]) sum += 2 * std::abs(entry.second);
      A.rows[i].emplace_back(i, sum);
    }
    for (const TriangularPart part : {TriangularPart::lower, TriangularPart::upper})
      expect_solves<Complex>(random, triangle_of(A, {part}), {part}, 1e-13);
  }
}

TEST(TriangularSolver, TakesNewValuesAndNamesWhatIsWrong) {
  seidel::TriangularSolver solver(Space(), to_csr({2, {{{0, 2}}, {{0, 1}, {1, 4}}}}));
  solver.update_values(Space(), to_csr({2, {{{0, 4}}, {{0, 2}, {1, 2}}}}));
  EXPECT_TRUE(refuses(
      [&] {
        solver.update_values(Space(), to_csr({2, {{{0, 1}}, {{0, 1}, {1, 0}}}}));
      },
      {"TriangularSolver::update_values", "row 1 ", "TriangularDiagonal::unit"}));
  const auto x = to_vector({0, 0}), b = to_vector({4, 8});
  solver.solve(Space(), x, b);
  EXPECT_EQ(to_numbers(x), Numbers({1, 3}));
  EXPECT_TRUE(refuses([&] { solver.solve(Space(), x, x); }, {"TriangularSolver::solve", "x and b overlap"}));
  EXPECT_TRUE(refuses([&] { solver.solve(Space(), x, to_vector({1})); }, {"b has 1 rows"}));
  EXPECT_TRUE(refuses(
      [&] {
        seidel::TriangularSolver(Space(), to_csr(from_dense({{1, 2}})));
      },
      {"must be square"}));
}

}  // namespace triangular_solver_test
