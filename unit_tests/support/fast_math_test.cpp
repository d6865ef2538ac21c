// Built with -ffast-math, as a program of its own.
#include <gtest/gtest.h>
#include <cstdlib>
#include <seidel/seidel.hpp>

namespace {

TEST(FastMath, FiniteChecksStillWork) {
  using seidel::detail::is_finite;
  for (const char* text : {"nan", "inf", "-inf"}) {
    EXPECT_FALSE(is_finite(std::strtod(text, nullptr))) << text;
    EXPECT_FALSE(is_finite(std::strtof(text, nullptr))) << text;
    EXPECT_FALSE(is_finite(Kokkos::complex<double>(1, std::strtod(text, nullptr)))) << text;
  }
  EXPECT_TRUE(seidel::detail::is_nan(std::strtod("nan", nullptr)));
  EXPECT_FALSE(seidel::detail::is_nan(std::strtod("-inf", nullptr)));
  EXPECT_TRUE(is_finite(std::strtod("1.7e308", nullptr)));
  EXPECT_TRUE(is_finite(std::strtof("3.4e38", nullptr)));
}

TEST(FastMath, ScalingStillPreventsOverflow) {
  const seidel::detail::SumOfSquares<double> squares;
  for (const char* text : {"1e200", "1e-200"}) {
    const double unit = std::strtod(text, nullptr);
    auto sums = squares.identity();
    squares.add(sums, Kokkos::complex<double>(3 * unit, 4 * unit));
    EXPECT_NEAR(squares.result(sums), 5 * unit, 1e-14 * unit);
    EXPECT_NEAR(seidel::detail::reciprocal(Kokkos::complex<double>(3 * unit, 4 * unit)).real(), 0.12 / unit,
                1e-14 / unit);
  }
}

}  // namespace
