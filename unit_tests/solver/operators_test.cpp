// The solvers with a prepared matrix, blocks or a callable in place of a CSR matrix, and with DILU.
#include <seidel/prepared/prepared_matrix.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/triangular_solver.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"

namespace operators_test {

using namespace test;
using Callable = std::function<void(const Space&, const Vector<double>&, const Vector<double>&)>;

Callable multiplying_by(const Matrix& A) {
  return [csr = to_csr(A)](const Space& space, const Vector<double>& y, const Vector<double>& x) {
    seidel::spmv(space, y, csr, x);
  };
}

/// A Laplacian's entries, each times the block (2, 1; 1, 2).
struct Blocks {
  Matrix points;
  seidel::BsrMatrix<> bsr;

  Blocks() {
    const Matrix nodes = laplacian(7);
    points = {2 * nodes.num_cols, std::vector<Matrix::Row>(2 * nodes.rows.size())};
    Numbers values;
    for (int i = 0; i < nodes.num_rows(); ++i) {
      for (const auto& [j, value] : nodes.rows[i]) {
        for (int k = 0; k < 4; ++k)
          points.rows[2 * i + k / 2].emplace_back(2 * j + k % 2,
                                                  values.emplace_back(value * (k % 3 == 0 ? 2.0 : 1.0)));
      }
    }
    const auto pattern = to_csr(nodes);
    bsr =
        seidel::bsr(nodes.num_rows(), nodes.num_cols, 2, pattern.row_map, pattern.entries, to_vector(values));
  }
};

TEST(Operators, OfEveryKindGiveTheSolution) {
  Random random(350);
  const Blocks A;
  const Numbers b = random_numbers(random, A.points.num_rows()), solution = solve_directly(A.points, b);
  const seidel::GaussSeidel smoother(Space(), A.bsr);
  const auto x = to_vector(Numbers(b.size()));
  const int iterations = seidel::cg(Space(), x, to_csr(A.points), to_vector(b), smoother, {1e-12}).iterations;
  const auto expect_solved = [&](const auto& matrix) {
    for (const bool is_cg : {true, false}) {
      Kokkos::deep_copy(x, 0);
      const auto result = is_cg ? seidel::cg(Space(), x, matrix, to_vector(b), smoother, {1e-12})
                                : seidel::gmres(Space(), x, matrix, to_vector(b), smoother, {1e-12});
      EXPECT_TRUE(result.converged()) << result.message;
      EXPECT_NEAR(result.iterations, iterations, 2);
      EXPECT_TRUE(near(to_numbers(x), solution, 1e-10));
    }
  };
  expect_solved(A.bsr);
  expect_solved(seidel::PreparedMatrix(Space(), A.bsr));
  expect_solved(seidel::PreparedMatrix(Space(), smoother));
  expect_solved(multiplying_by(A.points));
}

TEST(Operators, ACallableMayBeNegativeOrSingular) {
  Random random(351);
  Matrix A = laplacian(6, Boundary::free);
  for (auto& row : A.rows) {
    for (auto& entry : row) entry.second *= -1;
  }
  const seidel::GaussSeidel smoother(Space(), to_csr(A));
  const Numbers b = multiply(A, random_numbers(random, 36));
  const auto x = to_vector(Numbers(36)), ones = to_vector(Numbers(36, 1));
  EXPECT_TRUE(seidel::cg(Space(), x, multiplying_by(A), to_vector(b), smoother, {}, ones).converged());
  EXPECT_LT(relative_residual(A, to_numbers(x), b), 1e-8);
  EXPECT_TRUE(
      refuses([&] { seidel::cg(Space(), x, multiplying_by(laplacian(6)), to_vector(b), smoother, {}, ones); },
              {"null vector 0", "is none"}));
  EXPECT_TRUE(refuses([&] { seidel::cg(Space(), x, multiplying_by(A), to_vector({1}), smoother); },
                      {"b has 1 rows", "as x has"}));
}

TEST(Operators, DiluRunsCgInEisenstatsFormWithTheSameIterates) {
  Random random(352);
  const Matrix A = laplacian(20);
  const auto b = to_vector(random_numbers(random, 400));
  const seidel::Dilu dilu(Space(), to_csr(A));
  const Callable hidden = [&](const Space& space, const Vector<double>& z, const Vector<double>& r) {
    dilu.precondition(space, z, r);
  };
  std::string listing;
  seidel::SolveOptions options{0, 6};
  options.show_program = [&](const std::string& text, const std::string& /*graphviz*/) { listing = text; };
  const auto x = to_vector(Numbers(400)), plain = to_vector(Numbers(400));
  seidel::cg(Space(), plain, to_csr(A), b, hidden, options);
  EXPECT_FALSE(mentions(listing, {"(E + L)^-1"}));
  seidel::cg(Space(), x, seidel::PreparedMatrix(Space(), dilu), b, dilu, options);
  EXPECT_TRUE(mentions(listing, {"(E + L)^-1"}));
  EXPECT_TRUE(near(to_numbers(x), to_numbers(plain), 1e-12));
}

}  // namespace operators_test
