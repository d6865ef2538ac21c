#include "solve.hpp"

namespace solver_test {

using namespace test;

void expect_converged(const Outcome& outcome, const Matrix& A, const Numbers& b) {
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_LE(relative_residual(A, outcome.x, b), 1e-8);
  EXPECT_NEAR(outcome.relative_residual, relative_residual(A, outcome.x, b), 1e-11);
}

TEST(Solvers, SolveHermitianSystems) {
  Random random(37);
  const Matrix real = tridiagonal(300, -1, 2.01, -1);
  const Matrix complex = tridiagonal(300, Number(0.6, 0.8), 2.01, Number(0.6, -0.8));
  for (const Method method : {Method::cg, Method::gmres}) {
    const Numbers b = random_numbers(random, 300);
    expect_converged(solve(method, real, b, {}, 0, random_numbers(random, 300)), real, b);
    const Numbers c = random_numbers(random, 300, true);
    expect_converged(solve<Kokkos::complex<double>>(method, complex, c), complex, c);
  }
}

TEST(Solvers, GmresSolvesUnsymmetricSystemsAcrossRestarts) {
  Random random(38);
  SolveOptions options;
  for (const int restart : {1, 3, 0}) {
    options.restart = restart;
    const Matrix A = random_matrix(random, {400, 0, 9, {}, true});
    const Numbers b = random_numbers(random, 400, true);
    expect_converged(solve<Kokkos::complex<double>>(Method::gmres, A, b, options, 1), A, b);
  }
}

TEST(Solvers, TakeAsManyIterationsAsThereAreEigenvalues) {
  Matrix A{40, {}};
  for (int i = 0; i < 40; ++i) A.rows.push_back({{i, 1 + i % 5}});
  for (const Method method : {Method::cg, Method::gmres}) {
    std::vector<int> seen;
    SolveOptions options;
    options.monitor = [&](int iteration, double /*estimate*/) { seen.push_back(iteration); };
    EXPECT_EQ(solve(method, A, Numbers(40, 1), options, 1).iterations, 5);
    EXPECT_EQ(seen, std::vector<int>({1, 2, 3, 4, 5}));
  }
}

TEST(Solvers, DoNotCareAboutTheScaleOfB) {
  const Matrix A = tridiagonal(50, -1, 3, -1);
  for (const Method method : {Method::cg, Method::gmres}) {
    for (const double scale : {1e200, 1e-200})
      expect_converged(solve(method, A, Numbers(50, scale)), A, Numbers(50, scale));
  }
}

TEST(Solvers, StopAtOnceWhenThereIsNothingToDo) {
  const Matrix A = from_dense({{2, 1}, {1, 2}});
  for (const Method method : {Method::cg, Method::gmres}) {
    EXPECT_EQ(solve(method, A, {0, 0}, {}, 0, {5, 6}).x, Numbers({0, 0}));
    const Outcome solved = solve(method, A, {3, 3}, {}, 0, {1, 1});
    EXPECT_TRUE(solved.converged());
    EXPECT_EQ(solved.iterations, 0);
    EXPECT_TRUE(solve(method, Matrix{}, {}).converged());
  }
}

TEST(Solvers, ReportTheIterationLimitWithTheTrueResidual) {
  const Matrix A = tridiagonal(200, -1, 2.1, -1);
  SolveOptions options;
  for (const Method method : {Method::cg, Method::gmres}) {
    for (const int limit : {0, 4}) {
      options.max_iterations = limit;
      const Outcome outcome = solve(method, A, Numbers(200, 1), options);
      EXPECT_EQ(outcome.status, SolveStatus::max_iterations);
      EXPECT_EQ(outcome.iterations, limit);
      EXPECT_NEAR(outcome.relative_residual, relative_residual(A, outcome.x, Numbers(200, 1)), 1e-12);
    }
  }
}

TEST(Solvers, ReportStagnationBelowTheAttainableAccuracy) {
  Random random(39);
  const Matrix A = tridiagonal(100, -1, 2.1, -1);
  SolveOptions options;
  options.tolerance = 1e-20;
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome outcome = solve(method, A, random_numbers(random, 100), options);
    EXPECT_EQ(outcome.status, SolveStatus::stagnated);
    EXPECT_TRUE(mentions(outcome.message, {"stagnated", "rounding"}));
    EXPECT_LT(outcome.relative_residual, 1e-14);
  }
}

TEST(Solvers, GmresReportsRestartsThatGainNothing) {
  SolveOptions options;
  options.restart = 2;
  const Outcome outcome =
      solve(Method::gmres, from_dense({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}), {1, 0, 0}, options, 1);
  EXPECT_EQ(outcome.status, SolveStatus::stagnated);
  EXPECT_TRUE(mentions(outcome.message, {"restarts"}));
}

TEST(Solvers, ReportBreakdownWithItsCause) {
  const auto expect_breakdown = [](const Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.status, SolveStatus::breakdown);
    EXPECT_TRUE(mentions(outcome.message, {"broke down", cause}));
    EXPECT_LE(outcome.relative_residual, 1);
  };
  expect_breakdown(solve(Method::cg, from_dense({{1, 2}, {2, 1}}), {1, -1}, {}, 1),
                   "matrix is not positive definite");
  expect_breakdown(solve(Method::cg, from_dense({{1, 0}, {0, 1}}), {1, 1}, {}, -1),
                   "preconditioner is not positive");
  expect_breakdown(solve(Method::gmres, from_dense({{1, 0}, {0, 0}}), {0, 1}, {}, 1), "singular");
}

TEST(Solvers, ReportDivergenceAndKeepTheGuess) {
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome outcome = solve(method, from_dense({{2, 1}, {1, 2}}), {1, 5}, {}, test::nan, {3, 4});
    EXPECT_EQ(outcome.status, SolveStatus::diverged);
    EXPECT_EQ(outcome.x, Numbers({3, 4}));
  }
}

TEST(Solvers, CgKeepsItsProgressWhenThePreconditionerOverflows) {
  const Matrix A = tridiagonal(100, -1, 3, -1);
  int calls = 0;
  const auto overflows_late = [&](const Space& space, const Vector<double>& z, const Vector<double>& r) {
    ++calls < 6 ? Kokkos::deep_copy(space, z, r) : Kokkos::deep_copy(space, z, infinity);
  };
  SolveOptions five;
  five.max_iterations = 5;
  const auto x = to_vector(Numbers(100));
  EXPECT_EQ(seidel::cg(Space(), x, to_csr(A), to_vector(Numbers(100, 1)), overflows_late).status,
            SolveStatus::diverged);
  EXPECT_EQ(to_numbers(x), solve(Method::cg, A, Numbers(100, 1), five, 1).x);
}

TEST(Solvers, RefuseBadInput) {
  const Matrix A = from_dense({{2, 1}, {1, 2}});
  EXPECT_TRUE(refuses(
      [] {
        solve(Method::cg, from_dense({{2, 1}}), {1});
      },
      {"seidel::cg", "1 by 2", "square"}));
  EXPECT_TRUE(refuses([&] { solve(Method::gmres, A, {1}); }, {"seidel::gmres", "b has 1 rows"}));
  EXPECT_TRUE(refuses([&] { solve(Method::cg, A, {1, test::nan}); }, {"b is not finite in row 1"}));
  EXPECT_TRUE(refuses(
      [&] {
        solve(Method::cg, A, {1, 1}, {}, 0, {infinity, 0});
      },
      {"x is not finite in row 0"}));
  SolveOptions options;
  options.restart = 5;
  EXPECT_TRUE(refuses([&] { solve(Method::cg, A, {1, 1}, options); }, {"restart"}));
  options.tolerance = -1;
  EXPECT_TRUE(refuses([&] { solve(Method::gmres, A, {1, 1}, options); }, {"tolerance (-1)"}));
}

}  // namespace solver_test
