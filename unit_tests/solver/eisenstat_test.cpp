// CG that is handed a smoother, against the textbook's CG with a sequential sweep.
#include <seidel/io/model_problems.hpp>
#include <seidel/solver/cg.hpp>
#include "common/recipes.hpp"
#include "common/tool_events.hpp"
#include "smoother/oracle.hpp"

namespace eisenstat_test {

using namespace test;

/// The iterates, until the residual is 1e-8 of b.
std::vector<Numbers> textbook_cg(const Matrix& A, const Numbers& b,
                                 const std::function<Numbers(const Numbers&)>& precondition) {
  const auto dot = [](const Numbers& x, const Numbers& y) {
    Number sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += std::conj(x[i]) * y[i];
    return sum.real();
  };
  std::vector<Numbers> iterates;
  Numbers x(b.size()), p(b.size()), r = b;
  for (double previous = 1; dot(r, r) > 1e-16 * dot(b, b);) {
    const Numbers z = precondition(r);
    const double rho = dot(r, z);
    for (std::size_t i = 0; i < b.size(); ++i) p[i] = z[i] + rho / previous * p[i];
    const Numbers q = multiply(A, p);
    const double alpha = rho / dot(p, q);
    for (std::size_t i = 0; i < b.size(); ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
    }
    previous = rho;
    iterates.push_back(x);
  }
  return iterates;
}

/// `smoother` holds `swept`. Returns whether an iteration did without an SpMV.
template <class Scalar, class AnySmoother>
bool expect_textbook(const Matrix& A, const AnySmoother& smoother, const Matrix& swept,
                     const Sweep& sweep = {}, const Numbers& inverses = {}) {
  Random random(61);
  const Numbers b = random_numbers(random, A.num_rows(), is_complex<Scalar>);
  const auto iterates = textbook_cg(A, b, [&](const Numbers& r) {
    return expected_sweep(smoother, swept, Numbers(b.size()), r, sweep, inverses);
  });
  const auto solve = [&](int limit, Numbers& solution) {
    seidel::SolveOptions options;
    options.max_iterations = limit;
    const auto x = to_vector<Scalar>(Numbers(b.size()));
    seidel::SolveResult result =
        seidel::cg(Space(), x, to_csr<Scalar>(A), to_vector<Scalar>(b), smoother, options);
    solution = to_numbers(x);
    return result;
  };
  Numbers x;
  const int early = static_cast<int>(iterates.size() + 1) / 2;
  solve(early, x);
  EXPECT_TRUE(near(x, iterates[early - 1], 1e-9));

  const ToolEvents events(ToolEvents::Listen::kernels);
  const seidel::SolveResult result = solve(1000, x);
  EXPECT_TRUE(result.converged()) << result.message;
  EXPECT_LE(relative_residual(A, x, b), 1e-8);
  EXPECT_NEAR(result.iterations, static_cast<double>(iterates.size()), 1);
  return std::count(events.kernels.begin(), events.kernels.end(), "seidel::spmv") == 0;
}

Matrix model(const char* name) { return to_matrix(seidel::model_problem(Space(), name)); }

TEST(Eisenstat, HasTheTextbooksIteratesInEveryOrdering) {
  for (const char* name : {"poisson:20", "circuit:40", "blocks:5"}) {
    const Matrix A = model(name);
    for (const std::string method : {"auto", "multicolor", "natural", "cluster"}) {
      SCOPED_TRACE(name + (" " + method));
      const seidel::AnySmoother<> smoother(Space(), to_csr(A), "omega=1.25 method=" + method);
      EXPECT_TRUE(expect_textbook<double>(A, smoother, A, {Direction::symmetric, 1, 1.25}));
    }
  }
}

TEST(Eisenstat, TakesComplexMatricesAndAnyInverseDiagonal) {
  using Complex = Kokkos::complex<double>;
  Random random(62);
  const Matrix A = random_hermitian(random, 700, true);
  EXPECT_TRUE(expect_textbook<Complex>(A, seidel::GaussSeidel(Space(), to_csr<Complex>(A)), A));

  Numbers inverses = inverse_diagonal(A);
  for (Number& inverse : inverses) inverse *= random_int(random, 4, 12) / 8.0;
  seidel::GaussSeidel<Complex>::Options options;
  options.inverse_diagonal = to_vector<Complex>(inverses);
  EXPECT_TRUE(expect_textbook<Complex>(A, seidel::GaussSeidel(Space(), to_csr<Complex>(A), options), A, {},
                                       inverses));
}

TEST(Eisenstat, ServesOnlyForOneSweepOfTheSameMatrix) {
  const Matrix A = model("poisson:8");
  Matrix stale = A;
  for (auto& [column, value] : stale.rows[77]) value *= column == 77 ? 2 : 1;
  Smoother smoother(Space(), to_csr(stale));
  EXPECT_FALSE(expect_textbook<double>(A, smoother, stale));
  smoother.update_values(Space(), to_csr(A));
  EXPECT_TRUE(expect_textbook<double>(A, smoother, A));

  const seidel::AnySmoother<> twice(Space(), to_csr(A), "sweeps=2");
  EXPECT_FALSE(expect_textbook<double>(A, twice, A, {Direction::symmetric, 2}));
  const seidel::AnySmoother<> rounded(Space(), to_csr(A), "precision=single");
  EXPECT_FALSE(expect_textbook<double>(A, rounded, A));
}

TEST(Eisenstat, EndsWithTheRightVerdict) {
  const auto solve = [](const Matrix& A, const std::string& keys, double tolerance = 1e-8) {
    Random random(63);
    seidel::SolveOptions options;
    options.tolerance = tolerance;
    return seidel::cg(Space(), to_vector(Numbers(A.num_rows())), to_csr(A),
                      to_vector(random_numbers(random, A.num_rows())),
                      seidel::AnySmoother<>(Space(), to_csr(A), keys), options);
  };
  EXPECT_EQ(solve(from_dense({{2, 0}, {0, 4}}), "").iterations, 1);
  EXPECT_TRUE(solve(from_dense({{2, 0}, {0, 4}}), "").converged());
  EXPECT_EQ(solve(tridiagonal(100, -1, 2.1, -1), "", 1e-20).status, seidel::SolveStatus::stagnated);
  EXPECT_EQ(solve(tridiagonal(100, -1, 1.5, -1), "").status, seidel::SolveStatus::breakdown);
  EXPECT_EQ(solve(tridiagonal(100, -1, 3, -1), "omega=2.5").status, seidel::SolveStatus::breakdown);
}

TEST(Eisenstat, TakesANegativeDefiniteMatrix) {
  Matrix A = model("poisson:10");
  for (Matrix::Row& row : A.rows) {
    for (auto& [column, value] : row) value = -value;
  }
  EXPECT_TRUE(expect_textbook<double>(A, Smoother(Space(), to_csr(A)), A));
}

TEST(Fingerprint, TellsEverySmallChangeButNotTheIndexTypes) {
  using seidel::detail::fingerprint;
  const Matrix A = model("hpcg:4");
  const auto print = fingerprint(Space(), to_csr(A));
  EXPECT_TRUE(print.matches(fingerprint(Space(), to_csr<double, std::int64_t, std::size_t>(A))));
  Random random(64);
  for (int trial = 0; trial < 200; ++trial) {
    Matrix negated = A, swapped = A, moved = A;
    const int row = random_int(random, 0, 62), i = random_int(random, 0, 3), j = random_int(random, 4, 7);
    negated.rows[row][i].second *= -1;
    negated.rows[row][j].second *= -1;
    std::swap(swapped.rows[row][i].first, swapped.rows[row][j].first);
    moved.rows[row + 1].insert(moved.rows[row + 1].begin(), moved.rows[row].back());
    moved.rows[row].pop_back();
    EXPECT_EQ(fingerprint(Space(), to_csr(negated)).pattern, print.pattern);
    EXPECT_NE(fingerprint(Space(), to_csr(negated)).values, print.values);
    EXPECT_NE(fingerprint(Space(), to_csr(swapped)).pattern, print.pattern);
    EXPECT_NE(fingerprint(Space(), to_csr(moved)).pattern, print.pattern);
  }
}

TEST(Fingerprint, TellsRunsThatChangePlacesAtAnyDistance) {
  using seidel::detail::fingerprint;
  constexpr int rows = 40000;
  Random random(65);
  Matrix A{rows};
  for (int row = 0; row < rows; ++row) A.rows.push_back({{row, random_numbers(random, 1)[0]}});
  const auto print = fingerprint(Space(), to_csr(A));
  for (const int distance : {1, 2, 64, 256, 1024, 16384}) {
    for (const int run : {1, distance}) {
      Matrix swapped = A;
      const auto first = swapped.rows.begin() + (run == 1 ? random_int(random, 0, rows / 2) : 0);
      std::swap_ranges(first, first + run, first + distance);
      const auto other = fingerprint(Space(), to_csr(swapped));
      EXPECT_NE(other.pattern, print.pattern) << run << " at " << distance;
      EXPECT_NE(other.values, print.values) << run << " at " << distance;
    }
  }
  A.rows.front()[0].second = A.rows.back()[0].second = test::nan;
  EXPECT_EQ(fingerprint(Space(), to_csr(A)).non_finite, 2);
}

}  // namespace eisenstat_test
