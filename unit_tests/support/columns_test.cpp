#include <seidel/support/detail/columns.hpp>
#include <set>
#include "common/reference.hpp"

namespace columns_test {

using Columns = seidel::detail::Columns<double>;

std::set<const double*> elements(const Columns& columns) {
  std::set<const double*> all;
  for (int i = 0; i < columns.rows; ++i) {
    for (int j = 0; j < columns.count; ++j) all.insert(&columns(i, j));
  }
  return all;
}

TEST(Columns, OverlapIsNeverMissedAndIsExactForEqualStrides) {
  test::Random random(1);
  std::vector<double> memory(200);
  const auto draw = [&](int low, int high) { return test::random_int(random, low, high); };
  for (int trial = 0; trial < 5000; ++trial) {
    const Columns a{&memory[draw(0, 30)], draw(0, 6), draw(0, 3), draw(1, 6), draw(1, 9)};
    const Columns b{&memory[draw(0, 30)], draw(0, 6), draw(0, 3), draw(1, 6), draw(1, 9)};
    auto both = elements(a);
    auto common = elements(b);
    both.merge(common);
    if (!common.empty() || a.row_stride == b.row_stride) {
      ASSERT_EQ(seidel::detail::overlap(a, b), !common.empty()) << "trial " << trial;
    }
  }
}

}  // namespace columns_test
