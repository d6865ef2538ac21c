#include <seidel/solver/cg.hpp>
#include "common/errors.hpp"
#include "methods.hpp"

namespace any_smoother_test {

using namespace test;
using Any = seidel::AnySmoother<>;

const Matrix line = tridiagonal(12, -1, 4, -2);

Numbers preconditioned(const Any& smoother) {
  const auto z = to_vector(Numbers(12));
  smoother.precondition(Space(), z, to_vector(Numbers(12, 1)));
  return to_numbers(z);
}

auto with(const std::string& text) {
  return [=] { Any(Space(), to_csr(line), text); };
}

TEST(AnySmoother, TakesOptionsTextOrPairsAndKeepsTheirSweep) {
  Recipe recipe{Recipe::Kind::two_stage, 1, 3};
  recipe.inverses = inverse_diagonal(line);
  recipe.forward = false;
  recipe.count = 2;
  recipe.omega = 0.75;
  const Numbers expected = smooth(recipe, line, Numbers(12), Numbers(12, 1));

  seidel::TwoStageOptions options;
  options.inner_sweeps = 3;
  const auto A = to_csr(line);
  EXPECT_TRUE(near(preconditioned(seidel::AnySmoother(Space(), A, options, {Direction::backward, 2, 0.75})),
                   expected));
  EXPECT_TRUE(
      near(preconditioned(
               {Space(), A, " method=two-stage,inner_sweeps=3\n direction=backward, sweeps=2 omega=7.5e-1"}),
           expected));
  const std::map<std::string, std::string> pairs{{"method", "two-stage"},
                                                 {"inner_sweeps", "3"},
                                                 {"direction", "backward"},
                                                 {"sweeps", "2"},
                                                 {"omega", ".75"}};
  EXPECT_TRUE(near(preconditioned(seidel::AnySmoother(Space(), A, pairs)), expected));
  EXPECT_EQ(preconditioned(Any(Space(), A, {{"method", "auto"}})), preconditioned(Any(Space(), A)));
  EXPECT_EQ(preconditioned(Any(Space(), A, "")), preconditioned(Any(Space(), A)));
}

TEST(AnySmoother, RefusesUnknownKeysAndListsTheKnownOnes) {
  EXPECT_TRUE(refuses(with("omgea=1"), {"auto has no key 'omgea'", "omega", "zero_diagonal"}));
  EXPECT_TRUE(refuses(with("method=jacobi degree=2"), {"jacobi has no key 'degree'"}));
  EXPECT_TRUE(refuses(with("method=natural cluster_size=2"), {"no key 'cluster_size'"}));
  EXPECT_TRUE(refuses(with("method=ilu"), {"method is 'ilu'", "two-stage, jacobi, chebyshev"}));
}

TEST(AnySmoother, RefusesMalformedText) {
  EXPECT_TRUE(refuses(with("jacobi"), {"'jacobi' is not of the form key=value"}));
  EXPECT_TRUE(refuses(with("sweeps=1 sweeps=2"), {"'sweeps' is given twice"}));
  for (const std::string value : {"", "1.5", "2x", "99999999999", "0x10"}) {
    EXPECT_TRUE(refuses(with("sweeps=" + value), {"sweeps is '" + value + "'", "integer"}));
  }
  for (const std::string value : {"nan", "1e999", "one"}) {
    EXPECT_TRUE(refuses(with("omega=" + value), {"omega is '" + value + "'"}));
  }
}

TEST(AnySmoother, RefusesValuesThatTheMethodCannotHonor) {
  const std::pair<const char*, const char*> cases[] = {
      {"omega=0", "omega is 0"},
      {"sweeps=-1", "count is -1"},
      {"l1_eta=3", "needs diagonal"},
      {"diagonal=l1_truncated l1_eta=0", "l1_eta is 0"},
      {"method=jacobi direction=forward", "no forward or backward"},
      {"method=two-stage inner_sweeps=-1", "inner_sweeps is -1"},
      {"method=two-stage outer_sweeps=0", "outer_sweeps is 0"},
      {"method=two-stage inner_damping=0", "inner_damping is 0"},
      {"method=chebyshev omega=0.5", "omega must be 1"},
      {"method=chebyshev degree=0", "degree is 0"},
      {"method=chebyshev eigenvalue_ratio=1", "eigenvalue_ratio is 1"},
      {"method=chebyshev boost=0.5", "boost is 0.5"},
      {"method=chebyshev max_eigenvalue=-1", "max_eigenvalue is -1"},
      {"method=chebyshev max_eigenvalue=2 estimate_steps=5", "when max_eigenvalue is given"}};
  for (const auto& [text, phrase] : cases) EXPECT_TRUE(refuses(with(text), {phrase})) << text;
}

TEST(AnySmoother, PreconditionsCgUnlessItIsUnsymmetric) {
  Random random(80);
  const Matrix A = random_hermitian(random, 120, false);
  const Numbers b = random_numbers(random, 120);
  for (const MethodCase& method : all_methods()) {
    const auto x = to_vector(Numbers(120));
    const auto solve = [&](const Any& smoother) {
      seidel::cg(Space(), x, to_csr(A), to_vector(b), smoother);
    };
    if (method.has_direction()) {
      EXPECT_TRUE(
          refuses([&] { solve(method.build(A, "direction=forward")); }, {"seidel::cg", "not symmetric"}));
    }
    if (method.recipe.is_compact) {
      EXPECT_TRUE(refuses([&] { solve(method.build(A)); }, {"compact", "GMRES"}));
    } else {
      solve(method.build(A));
      EXPECT_LE(relative_residual(A, to_numbers(x), b), 1e-8) << method;
    }
  }
}

TEST(AnySmoother, OnlyTheCompactFormMovesTheFixedPoint) {
  Random random(81);
  const Matrix A = random_matrix(random, {120, 3, 8, {}});
  const Numbers solution = random_numbers(random, 123);
  for (const MethodCase& method : all_methods()) {
    const auto x = to_vector(solution);
    method.build(A, method.inverts_rows() ? "diagonal=l1" : "")
        .apply(Space(), x, to_vector(multiply(A, solution)));
    EXPECT_EQ(static_cast<bool>(near(to_numbers(x), solution)), !method.recipe.is_compact) << method;
  }
}

}  // namespace any_smoother_test
