// CG and GMRES with a Multigrid.
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>
#include "common/errors.hpp"
#include "common/tool_events.hpp"
#include "reference_cycle.hpp"

namespace solvers_test {

using namespace test;
using Multigrid = seidel::Multigrid<>;

/// The solvers cannot see into it, and so keep the caller's numbering.
struct Hidden {
  const Multigrid& multigrid;
  void operator()(const Space& space, const Vector<double>& z, const Vector<double>& r) const {
    multigrid.precondition(space, z, r);
  }
};

TEST(MultigridSolvers, TakeTheSameIteratesInTheCyclesNumbering) {
  Random random(420);
  for (const char* name : {"multicolor", "chebyshev", "block", "dilu"}) {
    for (const auto precision : {seidel::Precision::full, seidel::Precision::single}) {
      auto levels = grid_levels(24, 3);
      levels[0].method = method_named(name);
      if (precision == seidel::Precision::single && !levels[0].method.inverts_rows()) continue;
      SCOPED_TRACE(name);
      const Multigrid multigrid(Space(), to_levels(levels), {seidel::CycleShape::v, precision});
      const auto A = to_csr(levels[0].A);
      const auto b = to_vector(random_numbers(random, 576));
      const auto solved = [&](bool is_cg, const auto& preconditioner) {
        const auto x = to_vector(Numbers(576, 1));
        is_cg ? seidel::cg(Space(), x, A, b, preconditioner, {0, 4})
              : seidel::gmres(Space(), x, A, b, preconditioner, {0, 4});
        return to_numbers(x);
      };
      for (const bool is_cg : {true, false, true}) {
        EXPECT_TRUE(near(solved(is_cg, multigrid), solved(is_cg, Hidden{multigrid}),
                         precision == seidel::Precision::full ? 1e-11 : 1e-5));
      }
    }
  }
}

TEST(MultigridSolvers, ReachTheTrueToleranceInEitherPrecisionAndScaling) {
  Random random(421);
  for (const double scale : {1.0, 1e4}) {
    auto levels = grid_levels(16, 3);
    // Every seventh unknown has other units, and the matrix is negative.
    const auto unit = [&](int i) { return i % 7 == 0 ? scale : 1; };
    for (int i = 0; i < 256; ++i) {
      for (auto& [j, value] : levels[0].A.rows[i]) value *= -unit(i) * unit(j);
      levels[0].P.rows[i][0].second /= unit(i);
    }
    const auto A = to_csr(levels[0].A);
    const Numbers b = random_numbers(random, 256), solution = solve_directly(levels[0].A, b);
    for (const auto precision : {seidel::Precision::full, seidel::Precision::single}) {
      const Multigrid multigrid(Space(), to_levels(levels, Given::only_prolongators),
                                {seidel::CycleShape::v, precision});
      for (const bool is_cg : {true, false}) {
        const auto x = to_vector(Numbers(256));
        const auto result = is_cg ? seidel::cg(Space(), x, A, to_vector(b), multigrid, {1e-10})
                                  : seidel::gmres(Space(), x, A, to_vector(b), multigrid, {1e-10});
        EXPECT_TRUE(result.converged()) << result.message;
        EXPECT_LT(result.iterations, 45);
        EXPECT_TRUE(near(to_numbers(x), solution, 1e-8));
      }
    }
  }
}

TEST(MultigridSolvers, SolveAPureNeumannProblemAndAnotherMatrix) {
  Random random(422);
  const auto levels = grid_levels(16, 3, Boundary::free);
  const Multigrid multigrid(Space(), to_levels(levels, Given::only_prolongators));
  for (const Matrix& A : {levels[0].A, laplacian(16)}) {
    const Numbers b = multiply(A, random_numbers(random, 256));
    const auto x = to_vector(Numbers(256));
    EXPECT_TRUE(seidel::cg(Space(), x, to_csr(A), to_vector(b), multigrid).converged());
    EXPECT_LT(relative_residual(A, to_numbers(x), b), 1e-8);
  }
}

TEST(MultigridSolvers, KeepTheirVectorsAndNothingThatChangesTheNextSolve) {
  Random random(423);
  const auto levels = grid_levels(16, 3);
  Matrix heavy = levels[0].A;
  for (auto& [column, value] : heavy.rows[40]) value *= column == 40 ? 1e12 : 1;
  const auto b = to_vector(random_numbers(random, 256));
  const auto solved = [&](const Matrix& A, const Multigrid& multigrid) {
    const auto x = to_vector(Numbers(256));
    seidel::cg(Space(), x, to_csr(A), b, multigrid);
    return to_numbers(x);
  };
  const Multigrid used(Space(), to_levels(levels));
  for (const Matrix& A : {levels[0].A, heavy, heavy, levels[0].A})
    EXPECT_EQ(solved(A, used), solved(A, Multigrid(Space(), to_levels(levels))));

  const auto A = to_csr(levels[0].A);
  const auto x = to_vector(Numbers(256));
  const ToolEvents events;
  seidel::cg(Space(), x, A, b, used);
  for (const std::string& label : ToolEvents::allocations)
    EXPECT_EQ(label.find("seidel::solver"), std::string::npos) << label;
}

TEST(MultigridSolvers, CgsMonitorMayCycleButNotSolve) {
  const auto levels = grid_levels(8, 2);
  const auto A = to_csr(levels[0].A);
  const auto b = to_vector(Numbers(64, 1));
  for (const auto precision : {seidel::Precision::full, seidel::Precision::single}) {
    const Multigrid multigrid(Space(), to_levels(levels), {seidel::CycleShape::v, precision});
    const auto solved = [&](const std::function<void()>& work) {
      const auto x = to_vector(Numbers(64));
      seidel::SolveOptions options;
      options.monitor = [&](int /*iteration*/, double /*estimate*/) { work(); };
      seidel::cg(Space(), x, A, b, multigrid, options);
      return to_numbers(x);
    };
    EXPECT_TRUE(refuses([&] { solved([&] { solved([] {}); }); }, {"monitor"}));
    EXPECT_EQ(solved([&] { cycled(multigrid, Numbers(64, 3)); }), solved([] {}));
  }
}

TEST(MultigridSolvers, CgGoesOnAfterItsDiagnosisOfASlowSolve) {
  auto levels = grid_levels(8, 1);
  levels[0].A = tridiagonal(400, -1, 2, -1);
  levels[0].method = method_named("jacobi");
  levels[0].before = levels[0].after = {Direction::symmetric, 1, 0.5};
  const auto x = to_vector(Numbers(400));
  const Numbers b(400, 1);
  const auto result =
      seidel::cg(Space(), x, to_csr(levels[0].A), to_vector(b), Multigrid(Space(), to_levels(levels)));
  EXPECT_GT(result.iterations, 64);
  EXPECT_TRUE(near(to_numbers(x), solve_directly(levels[0].A, b), 1e-7));
}

TEST(MultigridSolvers, CgRefusesACycleThatIsNotSymmetric) {
  auto levels = grid_levels(8, 3);
  const auto x = to_vector(Numbers(64)), b = to_vector(Numbers(64, 1));
  const auto solve = [&] {
    seidel::cg(Space(), x, to_csr(levels[0].A), b, Multigrid(Space(), to_levels(levels)));
  };
  for (auto& row : levels[0].R.rows) {
    for (auto& entry : row) entry.second /= 4;
  }
  EXPECT_NO_THROW(solve());
  levels[1].method = method_named("natural");
  levels[1].before = levels[1].after = {Direction::forward};
  EXPECT_TRUE(refuses(solve, {"not symmetric", "level 1", "do not mirror", "GMRES"}));
  levels[0].R.rows[2][1].second = 1;
  EXPECT_TRUE(refuses(solve, {"level 0", "R is no multiple"}));
}

}  // namespace solvers_test
