#include <gtest/gtest.h>
#include <seidel/support/detail/integers.hpp>

namespace integers_test {

using seidel::detail::Index;

constexpr Index begin = 3, end = 40;

struct Reached {
  Index answer;
  bool* asked_outside;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    if (i < begin || i >= end) *asked_outside = true;
    return i >= answer;
  }
};

TEST(FirstWhereNear, FindsTheAnswerFromEveryGuessAndAsksOnlyInsideTheRange) {
  for (Index answer = begin; answer <= end; ++answer) {
    for (Index guess = begin; guess <= end; ++guess) {
      bool asked_outside = false;
      EXPECT_EQ(seidel::detail::first_where_near(guess, begin, end, Reached{answer, &asked_outside}), answer);
      EXPECT_FALSE(asked_outside) << "from " << guess << " to " << answer;
    }
  }
}

}  // namespace integers_test
