#include "common/errors.hpp"
#include "methods.hpp"

namespace method_types_test {

using namespace test;

TEST(Types, EveryMethodTakesFloatsAnd64BitIndices) {
  Random random(90);
  const Matrix A = random_matrix(random, {300, 4, 6, {2500}});
  for (const MethodCase& method : all_methods()) {
    SCOPED_TRACE(method.name);
    const seidel::AnySmoother smoother(Space(), to_csr<float, std::int64_t, std::size_t>(A),
                                       method.parameters);
    static_assert(
        std::is_same_v<decltype(smoother), const seidel::AnySmoother<float, std::int64_t, std::size_t>>);
    expect_every_sweep(random, method, smoother, A);
  }
}

TEST(Types, ChebyshevsIntervalMustFitTheScalar) {
  const auto A = to_csr<float, std::int64_t, std::size_t>(from_dense({{2}}));
  EXPECT_TRUE(refuses([&] { seidel::AnySmoother(Space(), A, "method=chebyshev max_eigenvalue=1e60"); },
                      {"largest eigenvalue", "range"}));
}

}  // namespace method_types_test
