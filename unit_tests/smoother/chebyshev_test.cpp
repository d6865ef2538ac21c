#include <seidel/io/model_problems.hpp>
#include "common/errors.hpp"
#include "methods.hpp"

namespace chebyshev_test {

using namespace test;

const double pi = std::acos(-1.0);

TEST(Chebyshev, EstimatesTheLargestEigenvalueFromJustBelow) {
  const double poisson = 1 + std::cos(pi / 21);
  const double estimate =
      seidel::Chebyshev(Space(), seidel::model_problem(Space(), "poisson:20")).max_eigenvalue();
  EXPECT_LE(estimate, poisson + 1e-12);
  EXPECT_GE(estimate, 0.98 * poisson);

  // Negative definite, and small enough for the iteration to end early with the exact value.
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr(tridiagonal(5, 1, -2, 1))).max_eigenvalue(),
              1 + std::cos(pi / 6), 1e-12);
  const Matrix hermitian = tridiagonal(5, Number(0, 1), 2, Number(0, -1));
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr<Kokkos::complex<double>>(hermitian)).max_eigenvalue(),
              1 + std::cos(pi / 6), 1e-12);
}

TEST(Chebyshev, FindsAnEigenvalueThatFewRowsCarry) {
  // The rest of the spectrum lies below 1.5, and the last two rows have the eigenvalue 1.9.
  Matrix A = tridiagonal(200000, -1, 4, -1);
  A.rows.push_back({{200000, 1}, {200001, 0.9}});
  A.rows.push_back({{200000, 0.9}, {200001, 1}});
  A.num_cols += 2;
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr(A)).max_eigenvalue(), 1.9, 1e-3);
}

TEST(Chebyshev, IsNotMisledByIdentityRowsForABoundary) {
  Matrix A = tridiagonal(40, -1e6, 2e6, -1e6);
  A.rows[0] = {{0, 1}};
  A.rows[39] = {{39, 1}};
  A.rows[20].emplace_back(A.num_cols++, 1e9);
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr(A)).max_eigenvalue(), 1 + std::cos(pi / 39), 0.01);
}

TEST(Chebyshev, BoundsItsEstimateWhereARowSumExceedsAFloat) {
  Matrix A = tridiagonal(40, -1e38, 2e38, -1e38);
  A.rows[0] = {{0, 1e32}};
  A.rows[39] = {{39, 1e32}};
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr<float>(A)).max_eigenvalue(), 2, 0.01);
}

TEST(Chebyshev, UsesItsEstimateAndRenewsItWithTheValues) {
  Random random(70);
  Matrix A = tridiagonal(8, -1, 2, -1);
  A.rows[0].emplace_back(A.num_cols++, 100);  // a ghost, which has no part in the spectrum
  seidel::Chebyshev smoother(Space(), to_csr(A));
  for (auto& row : A.rows) {
    for (auto& entry : row) entry.second *= entry.second == 2.0 ? 2 : 1;
  }
  smoother.update_values(Space(), to_csr(A));
  const double largest = 1 + std::cos(pi / 9) / 2;
  EXPECT_NEAR(smoother.max_eigenvalue(), largest, 1e-14);
  expect_every_sweep(random,
                     {"", "", {Recipe::Kind::chebyshev, 1, 1, 1, 1, false, 2, largest / 30, 1.1 * largest}},
                     smoother, A);
}

TEST(Chebyshev, EstimatesForNoRowsAndSkippedRows) {
  EXPECT_EQ(seidel::Chebyshev(Space(), seidel::CsrMatrix<>()).max_eigenvalue(), 1);
  seidel::ChebyshevOptions options;
  options.zero_diagonal = seidel::ZeroDiagonal::skip;
  EXPECT_NEAR(seidel::Chebyshev(Space(), to_csr(from_dense({{2, 1, 9}, {1, 2, 9}, {9, 9, 0}})), options)
                  .max_eigenvalue(),
              1.5, 1e-14);
}

TEST(Chebyshev, RefusesANegativeSpectrumAndKeepsItsOldValues) {
  const auto A = to_csr(from_dense({{2, 0}, {0, 4}}));
  seidel::ChebyshevOptions options;
  options.inverse_diagonal = to_vector({0.5, 0.5});
  seidel::Chebyshev smoother(Space(), A, options);
  EXPECT_TRUE(refuses([&] { smoother.update_values(Space(), A, to_vector({-1, -1})); }, {"estimated as -2"}));
  EXPECT_NEAR(smoother.max_eigenvalue(), 2, 1e-14);
}

TEST(Chebyshev, RefusesAnEigenvalueWhoseWeightsWouldOverflow) {
  for (const double largest : {1.7e308, 3e-308}) {
    seidel::ChebyshevOptions options;
    options.max_eigenvalue = largest;
    EXPECT_TRUE(refuses([&] { seidel::Chebyshev(Space(), to_csr(from_dense({{2}})), options); },
                        {"largest eigenvalue", "range"}));
  }
}

}  // namespace chebyshev_test
