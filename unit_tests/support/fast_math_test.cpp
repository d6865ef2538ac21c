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

}  // namespace
