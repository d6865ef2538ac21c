#include <cmath>
#include <seidel/sparse/residual_norm.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace residual_norm_test {

using namespace test;

double reference(const Matrix& A, const Numbers& x, const Numbers& b) {
  const Numbers product = multiply(A, x);
  double squares = 0;
  for (int i = 0; i < A.num_rows(); ++i) squares += std::norm(b[i] - product[i]);
  return std::sqrt(squares);
}

void expect_norm(Random& random, const std::vector<int>& lengths) {
  const Matrix A = with_row_lengths(random, lengths);
  const Numbers x = random_numbers(random, A.num_cols);
  const Numbers b = random_numbers(random, A.num_rows());
  EXPECT_TRUE(
      near({seidel::residual_norm(Space(), to_csr(A), to_vector(x), to_vector(b))}, {reference(A, x, b)}));
}

TEST(ResidualNorm, MatchesTheReferenceForAnyRowLengthsInEveryVariant) {
  Random random(90);
  for (const auto& lengths : {std::vector<int>{}, {0}, {5, 300000, 0}, std::vector<int>(50000, 3)})
    expect_norm(random, lengths);
  for (int trial = 0; trial < 30; ++trial) expect_norm(random, mixed_lengths(random));
  for_each_variant("seidel::residual_norm", [&] { expect_norm(random, mixed_lengths(random)); });
}

TEST(ResidualNorm, DoesNotOverflow) {
  EXPECT_DOUBLE_EQ(seidel::residual_norm(Space(), to_csr(from_dense({{3e200}, {0}})), to_vector({1}),
                                         to_vector({0, 4e200})),
                   5e200);
}

TEST(ResidualNorm, TakesComplexMultivectorsWithNoFenceOrAllocation) {
  using Multivector = Kokkos::View<Kokkos::complex<double>**, Kokkos::LayoutRight, Space>;
  Random random(91);
  const Matrix A = with_row_lengths(random, {3, 7000, 0, 9}, true);
  const auto csr = to_csr<Kokkos::complex<double>>(A);
  const Multivector x("x", 50, 3), b("b", 4, 3);
  Numbers expected;
  for (int j = 0; j < 3; ++j) {
    set_column(x, j, random_numbers(random, 50, true));
    set_column(b, j, random_numbers(random, 4, true));
    expected.emplace_back(reference(A, get_column(x, j), get_column(b, j)));
  }
  const Vector<double> norms("norms", 3);
  seidel::residual_norm(Space(), norms, csr, x, b);
  EXPECT_TRUE(near(to_numbers(norms), expected));
  EXPECT_EQ(seidel::residual_norm(Space(), csr, x, b), download(norms));
  EXPECT_TRUE(
      refuses([&] { seidel::residual_norm(Space(), csr, x, x); }, {"residual_norm", "b has 50 rows"}));
  EXPECT_TRUE(refuses([&] { seidel::residual_norm(Space(), csr, x, Multivector("b", 4, 2)); },
                      {"x has 3 columns", "b has 2"}));

  const ToolEvents events;
  seidel::residual_norm(Space(), norms, csr, x, b);
  EXPECT_TRUE(ToolEvents::allocations.empty() && ToolEvents::fences.empty());
}

}  // namespace residual_norm_test
