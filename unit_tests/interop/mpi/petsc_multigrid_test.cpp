// Seidel as the smoother of GAMG.
#include "petsc_solver.hpp"
#include "problems.hpp"

namespace petsc_multigrid_test {

using namespace test;

class Gamg : public testing::TestWithParam<Problem (*)()> {
 protected:
  Problem problem = GetParam()();
  Random random{745};
  Partition partition = in_runs(random, problem.A.num_cols);
  Numbers x = random_numbers(random, problem.A.num_cols, petsc_is_complex), b = multiply(problem.A, x);

  /// With the iterations.
  std::pair<Numbers, int> solved(const std::string& smoother) const {
    const PetscSolver solver(problem.A, partition, "-ksp_type cg -ksp_rtol 1e-11 -pc_type gamg " + smoother,
                             problem.block_size);
    Owned<MatNullSpace, MatNullSpaceDestroy> motions;
    if (problem.block_size == 3) {
      Numbers points;
      for (int i = 0; i < problem.A.num_cols; ++i) points.emplace_back(ElasticCube(8).point(i / 3)[i % 3]);
      solver.set(solver.x, points);
      must(MatNullSpaceCreateRigidBody(solver.x, motions.out()));
      must(MatSetNearNullSpace(solver.matrix, motions));
    }
    const Numbers solution = solver.solve(Numbers(b.size()), b);
    return {solution, solver.iterations()};
  }
};

TEST_P(Gamg, SolvesWithNoOptionButTheSmoothersName) {
  const std::string sweeps = "-mg_levels_ksp_type richardson -mg_levels_pc_type seidel ";
  const int by_default = solved("").second;
  for (const std::string& smoother :
       {sweeps, sweeps + "-mg_levels_pc_seidel_method block",
        sweeps + "-mg_levels_pc_seidel_method chebyshev", std::string("-mg_levels_pc_type seidel")}) {
    const auto [solution, iterations] = solved(smoother);
    EXPECT_TRUE(near(solution, partition.own_part(x), 1e-7)) << smoother;
    EXPECT_LE(iterations, 2 * by_default) << smoother;
  }
}

TEST_P(Gamg, SmoothsItsLevelsAsPcsorDoes) {
  if (problem.block_size > 1) GTEST_SKIP() << "PCSOR refuses rows of zeros";
  const auto by_sor = solved("-mg_levels_ksp_type richardson -mg_levels_pc_type sor");
  const auto same =
      solved("-mg_levels_ksp_type richardson -mg_levels_pc_type seidel -mg_levels_pc_seidel_method natural");
  EXPECT_TRUE(near(same.first, by_sor.first, 1e-12));
  EXPECT_EQ(same.second, by_sor.second);
}

INSTANTIATE_TEST_SUITE_P(On, Gamg, testing::Values(poisson_problem, elastic_problem));

}  // namespace petsc_multigrid_test
