#include <gtest/gtest.h>
#include <seidel/support/integers.hpp>

namespace integers_test {

using seidel::detail::Index;

TEST(FirstWhereNear, FindsTheAnswerFromEveryGuessAndAsksOnlyInsideTheRange) {
  const Index begin = 3, end = 40;
  for (Index answer = begin; answer <= end; ++answer) {
    const auto reached = [&](Index i) {
      EXPECT_TRUE(begin <= i && i < end) << i;
      return i >= answer;
    };
    for (Index guess = begin; guess <= end; ++guess) {
      EXPECT_EQ(seidel::detail::first_where_near(guess, begin, end, reached), answer) << "from " << guess;
    }
  }
}

}  // namespace integers_test
