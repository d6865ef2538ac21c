#include "common/errors.hpp"
#include "petsc_solver.hpp"
#include "problems.hpp"

namespace petsc_test {

using namespace test;
using Solver = PetscSolver;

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
  Matrix A = assembled_matrix(random, n, {}, petsc_is_complex);
  Partition partition = in_runs(random, n);
  Numbers b = random_numbers(random, n, petsc_is_complex), x = random_numbers(random, n, petsc_is_complex);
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

TEST_F(PetscPc, ChebyshevGivesTheIteratesOfPetscsOwn) {
  const Solver ours(
      A, partition,
      "-pc_type seidel -pc_seidel_method chebyshev -pc_seidel_degree 4 -pc_seidel_max_eigenvalue 2 "
      "-pc_seidel_boost 1 -pc_seidel_eigenvalue_ratio 8" +
          two_steps + "-ksp_max_it 1");
  const Solver theirs(
      A, partition,
      "-pc_type jacobi" + two_steps + "-ksp_type chebyshev -ksp_max_it 4 -ksp_chebyshev_eigenvalues 0.25,2");
  EXPECT_TRUE(near(ours.solve(x, b), theirs.solve(x, b), 1e-12));
}

TEST_F(PetscPc, TakesBlockFormatsAndTheirBlockSize) {
  A = elastic_problem().A;
  partition = in_runs(random, A.num_cols);
  b = random_numbers(random, A.num_cols, petsc_is_complex);
  const MethodCase blocks{"", "method=block block_size=3 ordering=natural", {Recipe::Kind::block, 3}};
  const Numbers wanted = partition.own_part(
      hybrid_reference(blocks, A, partition, Numbers(b.size()), b, {Direction::symmetric, 2}));
  for (const std::string type : {"aij", "baij", "sbaij -mat_ignore_lower_triangular"}) {
    const Solver solver(
        A, partition,
        "-pc_type seidel -pc_seidel_method block -pc_seidel_ordering natural -pc_seidel_sweeps 2 -mat_type " +
            type,
        3);
    EXPECT_TRUE(near(solver.precondition(b), wanted, 1e-12)) << type;
  }
}

TEST_F(PetscPc, TakesSeveralRightHandSidesAtOnce) {
  partition = in_runs(random, n, 1);
  const std::size_t rows = partition.own().size();
  for (const char* method : {"natural", "chebyshev -pc_seidel_max_eigenvalue 2"}) {
    const Solver solver(A, partition, natural + "-pc_seidel_sweeps 2 -pc_seidel_method " + method);
    std::vector<Numbers> columns;
    std::vector<PetscScalar> given, found(6 * rows);
    for (int j = 0; j < 6; ++j) {
      for (const Number& value : partition.own_part(columns.emplace_back(random_numbers(random, n))))
        given.push_back(to_petsc(value));
    }
    Owned<Mat, MatDestroy> B, X;
    must(MatCreateDense(PETSC_COMM_WORLD, static_cast<PetscInt>(rows), PETSC_DECIDE, n, 6, given.data(),
                        B.out()));
    must(MatCreateDense(PETSC_COMM_WORLD, static_cast<PetscInt>(rows), PETSC_DECIDE, n, 6, found.data(),
                        X.out()));
    must(PCMatApply(solver.pc, B, X));
    for (int j = 0; j < 6; ++j)
      EXPECT_TRUE(near(from_petsc(found.data() + j * rows, rows), solver.precondition(columns[j]))) << method;
  }
}

TEST_F(PetscPc, EveryMethodLetsARowOfZerosPass) {
  for (int i = 0; i < n; ++i) {
    for (auto& [j, value] : A.rows[i]) value *= i % 30 == 5 || j % 30 == 5 ? 0 : 1;
    if (i % 30 == 5) b[i] = 0;
  }
  Matrix with_ones = A;
  for (int i = 5; i < n; i += 30) {
    for (auto& [j, value] : with_ones.rows[i]) value = j == i ? 1 : 0;
  }
  for (const MethodCase& method : all_methods()) {
    std::string options = "-pc_type seidel";
    for (const auto& [key, value] : keys_for(method, {}))
      options += seidel::detail::concat(" -pc_seidel_", key, " ", value);
    const Numbers with_zeros = Solver(A, partition, options).precondition(b);
    EXPECT_TRUE(near(with_zeros, Solver(with_ones, partition, options).precondition(b), 1e-12)) << method;
  }
}

TEST_F(PetscPc, AValueThatIsNotFiniteIsAFailedReasonAndNoError) {
  for (const char* method : {"-ksp_type gmres", "-ksp_type richardson -ksp_max_it 50"}) {
    const Solver solver(A, partition, natural + method);
    const auto reason_with = [&](double value) {
      A.rows.back().front().second = value;
      solver.fill(A);
      must(KSPSetOperators(solver.ksp, solver.matrix, solver.matrix));  // as SNES does
      solver.solve(x, b);
      KSPConvergedReason reason{};
      must(KSPGetConvergedReason(solver.ksp, &reason));
      return reason;
    };
    for (int attempt = 0; attempt < 2; ++attempt) {
      EXPECT_EQ(reason_with(test::nan), KSP_DIVERGED_PC_FAILED) << method;
      EXPECT_GT(reason_with(0.25), 0) << method;
    }
  }
}

TEST_F(PetscPc, RefusesARowOfZerosIfToldTo) {
  for (auto& entry : A.rows.back()) entry.second = 0;
  const Solver solver(A, partition, natural + "-pc_seidel_zero_diagonal error");
  EXPECT_TRUE(mentions(error_of([&] { solver.precondition(b); }), {"diagonal"}));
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
