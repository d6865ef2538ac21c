#include <petscksp.h>
#include <seidel/interop/petsc.hpp>
#include <seidel/io/model_problems.hpp>
#include "common/errors.hpp"
#include "partition.hpp"

namespace petsc_test {

using namespace test;
using seidel::detail::must;
using seidel::detail::Owned;

/// A KSP on one matrix, set from options.
class Solver {
 public:
  Solver(const Matrix& A, const Partition& partition, const std::string& options) : partition_(partition) {
    must(PetscOptionsClear(nullptr));
    // PCSOR would sweep rows of the same pattern as blocks.
    must(PetscOptionsInsertString(nullptr, ("-mat_no_inode " + options).c_str()));
    const auto rows = static_cast<PetscInt>(partition.own().size());
    must(MatCreateAIJ(PETSC_COMM_WORLD, rows, rows, A.num_cols, A.num_cols, 0, nullptr, 0, nullptr,
                      matrix.out()));
    must(MatSetOption(matrix, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    fill(A);
    must(MatCreateVecs(matrix, x.out(), b.out()));
    must(KSPCreate(PETSC_COMM_WORLD, ksp.out()));
    must(KSPSetOperators(ksp, matrix, matrix));
    must(KSPSetFromOptions(ksp));
    must(KSPGetPC(ksp, &pc));
  }

  void fill(const Matrix& A) const {
    for (const int row : partition_.own()) {
      for (const auto& [column, value] : A.rows[row])
        must(MatSetValue(matrix, row, column, value.real(), INSERT_VALUES));
    }
    must(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    must(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  }

  Numbers precondition(const Numbers& rhs, PetscErrorCode (*apply)(PC, Vec, Vec) = PCApply) const {
    set(b, rhs);
    set(x, Numbers(rhs.size(), test::nan));
    must(apply(pc, b, x));
    return own_x();
  }

  Numbers solve(const Numbers& start, const Numbers& rhs) const {
    set(b, rhs);
    set(x, start);
    must(KSPSolve(ksp, b, x));
    return own_x();
  }

  int iterations() const {
    PetscInt count = 0;
    must(KSPGetIterationNumber(ksp, &count));
    return count;
  }

  Owned<Mat, MatDestroy> matrix;
  Owned<Vec, VecDestroy> x, b;
  Owned<KSP, KSPDestroy> ksp;
  PC pc = nullptr;

 private:
  void set(Vec vector, const Numbers& whole) const {
    PetscScalar* values = nullptr;
    must(VecGetArray(vector, &values));
    for (std::size_t i = 0; i < partition_.own().size(); ++i) values[i] = whole[partition_.own()[i]].real();
    must(VecRestoreArray(vector, &values));
  }

  Numbers own_x() const {
    const PetscScalar* values = nullptr;
    must(VecGetArrayRead(x, &values));
    Numbers own(values, values + partition_.own().size());
    must(VecRestoreArrayRead(x, &values));
    return own;
  }

  Partition partition_;
};

/// The message of the PETSc error that `call` raises on this rank.
std::string error_of(const std::function<void()>& call) {
  std::string message;
  const auto keep = [](MPI_Comm, int, const char*, const char*, PetscErrorCode code, PetscErrorType type,
                       const char* text, void* kept) {
    if (type == PETSC_ERROR_INITIAL) *static_cast<std::string*>(kept) = text;
    return code;
  };
  must(PetscPushErrorHandler(keep, &message));
  EXPECT_THROW(call(), seidel::detail::PetscFailure);
  must(PetscPopErrorHandler());
  return message;
}

class PetscPc : public testing::Test {
 protected:
  static constexpr int n = 240;
  Random random{740};
  Matrix A = assembled_matrix(random, n);
  Partition partition = in_runs(random, n);
  Numbers b = random_numbers(random, n), x = random_numbers(random, n);
  std::string natural = "-pc_type seidel -pc_seidel_method natural ";
  std::string two_steps =
      " -ksp_type richardson -ksp_max_it 2 -ksp_norm_type none -ksp_initial_guess_nonzero ";

  Numbers expected(const char* method = "natural") const {
    return partition.own_part(hybrid_reference(method_named(method), A, partition, Numbers(n), b, {}));
  }
};

TEST_F(PetscPc, TheNaturalOrderGivesPcsorsIterates) {
  const std::pair<const char*, const char*> same[] = {
      {"", ""},
      {"-pc_seidel_direction forward", "-pc_sor_local_forward"},
      {"-pc_seidel_direction backward -pc_seidel_sweeps 2", "-pc_sor_local_backward -pc_sor_its 2"},
      {"-pc_seidel_sweeps 3 -pc_seidel_omega 1.25", "-pc_sor_its 3 -pc_sor_omega 1.25"},
      {"-pc_seidel_sweeps 2 -pc_seidel_local_sweeps 3", "-pc_sor_its 2 -pc_sor_lits 3"}};
  for (const auto& [ours, theirs] : same) {
    SCOPED_TRACE(ours);
    const Solver seidel(A, partition, natural + ours + two_steps),
        sor(A, partition, "-pc_type sor" + two_steps + theirs);
    EXPECT_TRUE(near(seidel.precondition(b), sor.precondition(b)));
    EXPECT_TRUE(near(seidel.solve(x, b), sor.solve(x, b)));
    partition = in_runs(random, n, random_int(random, -1, 3));
  }
}

TEST_F(PetscPc, EveryMethodEqualsItsHybridRecipe) {
  for (const MethodCase& method : all_methods()) {
    SCOPED_TRACE(method.name);
    partition = in_runs(random, n, random_int(random, -1, 3));
    Sweep sweep = method.allowed({static_cast<Direction>(random_int(random, 0, 2)), 2, 0.875});
    std::string options = "-pc_type seidel" + two_steps;
    for (const auto& [key, value] : keys_for(method, sweep))
      options += seidel::detail::concat(" -pc_seidel_", key, " ", value);
    const Solver solver(A, partition, options);
    EXPECT_TRUE(near(solver.precondition(b),
                     partition.own_part(hybrid_reference(method, A, partition, Numbers(n), b, sweep))));
    sweep.count *= 2;
    EXPECT_TRUE(
        near(solver.solve(x, b), partition.own_part(hybrid_reference(method, A, partition, x, b, sweep))));
  }
}

TEST_F(PetscPc, FollowsNewValuesPatternsAndOptions) {
  const Solver solver(A, partition, natural);
  EXPECT_TRUE(near(solver.precondition(b), expected()));
  A.rows[7][0].second *= 3;
  solver.fill(A);
  EXPECT_TRUE(near(solver.precondition(b), expected()));
  A.rows[0].emplace_back(A.rows[0].back().first + 1, 0.5);
  solver.fill(A);
  EXPECT_TRUE(near(solver.precondition(b), expected()));
  must(PetscOptionsSetValue(nullptr, "-pc_seidel_method", "jacobi"));
  must(PCSetFromOptions(solver.pc));
  EXPECT_TRUE(near(solver.precondition(b), expected("jacobi")));
}

TEST_F(PetscPc, NoticesANewPatternThatPetscDoesNotReport) {
  const auto coupled_to = [&](int offset) {
    Matrix coupled{n, std::vector<Matrix::Row>(n)};
    for (int i = 0; i < n; ++i) coupled.rows[i].emplace_back(i, 3);
    coupled.rows[0].emplace_back(n - offset, 1);
    return coupled;
  };
  const std::string options = natural + "-pc_seidel_sweeps 2";
  const Solver solver(coupled_to(1), partition, options);
  solver.precondition(b);
  A = coupled_to(2);
  Solver other(A, partition, options);
  must(KSPDestroy(other.ksp.out()));
  must(MatHeaderReplace(solver.matrix, other.matrix.out()));
  EXPECT_TRUE(near(solver.precondition(b),
                   partition.own_part(hybrid_reference(method_named("natural"), A, partition, Numbers(n), b,
                                                       {Direction::symmetric, 2}))));
}

TEST_F(PetscPc, SmoothsGamgsLevelsAsPcsorDoes) {
  A = to_matrix(seidel::model_problem(Space(), "poisson:12"));
  partition = in_runs(random, A.num_cols);
  x = random_numbers(random, A.num_cols);
  b = multiply(A, x);
  const Numbers zero(b.size());
  const std::string gamg =
      "-ksp_type cg -ksp_rtol 1e-10 -pc_type gamg -mg_levels_ksp_type richardson -mg_levels_pc_type ";
  const Solver sor(A, partition, gamg + "sor");
  const Numbers by_sor = sor.solve(zero, b);
  const Solver same(A, partition, gamg + "seidel -mg_levels_pc_seidel_method natural");
  EXPECT_TRUE(near(same.solve(zero, b), by_sor, 1e-12));
  EXPECT_EQ(same.iterations(), sor.iterations());
  const Solver inside_chebyshev(A, partition,
                                "-ksp_type cg -ksp_rtol 1e-10 -pc_type gamg -mg_levels_pc_type seidel");
  EXPECT_TRUE(near(inside_chebyshev.solve(zero, b), partition.own_part(x), 1e-7));
  EXPECT_LE(inside_chebyshev.iterations(), 2 * sor.iterations());
}

TEST_F(PetscPc, AppliesItsTransposeOnlyWhenThatIsItself) {
  A = tridiagonal(n, -1, 3, -1);
  const Solver solver(A, partition, natural);
  EXPECT_TRUE(mentions(error_of([&] { solver.precondition(b, PCApplyTranspose); }), {"MAT_SYMMETRIC"}));
  const Solver marked(A, partition, natural);
  must(MatSetOption(marked.matrix, MAT_SYMMETRIC, PETSC_TRUE));
  EXPECT_TRUE(near(marked.precondition(b, PCApplyTranspose), expected()));
}

TEST_F(PetscPc, AnErrorOnOneRankIsRaisedOnAllAndCanBeMended) {
  A.rows.back().back().second = 0;
  const Solver solver(A, partition, natural);
  EXPECT_TRUE(
      mentions(error_of([&] { must(PCSetUp(solver.pc)); }), {"diagonal", num_ranks() == 1 ? "" : "on rank"}));
  A.rows.back().back().second = 5;
  solver.fill(A);
  EXPECT_TRUE(near(solver.precondition(b), expected()));
}

TEST_F(PetscPc, RefusesBadOptionsAndOtherMatrixTypes) {
  const auto error_with = [&](const std::string& options) {
    const Solver solver(A, partition, options);
    return error_of([&] { must(PCSetUp(solver.pc)); });
  };
  EXPECT_TRUE(mentions(error_with(natural + "-pc_seidel_degree 3"), {"natural has no key 'degree'"}));
  EXPECT_TRUE(mentions(error_with(natural + "-pc_seidel_omega fast"), {"omega is 'fast'"}));
  EXPECT_TRUE(mentions(error_with(natural + "-pc_seidel_local_sweeps 0"), {"at least 1"}));
  const Solver solver(A, partition, natural);
  Owned<Mat, MatDestroy> dense;
  must(MatConvert(solver.matrix, MATDENSE, MAT_INITIAL_MATRIX, dense.out()));
  must(PCSetOperators(solver.pc, dense, dense));
  EXPECT_TRUE(mentions(error_of([&] { must(PCSetUp(solver.pc)); }), {"dense", "MATAIJ"}));
}

}  // namespace petsc_test
