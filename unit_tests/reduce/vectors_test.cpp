#include <cmath>
#include <seidel/reduce/vectors.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace vectors_test {

using namespace test;

template <class Scalar>
class Vectors : public testing::Test {};
using Scalars = testing::Types<float, double, Kokkos::complex<float>, Kokkos::complex<double>>;
TYPED_TEST_SUITE(Vectors, Scalars);

template <class Scalar>
void expect_sums(Random& random, int n) {
  SCOPED_TRACE(n);
  const Numbers x = random_numbers(random, n, is_complex<Scalar>);
  const Numbers y = random_numbers(random, n, is_complex<Scalar>);
  Number sum = 0;  // exact, as these numbers have few bits
  Number dot = 0;
  double squares = 0;
  long double moduli = 0;
  double largest = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i];
    dot += std::conj(x[i]) * y[i];
    squares += std::norm(x[i]);
    moduli += std::abs(x[i]);
    largest = std::max(largest, std::abs(x[i]));
  }
  const auto device_x = to_vector<Scalar>(x);
  const double tolerance = tolerance_for<Scalar> * std::sqrt(n);
  EXPECT_LE(std::abs(widen(seidel::sum(Space(), device_x)) - sum), tolerance);
  EXPECT_LE(std::abs(widen(seidel::dot(Space(), device_x, to_vector<Scalar>(y))) - dot), tolerance);
  EXPECT_NEAR(seidel::norm1(Space(), device_x), static_cast<double>(moduli), tolerance_for<Scalar> * n);
  EXPECT_NEAR(seidel::norm2(Space(), device_x), std::sqrt(squares), tolerance);
  EXPECT_NEAR(seidel::norm_inf(Space(), device_x), largest, tolerance_for<Scalar>);
}

TYPED_TEST(Vectors, MatchExactSums) {
  Random random(3);
  for (const int n : {0, 1, 7, 8, 9, 255, 256, 257, 1025, 4095, 4096, 4097, 100003, 1500000}) {
    expect_sums<TypeParam>(random, n);
  }
}

TYPED_TEST(Vectors, NormNeitherOverflowsNorUnderflows) {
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

TEST(Norm, MixesBlocksOfVeryDifferentScales) {
  Numbers x(20000, 1e-200);
  std::fill_n(x.begin(), 10000, 0);
  EXPECT_NEAR(seidel::norm2(Space(), to_vector(x)) / 1e-198, 1, 1e-13);
  x[0] = 3e200;
  x[9000] = 1;
  x[19999] = 4e200;
  EXPECT_NEAR(seidel::norm2(Space(), to_vector(x)) / 5e200, 1, 1e-13);
}

TEST(Norm, UsesTheModulus) {
  EXPECT_EQ(seidel::norm_inf(Space(), to_vector({1, -7, 3})), 7);
  const auto z = to_vector<Kokkos::complex<double>>({{3, -4}, {-5, 12}, {9, 9}});
  EXPECT_DOUBLE_EQ(seidel::norm1(Space(), z), 18 + 9 * std::sqrt(2));
  EXPECT_DOUBLE_EQ(seidel::norm_inf(Space(), z), 13);
  EXPECT_TRUE(
      std::isnan(seidel::norm_inf(Space(), to_vector<Kokkos::complex<double>>({{infinity, test::nan}, 1}))));
}

std::pair<double, std::int64_t> pair_of(const seidel::Located<double>& located) {
  return {located.value, located.index};
}

TEST(Extrema, MatchTheStandardLibraryAndTakeTheLowestIndex) {
  Random random(42);
  for (const int n : {1, 9, 300, 5000, 100000}) {
    const auto x = to_vector(random_numbers(random, n));  // 513 different values, so with many ties
    const std::vector<double> host = download(x);
    const auto least = std::min_element(host.begin(), host.end());
    const auto greatest = std::max_element(host.begin(), host.end());
    EXPECT_EQ(seidel::min(Space(), x), *least);
    EXPECT_EQ(seidel::max(Space(), x), *greatest);
    EXPECT_EQ(pair_of(seidel::located_min(Space(), x)), pair_of({*least, least - host.begin()}));
    EXPECT_EQ(pair_of(seidel::located_max(Space(), x)), pair_of({*greatest, greatest - host.begin()}));
  }
}

TEST(Extrema, OfEqualOrInfiniteEntriesAreAtIndexZero) {
  for (const double value : {3.0, infinity, -infinity}) {
    for (const int n : {1, 10000}) {
      EXPECT_EQ(pair_of(seidel::located_min(Space(), to_vector(Numbers(n, value)))), pair_of({value, 0}));
      EXPECT_EQ(pair_of(seidel::located_max(Space(), to_vector(Numbers(n, value)))), pair_of({value, 0}));
    }
  }
}

TEST(Extrema, OfNothingAreTheIdentities) {
  const auto empty = to_vector({});
  EXPECT_EQ(seidel::min(Space(), empty), infinity);
  EXPECT_EQ(seidel::max(Space(), empty), -infinity);
  EXPECT_EQ(pair_of(seidel::located_min(Space(), empty)), pair_of({infinity, -1}));
  EXPECT_EQ(pair_of(seidel::located_max(Space(), empty)), pair_of({-infinity, -1}));
}

TEST(NaN, PropagatesFromAnywhere) {
  for (const int at : {0, 7, 4096, 8990}) {
    Numbers numbers(9000, -infinity);
    numbers[at] = numbers[at + 9] = test::nan;
    const auto x = to_vector(numbers);
    for (const double result : {seidel::sum(Space(), x), seidel::norm1(Space(), x), seidel::norm2(Space(), x),
                                seidel::norm_inf(Space(), x), seidel::min(Space(), x),
                                seidel::max(Space(), x), seidel::located_min(Space(), x).value}) {
      EXPECT_TRUE(std::isnan(result)) << at;
    }
    EXPECT_EQ(seidel::located_min(Space(), x).index, at);
    EXPECT_EQ(seidel::located_max(Space(), x).index, at);
  }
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
    expect_sums<double>(random, 9000);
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

}  // namespace vectors_test
