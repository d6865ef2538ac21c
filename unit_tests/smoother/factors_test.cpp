// DILU and ILU(0), beyond what methods_test.cpp asks of every method.
#include <seidel/io/model_problems.hpp>
#include "common/errors.hpp"
#include "methods.hpp"

namespace factors_test {

using namespace test;

const std::vector<MethodCase>& both() {
  static const std::vector<MethodCase> methods{method_named("dilu"), method_named("ilu0")};
  return methods;
}

Numbers preconditioned(const seidel::SmootherBase<>& smoother, const Numbers& r) {
  const auto z = to_vector(Numbers(r.size(), test::nan));
  smoother.precondition(Space(), z, to_vector(r));
  return to_numbers(z);
}

TEST(Factors, EqualTheirRecipesInEveryOrdering) {
  Random random(330);
  for (const Matrix& A : {random_matrix(random, {900, 4, 30, {70, 800}}), tridiagonal(500, -1, 3, -1.5),
                          to_matrix(seidel::model_problem(Space(), "hpcg:24"))}) {
    for (const MethodCase& method : both()) {
      for (const char* order : {"auto", "natural", "cluster", "multicolor color_order=descending"}) {
        SCOPED_TRACE(method.name + " " + order);
        expect_method(random, method, method.build(A, std::string("ordering=") + order), A);
      }
    }
  }
}

TEST(Ilu0, InTheNaturalOrderHasTheTextbooksFactors) {
  using Method = seidel::detail::Ilu0Method<seidel::detail::compiled::Real>;
  Random random(331);
  const Matrix A = random_matrix(random, {200, 0, 25, {150}});
  const seidel::Ilu0 smoother(Space(), to_csr(A), {{seidel::Ordering::natural}});
  const auto& factors = static_cast<const seidel::detail::EngineFor<seidel::detail::compiled::Real, Method>&>(
                            smoother.impl_engine())
                            .method()
                            .factors();
  const Matrix stored = to_matrix(seidel::detail::to_csr("test", Space(), factors));
  const auto order = download(factors.layout->order);
  const Numbers inverses = to_numbers(factors.values.diagonal_inverses);
  const auto expected = incomplete_factors(method_named("ilu0").recipe_for(smoother, A, {}), A);
  for (int p = 0; p < A.num_rows(); ++p) {
    std::map<int, Number> row;
    for (const auto& [column, value] : stored.rows[order[p]]) row[column] += value;
    row[order[p]] = 1.0 / inverses[p];
    ASSERT_EQ(row.size(), expected[order[p]].size());
    for (const auto& [column, value] : expected[order[p]])
      EXPECT_NEAR(row.at(column).real(), value.real(), 1e-12);
  }
}

TEST(Factors, AreExactWhereEliminationMakesNoFill) {
  Random random(332);
  const Matrix band = tridiagonal(300, -1, 2.5, -1.25), dense = clique(40);
  const Numbers b = random_numbers(random, 300), c = random_numbers(random, 40);
  const auto natural = seidel::Ordering::natural;
  EXPECT_TRUE(
      near(preconditioned(seidel::Dilu(Space(), to_csr(band), {{natural}}), b), solve_directly(band, b)));
  EXPECT_TRUE(near(preconditioned(seidel::Ilu0(Space(), to_csr(dense)), c), solve_directly(dense, c)));
}

TEST(Factors, NeedNoStoredDiagonalWhereEliminationMakesOne) {
  const Matrix saddle = from_dense({{2, 1}, {1, 0}});
  for (const MethodCase& method : both())
    EXPECT_TRUE(near(preconditioned(method.build(saddle, "ordering=natural"), {4, 1}), {1, 2}));
}

TEST(Factors, NameTheRowOfAZeroOrTinyPivot) {
  for (const MethodCase& method : both()) {
    const auto factor = [&](const std::vector<Numbers>& rows, const std::string& more = "") {
      return [=] { method.build(from_dense(rows), "ordering=natural " + more); };
    };
    EXPECT_TRUE(refuses(factor({{0, 1}, {1, 1}}), {"pivot of row 0 ", "small_pivot to shift"}));
    EXPECT_TRUE(refuses(factor({{1e-20, 1}, {1, 1}}), {"pivot of row 0 "}));
    EXPECT_TRUE(refuses(factor({{1, 0, 0}, {0, 0.1, 0.3}, {0, 0.7, 2.1}}), {"pivot of row 2 "}));
    EXPECT_TRUE(refuses(factor({{1, 1}, {1, 1.001}}, "pivot_tolerance=0.01"), {"pivot of row"}));
    EXPECT_NO_THROW(factor({{1, 1}, {1, -1e-14}})());
    EXPECT_NO_THROW(factor({{1e-200, 0.5}, {0.5, 1e200}})());
    EXPECT_TRUE(refuses(factor({{1}}, "pivot_tolerance=-1"), {"pivot_tolerance is -1"}));
    EXPECT_TRUE(refuses(factor({{1}}, "pivot_shift=2"), {"pivot_shift needs"}));
    EXPECT_TRUE(refuses(factor({{1}}, "small_pivot=shift pivot_shift=0"), {"pivot_shift is 0"}));
  }
}

TEST(Factors, ShiftASmallPivotByItsRowsScale) {
  for (const MethodCase& method : both()) {
    const auto shifted = [&](const std::vector<Numbers>& rows) {
      return method.build(from_dense(rows), "ordering=natural small_pivot=shift pivot_shift=0.5");
    };
    EXPECT_TRUE(near(preconditioned(shifted({{2, -2}, {-2, 2}}), {1, 3}),
                     solve_directly(from_dense({{2, -2}, {-2, 3}}), {1, 3})));
    EXPECT_TRUE(near(preconditioned(shifted({{0, 2}, {4, 1}}), {1, 3}),
                     solve_directly(from_dense({{1, 2}, {4, 1}}), {1, 3})));
    EXPECT_TRUE(near(preconditioned(shifted({{1, 0}, {0, 0}}), {1, 3}), {1, 6}));
  }
}

TEST(Factors, InSinglePrecisionDifferByItsRounding) {
  Random random(333);
  const Matrix A = random_matrix(random, {300, 0, 20, {250}});
  const Numbers r = random_numbers(random, 300);
  for (const MethodCase& method : both()) {
    const auto single = method.build(A, "precision=single");
    EXPECT_LT(single.bytes(), method.build(A).bytes());
    EXPECT_TRUE(
        near(preconditioned(single, r), smooth(method.recipe_for(single, A, {}), A, Numbers(300), r), 1e-7));
  }
}

}  // namespace factors_test
