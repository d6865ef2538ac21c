#include <cmath>
#include <seidel/reduce/dot.hpp>
#include <seidel/reduce/norm2.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace dot_norm_test {

using namespace test;

template <class Scalar>
class DotAndNorm : public testing::Test {};
using Scalars = testing::Types<float, double, Kokkos::complex<float>, Kokkos::complex<double>>;
TYPED_TEST_SUITE(DotAndNorm, Scalars);

template <class Scalar>
void expect_dot_and_norm(Random& random, int n) {
  SCOPED_TRACE(n);
  const Numbers x = random_numbers(random, n, is_complex<Scalar>);
  const Numbers y = random_numbers(random, n, is_complex<Scalar>);
  Number dot = 0;  // exact, as these numbers have few bits
  double squares = 0;
  for (int i = 0; i < n; ++i) {
    dot += std::conj(x[i]) * y[i];
    squares += std::norm(x[i]);
  }
  const auto device_x = to_vector<Scalar>(x);
  const double tolerance = tolerance_for<Scalar> * std::sqrt(n);
  EXPECT_LE(std::abs(widen(seidel::dot(Space(), device_x, to_vector<Scalar>(y))) - dot), tolerance);
  EXPECT_NEAR(seidel::norm2(Space(), device_x), std::sqrt(squares), tolerance);
}

TYPED_TEST(DotAndNorm, MatchExactSums) {
  Random random(3);
  for (const int n : {0, 1, 7, 8, 9, 255, 256, 257, 1025, 4095, 4096, 4097, 100003, 1500000}) {
    expect_dot_and_norm<TypeParam>(random, n);
  }
}

TYPED_TEST(DotAndNorm, NormNeitherOverflowsNorUnderflows) {
  const bool is_float = tolerance_for<TypeParam> > 1e-10;
  const int limit = is_float ? 36 : 305;
  for (int exponent = -limit; exponent <= limit; ++exponent) {
    const double scale = std::pow(10.0, exponent);
    const Numbers x{3 * scale, 0, is_complex<TypeParam> ? Number(0, 4 * scale) : -4 * scale, 12 * scale};
    EXPECT_NEAR(seidel::norm2(Space(), to_vector<TypeParam>(x)) / scale, 13, 13 * tolerance_for<TypeParam>)
        << scale;
  }
}

TEST(Norm, NaNAndInfinityPropagate) {
  for (const double other : {1.0, 1e200, 1e-200, infinity}) {
    EXPECT_TRUE(std::isnan(seidel::norm2(Space(), to_vector({other, test::nan})))) << other;
    EXPECT_EQ(seidel::norm2(Space(), to_vector({other, -infinity})), infinity) << other;
  }
  EXPECT_TRUE(std::isnan(seidel::dot(Space(), to_vector({0, 1}), to_vector({test::nan, 1}))));
}

TEST(Dot, FollowsStrides) {
  const Kokkos::View<double**, Kokkos::LayoutRight, Space> both("both", 3, 2);
  set_column(both, 0, {1, 2, 2});
  set_column(both, 1, {10, 100, 1000});
  const auto x = Kokkos::subview(both, Kokkos::ALL, 0);
  EXPECT_EQ(seidel::dot(Space(), x, Kokkos::subview(both, Kokkos::ALL, 1)), 2210);
  EXPECT_EQ(seidel::norm2(Space(), x), 3);
}

TEST(Dot, RefusesDifferentLengths) {
  EXPECT_TRUE(refuses(
      [] {
        seidel::dot(Space(), to_vector({1, 2}), to_vector({1}));
      },
      {"seidel::dot", "2 rows", "has 1"}));
}

TEST(Dot, AddsInTheSameOrderInEveryVariantAndTeamSize) {
  Random random(4);
  std::vector<double> numbers(30011);
  for (double& number : numbers)
    number = std::ldexp(random_int(random, -999999, 999999), random_int(random, -60, 0));
  const auto x = upload(numbers);
  const auto ones = upload(std::vector<double>(numbers.size(), 1));
  const double expected = seidel::dot(Space(), x, ones);
  for_each_variant("seidel::dot", [&] {
    EXPECT_EQ(seidel::dot(Space(), x, ones), expected);
    expect_dot_and_norm<double>(random, 9000);
  });
}

TEST(Dot, AllSizesTo100000Make18Plans) {
  const ScopedSettings defaults;
  const auto ones = upload(std::vector<double>(100000, 1));
  for (int n = 1; n <= 100000; ++n) {
    const auto x = Kokkos::subview(ones, Kokkos::make_pair(0, n));
    ASSERT_EQ(seidel::dot(Space(), x, x), n);
  }
  EXPECT_EQ(plans_of("seidel::dot").size(), 18U);  // 2^0 to 2^17
}

TEST(Dot, AWarmCallAllocatesNothing) {
  const auto x = upload(std::vector<double>(100000, 1));
  seidel::dot(Space(), x, x);
  const ToolEvents events;
  EXPECT_EQ(seidel::dot(Space(), x, x), 100000);
  EXPECT_EQ(ToolEvents::allocations, std::vector<std::string>());
}

}  // namespace dot_norm_test
