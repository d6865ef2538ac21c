// No scaling of the rows or the unknowns may change what "converged" means.
#include <cmath>
#include <numeric>
#include "common/recipes.hpp"
#include "solve.hpp"

namespace scaling_test {

using namespace test;

constexpr int m = 12, n = m * m;
bool is_on_boundary(int i) { return i < m || i >= n - m || i % m == 0 || i % m == m - 1; }

/// 1 + x + 2 y, which is harmonic.
Numbers plane() {
  Numbers u(n);
  for (int y = 0; y < m; ++y) {
    for (int x = 0; x < m; ++x) u[y * m + x] = 1 + x + 2 * y;
  }
  return u;
}

/// The Laplacian with plane() on its boundary.
std::pair<Matrix, Numbers> with_penalty(double penalty) {
  Matrix A = laplacian(m);
  Numbers b(n);
  for (int i = 0; i < n; ++i) {
    if (is_on_boundary(i)) A.rows[i].emplace_back(i, penalty);
    if (is_on_boundary(i)) b[i] = penalty * plane()[i];
  }
  return {A, b};
}

void expect_solved(const Outcome& outcome, const Matrix& A, const Numbers& b, const Numbers& x) {
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_TRUE(near(outcome.x, x, 1e-6));
  // The plain residual keeps its meaning, down to the rounding errors of its heavy rows.
  if (const double plain = relative_residual(A, outcome.x, b); plain > 1e-12 && plain <= 1e-8) {
    EXPECT_NEAR(outcome.relative_residual, plain, plain / 2);
  }
}

TEST(Scaling, APenaltyOnTheBoundaryDecidesNothing) {
  for (const double penalty : {1e9, 1e15, 1e30}) {
    const auto [A, b] = with_penalty(penalty);
    for (const char* keys : {"", "method=jacobi", "sweeps=2"}) {
      SCOPED_TRACE(testing::Message() << penalty << ' ' << keys);
      for (const Method method : {Method::cg, Method::gmres})
        expect_solved(solve_by(method, A, b, keys), A, b, plane());
    }
  }
}

TEST(Scaling, IdentityRowsMayStandBesideCoefficientsInAnyUnit) {
  for (const double unit : {1e-24, 1e-12, 1e8, 1e12, 1e17}) {
    Matrix A = scaled(laplacian(m), Numbers(n, unit), Numbers(n, 1));
    Numbers b(n);
    for (int i = 0; i < n; ++i) {
      if (is_on_boundary(i)) A.rows[i] = {{i, 1}};
      if (is_on_boundary(i)) b[i] = plane()[i];
    }
    SCOPED_TRACE(unit);
    const Outcome outcome = solve_by(Method::gmres, A, b);
    expect_solved(outcome, A, b, plane());
    expect_solved(solve_by(Method::cg, A, b), A, b, plane());
    // A right x is taken as it is.
    EXPECT_EQ(solve(Method::gmres, A, b, {}, 0, outcome.x).iterations, 0);
    EXPECT_EQ(solve(Method::gmres, A, b, {}, 0, plane()).iterations, 0);
  }
}

TEST(Scaling, HeavyRowsHideNoStagnation) {
  Matrix A = laplacian(m);
  A.rows[0].emplace_back(0, 0x1p100);
  Random random(80);
  Numbers b = random_numbers(random, n);
  b[0] = 0x1p100;
  SolveOptions options;
  options.tolerance = 1e-20;
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome outcome = solve_by(method, A, b, "", options);
    EXPECT_EQ(outcome.status, SolveStatus::stagnated) << outcome.message;
    EXPECT_TRUE(near(outcome.x, solve_directly(A, b), 1e-12));
  }
}

TEST(Scaling, AFactorOnAllRowsOrAllUnknownsChangesNoIteration) {
  Random random(81);
  const Numbers b = random_numbers(random, n), ones(n, 1), large(n, 0x1p100), small(n, 0x1p-100);
  for (const Method method : {Method::cg, Method::gmres}) {
    const Outcome plain = solve_by(method, laplacian(m), b);
    const Outcome heavy = solve_by(method, scaled(laplacian(m), large, ones), times(b, large));
    const Outcome light = solve_by(method, scaled(laplacian(m), ones, small), b);
    EXPECT_EQ(heavy.x, plain.x);
    EXPECT_EQ(times(light.x, small), plain.x);
  }
}

/// Powers of ten between 10^-orders and 10^orders: at random, on a few rows, on each half, or rising
/// steadily.
Numbers random_scales(Random& random, int size, int orders) {
  const int kind = random_int(random, 0, 3), sign = random_int(random, 0, 1) * 2 - 1;
  Numbers scales(size);
  for (int i = 0; i < size; ++i) {
    const double exponents[] = {random_int(random, -1000, 1000) / 1000.0,
                                random_int(random, 0, 9) == 0 ? 1.0 : 0, 2 * i < size ? 1.0 : -1,
                                2.0 * i / size - 1};
    scales[i] = std::pow(10.0, sign * orders * exponents[kind]);
  }
  return scales;
}

enum class Scale { rows, unknowns, both_alike, both };

/// The direct solve gets the system before it is scaled.
template <class Scalar>
void expect_right_in_any_scaling(Random& random, Scale what, int orders, double tolerance) {
  const int size = random_int(random, 2, 60);
  const bool is_grid = random_int(random, 0, 2) == 0, is_hermitian = is_grid || what == Scale::both_alike;
  const Matrix A = is_grid        ? laplacian(2 + size / 8)
                   : is_hermitian ? random_hermitian(random, size, is_complex<Scalar>)
                                  : random_matrix(random, {size, 0, 6, {}, is_complex<Scalar>});
  const Numbers ones(A.num_rows(), 1), scales = random_scales(random, A.num_rows(), orders);
  const Numbers rows = what == Scale::unknowns ? ones : scales;
  const Numbers columns = what == Scale::rows   ? ones
                          : what == Scale::both ? random_scales(random, A.num_rows(), orders)
                                                : scales;
  Numbers b = random_numbers(random, A.num_rows(), is_complex<Scalar>);
  if (what != Scale::both && random_int(random, 0, 2) == 0) std::fill(b.begin() + 1, b.end(), 0);
  b[0] = 1;
  SolveOptions options;
  options.tolerance = tolerance;
  const Method method = what == Scale::both_alike && size % 2 == 0 ? Method::cg : Method::gmres;
  const Outcome outcome = solve_by<Scalar>(method, scaled(A, rows, columns), times(b, rows), "", options);
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_TRUE(near(times(outcome.x, columns), solve_directly(A, b), 1000 * tolerance));
}

TEST(Scaling, ConvergedMeansNearTheDirectSolutionOverSixtyOrdersOfMagnitude) {
  for (int seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto what = static_cast<Scale>(seed % 4);
    const int orders = seed % 3 == 0 ? random_int(random, 1, 8) : 30;
    seed % 5 == 0 ? expect_right_in_any_scaling<Kokkos::complex<double>>(random, what, orders, 1e-8)
                  : expect_right_in_any_scaling<double>(random, what, orders, 1e-8);
  }
}

TEST(Scaling, APenaltyHidesNothingInAnyUnitsOfTheUnknowns) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto [A, b] = with_penalty(std::pow(10.0, random_int(random, 15, 30)));
    const Numbers columns = random_scales(random, n, seed % 4 < 2 ? 8 : 30),
                  rows = seed % 2 == 0 ? columns : Numbers(n, 1);
    const Outcome outcome =
        solve_by(seed % 2 == 0 ? Method::cg : Method::gmres, scaled(A, rows, columns), times(b, rows));
    EXPECT_TRUE(outcome.converged()) << outcome.message;
    EXPECT_TRUE(near(times(outcome.x, columns), plane(), 1e-5));
  }
}

TEST(Scaling, APenaltyHidesNoPartThatNothingHolds) {
  for (const double penalty : {1e12, 1e20, 1e30}) {
    auto [A, b] = with_penalty(penalty);
    for (Matrix::Row row : laplacian(10, Boundary::free).rows) {
      for (auto& entry : row) entry.first += n;
      A.rows.push_back(row);
      b.emplace_back(1);
    }
    A.num_cols = A.num_rows();
    for (const Method method : {Method::cg, Method::gmres}) {
      const Outcome outcome = solve_by(method, A, b);
      EXPECT_FALSE(outcome.converged()) << penalty;
      // Any constant can be added to that part, but none so large that rounding errors pass for progress.
      EXPECT_LT(std::abs(outcome.x.back()) * std::numeric_limits<double>::epsilon(), 1e-6) << penalty;
      seidel::SolveOptions loose;
      loose.tolerance = 1e-5;
      EXPECT_FALSE(solve_by(method, A, b, "", loose).converged()) << penalty;
    }
  }
}

TEST(Scaling, TiesThatRoundingErrorsSpoilAreNotCalledConverged) {
  const Numbers b(n, 1), x = solve_directly(laplacian(m), b);
  for (const double penalty : {1e6, 1e13, 1e15, 1e20}) {
    Matrix A = laplacian(m);
    for (const auto& [i, j] :
         {std::pair(2 * m + 3, 3 * m - 4), std::pair(3 * m - 4, 2 * m + 3)})  // mirror images
      A.rows[i].insert(A.rows[i].end(), {{i, penalty}, {j, -penalty}});
    const Outcome outcome = solve_by(Method::cg, A, b);
    EXPECT_EQ(outcome.converged(), penalty == 1e6) << outcome.message;
    EXPECT_TRUE(!outcome.converged() || near(outcome.x, x, 1e-7));
  }
}

TEST(Scaling, NullVectorsSpreadNoHeavyRowsErrors) {
  Random random(84);
  Numbers rows(n, 1), x = random_numbers(random, n);
  for (int i = 0; i < n; i += 37) rows[i] = 1e20;
  x[0] -= std::accumulate(x.begin(), x.end(), Number());
  const Matrix A = scaled(laplacian(m, Boundary::free), rows, Numbers(n, 1));
  const Outcome outcome = solve_by(Method::gmres, A, multiply(A, x), "", {}, {Numbers(n, 1)});
  EXPECT_TRUE(outcome.converged()) << outcome.message;
  EXPECT_TRUE(near(outcome.x, x, 1e-5));
}

TEST(Scaling, HoldsInSinglePrecision) {
  const auto jacobi = [](const Matrix& A) {
    return [inverses = inverse_diagonal(A)](const Space& /*space*/, const Vector<float>& z,
                                            const Vector<float>& r) {
      Kokkos::deep_copy(z, to_vector<float>(times(to_numbers(r), inverses)));
    };
  };
  SolveOptions options;
  options.tolerance = 1e-5;
  for (const double penalty : {1e6, 1e20, 1e30}) {
    const auto [A, b] = with_penalty(penalty);
    for (const Method method : {Method::cg, Method::gmres}) {
      const Outcome outcome = solve_with<float>(method, A, b, jacobi(A), options);
      EXPECT_TRUE(outcome.converged()) << penalty << ": " << outcome.message;
      EXPECT_TRUE(near(outcome.x, plane(), 5e-3)) << penalty;
    }
  }
}

}  // namespace scaling_test
