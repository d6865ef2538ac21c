// What a solve that cannot converge hands back, and that following its advice works.
#include <cmath>
#include <numeric>
#include "solve.hpp"

namespace failures_test {

using namespace test;
using Complex = Kokkos::complex<double>;

double number_after(const std::string& message, const std::string& phrase) {
  return std::stod(message.substr(message.find(phrase) + phrase.size()));
}

SolveOptions with_tolerance_from(const Outcome& outcome) {
  SolveOptions options;
  options.tolerance = number_after(outcome.message, "tolerance of ");
  return options;
}

Number dot(const Numbers& x, const Numbers& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), Number());
}

TEST(Failures, CgAtItsLimitLeavesTheLastIterateAlthoughTheResidualRose) {
  const Matrix A = laplacian(30);
  const Numbers b(900, 1);
  Numbers x(900), r = b, p = b;
  for (int k = 0; k < 5; ++k) {
    const Numbers q = multiply(A, p);
    const Number rho = dot(r, r), alpha = rho / dot(p, q);
    for (int i = 0; i < 900; ++i) x[i] += alpha * p[i];
    for (int i = 0; i < 900; ++i) r[i] -= alpha * q[i];
    const Number beta = dot(r, r) / rho;
    for (int i = 0; i < 900; ++i) p[i] = r[i] + beta * p[i];
  }
  SolveOptions five;
  five.max_iterations = 5;
  const Outcome outcome = solve_by(Method::cg, A, b, "method=jacobi", five);
  EXPECT_EQ(outcome.status, SolveStatus::max_iterations);
  EXPECT_TRUE(near(outcome.x, x, 1e-12));
  EXPECT_NEAR(outcome.relative_residual, relative_residual(A, x, b), 1e-12);
  EXPECT_GT(outcome.relative_residual, 1);
}

TEST(Failures, NegatingTheSystemChangesNoIterateOfCg) {
  const Matrix A = laplacian(15), negated = scaled(A, Numbers(225, -1), Numbers(225, 1));
  const Numbers b(225, 1), minus_b(225, -1);
  for (const char* keys : {"", "sweeps=2", "method=jacobi", "method=chebyshev", "method=two-stage"}) {
    const Outcome expected = solve_by(Method::cg, A, b, keys),
                  outcome = solve_by(Method::cg, negated, minus_b, keys);
    EXPECT_TRUE(outcome.converged()) << keys << ": " << outcome.message;
    EXPECT_EQ(outcome.iterations, expected.iterations) << keys;
    EXPECT_TRUE(near(outcome.x, expected.x, 1e-12)) << keys;
  }
  for (const double factor : {1, -1})
    EXPECT_TRUE(near(solve(Method::cg, negated, minus_b, {}, factor).x, solve_directly(A, b), 1e-7));
  EXPECT_TRUE(mentions(solve_by(Method::cg, tridiagonal(50, 1, -1.5, 1), Numbers(50, 1)).message,
                       {"not negative definite"}));
}

/// A free grid whose b misses the range by a known part.
struct Inconsistent {
  static constexpr int n = 400;
  Matrix A = laplacian(20, Boundary::free);
  Numbers null = Numbers(n, 1), x, b;
  double least_residual;

  Inconsistent(double offset, const Numbers& units = Numbers(n, 1)) {
    Random random(82);
    A = scaled(A, units, units);
    for (int i = 0; i < n; ++i) null[i] /= units[i];
    x = random_numbers(random, n);
    const Number along = dot(null, x) / dot(null, null);
    for (int i = 0; i < n; ++i) x[i] -= along * null[i];
    b = multiply(A, x);
    for (int i = 0; i < n; ++i) b[i] += offset * null[i];
    least_residual = relative_residual(A, x, b);
  }
};

TEST(Failures, AnInconsistentSystemGetsItsBestIterateAndTwoRemedies) {
  Numbers units(Inconsistent::n);
  for (int i = 0; i < Inconsistent::n; ++i) units[i] = 1 + i % 3 / 4.0;
  const std::tuple<Method, const char*, Inconsistent> cases[] = {
      {Method::cg, "", {1e-6}},        {Method::cg, "", {1e-4}},    {Method::cg, "method=jacobi", {1e-2}},
      {Method::cg, "", {1e-4, units}}, {Method::gmres, "", {1e-6}}, {Method::gmres, "", {1e-2}}};
  for (const auto& [method, keys, system] : cases) {
    const auto& [A, null, x, b, least_residual] = system;
    SCOPED_TRACE(testing::Message() << static_cast<int>(method) << ' ' << keys << ' ' << least_residual);
    const Outcome outcome = solve_by(method, A, b, keys);
    EXPECT_EQ(outcome.status, SolveStatus::stagnated);
    ASSERT_TRUE(mentions(outcome.message, {"singular", "inconsistent", "null vectors", "tolerance of "}));
    EXPECT_LT(outcome.iterations, 1000);
    EXPECT_NEAR(outcome.relative_residual, relative_residual(A, outcome.x, b), 1e-12);
    EXPECT_LT(outcome.relative_residual, 5 * least_residual);
    EXPECT_LT(std::sqrt(dot(outcome.x, outcome.x).real()), 100 * std::sqrt(dot(x, x).real()));

    EXPECT_TRUE(solve_by(method, A, b, keys, with_tolerance_from(outcome)).converged());
    const Outcome projected = solve_by(method, A, b, keys, {}, {null});
    EXPECT_TRUE(projected.converged()) << projected.message;
    EXPECT_TRUE(near(projected.x, x, 1e-5));
    EXPECT_NEAR(projected.relative_residual, least_residual, least_residual / 100);
    EXPECT_TRUE(mentions(projected.message, {"null vectors"}));
  }
}

TEST(Failures, CgNoticesAnInconsistentSystemSoonHoweverTheRoundingFalls) {
  for (int k = 1; k <= 20; ++k) {
    const Inconsistent system(k * 1e-5);
    const Outcome outcome =
        solve_by(Method::cg, system.A, system.b, k % 2 == 0 ? "method=natural" : "method=jacobi");
    EXPECT_TRUE(mentions(outcome.message, {"inconsistent"})) << k;
    EXPECT_LE(outcome.iterations, 256) << k;
  }
}

TEST(Failures, CgGoesOnWhereTheResidualSoarsOnADefiniteMatrix) {
  Inconsistent system(1e-4);
  for (int i = 0; i < Inconsistent::n; ++i) system.A.rows[i].push_back({i, 1e-10});
  SolveOptions options;
  options.tolerance = 1e-7;
  for (const char* keys : {"method=natural", "method=jacobi"}) {
    const Outcome outcome = solve_by(Method::cg, system.A, system.b, keys, options);
    EXPECT_TRUE(outcome.converged()) << outcome.message;
    EXPECT_TRUE(near(outcome.x, Numbers(Inconsistent::n, 1e6), 1e-2)) << keys;
  }
}

TEST(NullVectors, NeedBeNeitherOrthogonalNorOnBothSides) {
  // Two separate chains, the second of them unsymmetric.
  const Matrix A = from_dense({{1, -1, 0, 0}, {-1, 1, 0, 0}, {0, 0, 1, -1}, {0, 0, -3, 3}});
  const std::vector<Numbers> null{{1, 1, 1, 1}, {0, 0, Number(0, 5), Number(0, 5)}};
  const seidel::AnySmoother<Complex> M(Space(), to_csr<Complex>(A), "method=jacobi");
  const Outcome outcome = solve_with<Complex>(Method::gmres, A, {2, -2, 4, -12}, M, {}, {7, 7, 9, 9}, null);
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_TRUE(near(outcome.x, {1, -1, 2, -2}, 1e-12));
}

TEST(NullVectors, AreChecked) {
  const auto with = [](const std::vector<Numbers>& null) {
    return [null] { solve_by(Method::cg, laplacian(2, Boundary::free), Numbers(4, 1), "", {}, null); };
  };
  EXPECT_TRUE(refuses(with({{1, 1, 1, 2}}), {"seidel::cg", "null vector 0", "row 1"}));
  EXPECT_TRUE(refuses(with({{1, 1, 1, 1}, {2, 2, 2, 2}}), {"null vector 1", "combination"}));
  EXPECT_TRUE(refuses(with({{1, 1, 1, 1.0001}}), {"null vector 0", "is none"}));
  EXPECT_TRUE(refuses(with({{0, 0, 0, 0}}), {"zero or not finite"}));
  EXPECT_TRUE(refuses(with({{1, 1, 1, test::nan}}), {"zero or not finite"}));
}

TEST(Failures, CgStopsEarlyOnAMatrixThatIsNotHermitian) {
  Matrix shifted = laplacian(12), triangle = laplacian(12), convected = laplacian(12);
  for (int i = 0; i < 144; ++i) {
    shifted.rows[i].emplace_back(i, Number(0, 0.3));
    for (auto& [column, value] : triangle.rows[i]) value *= column > i ? 0 : 1;
    for (auto& [column, value] : convected.rows[i])
      value += column == i + 1 ? 0.5 : column == i - 1 ? -0.5 : 0;
  }
  Random random(83);
  const Numbers b = random_numbers(random, 144);
  for (const Matrix& A : {shifted, triangle, convected}) {
    for (const char* keys : {"method=multicolor", "method=jacobi"}) {
      const Outcome outcome = solve_by<Complex>(Method::cg, A, b, keys);
      EXPECT_EQ(outcome.status, SolveStatus::breakdown);
      EXPECT_TRUE(mentions(outcome.message, {"not Hermitian", "GMRES"}));
      EXPECT_LE(outcome.iterations, 256);
      EXPECT_LE(outcome.relative_residual, 1);
      EXPECT_TRUE(near(solve_by<Complex>(Method::gmres, A, b, keys).x, solve_directly(A, b), 1e-6));
    }
  }
}

TEST(Failures, CgGoesOnWhileASlightAsymmetryDoesNoHarm) {
  Matrix A = tridiagonal(600, -1.000001, 2, -0.999999);
  const Outcome outcome = solve_by(Method::cg, A, Numbers(600, 1), "method=natural");
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_GT(outcome.iterations, 128);
}

TEST(Failures, ASaddlePointIsSolvedByWhatTheErrorAdvises) {
  const Matrix A = from_dense({{2, -1, 0, 0}, {-1, 2, 0, 0}, {0, 0, 3, 1}, {1, 0, 1, 0}});
  const Numbers x{1, 2, 3, 4}, b = multiply(A, x);
  std::string advice;
  try {
    solve_by(Method::gmres, A, b);
  } catch (const seidel::Error& error) {
    advice = error.what();
  }
  ASSERT_TRUE(mentions(advice, {"row 3", "floor", "diagonal_floor=", "BlockGaussSeidel"}));
  const std::string floor =
      "zero_diagonal=floor diagonal_floor=" + std::to_string(number_after(advice, "diagonal_floor="));
  for (const std::string& keys : {floor, std::string("method=block block_size=2")})
    EXPECT_TRUE(near(solve_by(Method::gmres, A, b, keys).x, x, 1e-7)) << keys;
  const Outcome skipped = solve_by(Method::gmres, A, b, "zero_diagonal=skip");
  EXPECT_FALSE(skipped.converged());
  EXPECT_TRUE(mentions(skipped.message, {"leaves out rows", "row 3", "floor"}));
}

TEST(Failures, TheAdvisedFloorHasTheUnitsOfTheSchurComplement) {
  const Matrix A = from_dense({{2e-6, 0, 1}, {0, 4e-6, 2}, {1, 2, 0}});
  EXPECT_TRUE(refuses([&] { solve_by(Method::gmres, A, Numbers(3, 1)); }, {"diagonal_floor=1.5e+06"}));
}

TEST(Failures, ASolverSaysThatItsSmootherLeavesOutRowsThatItNeeds) {
  const Matrix A = tridiagonal(40, -1, 3, -1);
  std::vector<int> rows(25);
  std::iota(rows.begin(), rows.end(), 0);
  seidel::GaussSeidelOptions<> options;
  options.subset = upload(rows);
  const seidel::AnySmoother<> part(Space(), to_csr(A), options);
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome outcome = solve_with(method, A, Numbers(40, 1), part);
    EXPECT_EQ(outcome.status, SolveStatus::stagnated);
    EXPECT_TRUE(mentions(outcome.message, {"leaves out rows", "row 25"}));
    EXPECT_LT(outcome.iterations, 200);
    EXPECT_LT(outcome.relative_residual, 1);
  }
  // A skipped row that is empty, with a zero in b, is not needed.
  EXPECT_TRUE(solve_by(Method::cg, from_dense({{2, 0}, {0, 0}}), {4, 0}, "zero_diagonal=skip").converged());
}

TEST(Failures, ASweepThatBlowsUpIsNamedWithAMethodThatWorks) {
  for (const int n : {40, 400}) {  // the second overflows
    const Matrix A = tridiagonal(n, -11, 2, 9);
    const Numbers b(n, 1);
    const Outcome outcome = solve_by(Method::gmres, A, b, "method=natural");
    EXPECT_EQ(outcome.status, SolveStatus::diverged);
    EXPECT_TRUE(mentions(outcome.message, {"blows up", "diagonal dominance", "Jacobi"}));
    EXPECT_LE(outcome.relative_residual, 1);
    for (const char* keys : {"method=jacobi", "method=jacobi diagonal=l1"})
      EXPECT_TRUE(near(solve_by(Method::gmres, A, b, keys).x, solve_directly(A, b), 1e-6)) << keys;
  }
}

TEST(Failures, RoundingErrorsAreBlamedWithAToleranceThatCanBeMet) {
  SolveOptions options;
  options.tolerance = 1e-18;
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome outcome = solve_by(method, laplacian(20), Numbers(400, 1), "", options);
    ASSERT_TRUE(mentions(outcome.message, {"rounding errors", "tolerance of "}));
    EXPECT_LT(with_tolerance_from(outcome).tolerance, 1e-12);
    EXPECT_TRUE(
        solve_by(method, laplacian(20), Numbers(400, 1), "", with_tolerance_from(outcome)).converged());
  }
}

TEST(Failures, APreconditionerThatThrowsLateLeavesXAsItWas) {
  int calls = 0;
  const auto throws_late = [&](const Space& space, const Vector<double>& z, const Vector<double>& r) {
    if (++calls > 8) throw seidel::Error("too late");
    Kokkos::deep_copy(space, z, r);
  };
  SolveOptions options;
  options.restart = 2;
  const auto x = to_vector(Numbers(25, 3));
  EXPECT_TRUE(refuses(
      [&] {
        seidel::gmres(Space(), x, to_csr(laplacian(5)), to_vector(Numbers(25, 1)), throws_late, options);
      },
      {"too late"}));
  EXPECT_EQ(to_numbers(x), Numbers(25, 3));
}

}  // namespace failures_test
