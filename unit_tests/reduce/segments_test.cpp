#include <cmath>
#include <seidel/reduce/segments.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace segments_test {

using namespace test;
namespace op = seidel::op;

/// Sums, norms and located maxima of the rows from `first` up to `last`.
void expect_rows(const Matrix& A, int first, int last) {
  const auto csr = to_csr(A);
  const auto offsets = Kokkos::subview(csr.row_map, Kokkos::make_pair(first, last + 1));
  const std::vector<int> row_map = download(csr.row_map);
  Numbers sums, norms;
  std::vector<std::int64_t> places;
  for (int i = first; i < last; ++i) {
    const Matrix::Row& row = A.rows[i];
    Number& sum = sums.emplace_back();
    double squares = 0;
    for (const auto& [column, value] : row) {
      sum += value;
      squares += std::norm(value);
    }
    norms.emplace_back(std::sqrt(squares));
    const auto greatest = std::max_element(row.begin(), row.end(), [](const auto& a, const auto& b) {
      return a.second.real() < b.second.real();
    });
    places.push_back(row.empty() ? -1 : row_map[i] + (greatest - row.begin()));
  }

  const auto result = to_vector(Numbers(last - first, test::nan));
  seidel::reduce_segments(Space(), result, offsets, op::sum(csr.values));
  EXPECT_TRUE(near(to_numbers(result), sums, 0));
  seidel::reduce_segments(Space(), result, offsets, op::norm2(csr.values));
  EXPECT_TRUE(near(to_numbers(result), norms));
  const Kokkos::View<seidel::Located<double>*, Kokkos::HostSpace> located("located", last - first);
  seidel::reduce_segments(Space(), located, offsets, op::located_max(csr.values));
  for (int s = 0; s < last - first; ++s) ASSERT_EQ(located(s).index, places[s]) << s;
}

TEST(Segments, MatchTheReferenceOnAnyRangeOfRows) {
  Random random(80);
  for (int trial = 0; trial < 40; ++trial) {
    const Matrix A = with_row_lengths(random, mixed_lengths(random));
    const int first = trial % 2 * random_int(random, 0, A.num_rows());
    expect_rows(A, first, trial % 3 == 0 ? random_int(random, first, A.num_rows()) : A.num_rows());
  }
}

TEST(Segments, HoldNoneFiveOrAMillionEntriesInEveryVariant) {
  Random random(81);
  expect_rows(with_row_lengths(random, {0, 5, 1000000, 0, 5, 0}), 0, 6);
  for_each_variant("seidel::reduce_segments", [&] {
    expect_rows(with_row_lengths(random, {0, 5, 9000, 0, 600, 3000, 0}), 0, 7);
  });
}

/// Counts how often each term is read.
struct CountReads {
  Vector<int> reads;
  KOKKOS_FUNCTION int operator()(std::int64_t k) const {
    Kokkos::atomic_add(&reads(k), 1);
    return static_cast<int>(k);
  }
};

struct Xor {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a ^ b; }
};

TEST(Segments, TakeTheUsersReductionAndReadEachTermOnce) {
  const std::vector<std::size_t> offsets{0, 0, 7, 50001, 50006};
  const CountReads transform{Vector<int>("reads", offsets.back())};
  const Vector<int> result("result", 4);
  seidel::reduce_segments(Space(), result, upload(offsets), op::transform_reduce(50006, 0, Xor{}, transform));
  std::vector<int> expected(4);
  for (int s = 0; s < 4; ++s) {
    for (auto k = offsets[s]; k < offsets[s + 1]; ++k) expected[s] ^= static_cast<int>(k);
  }
  EXPECT_EQ(download(result), expected);
  EXPECT_EQ(download(transform.reads), std::vector<int>(50006, 1));
}

TEST(Segments, RefuseAResultInsideEitherVector) {
  const auto x = to_vector({1, 2, 3}), y = to_vector({4, 5, 6});
  const auto offsets = upload<int>({0, 1, 3});
  for (const auto& input : {x, y}) {
    const auto result = Kokkos::subview(input, std::make_pair(1, 3));
    EXPECT_TRUE(
        refuses([&] { seidel::reduce_segments(Space(), result, offsets, op::dot(x, y)); }, {"overlap"}));
  }
}

TEST(Segments, TakeComplexMultivectorsWithNoFenceOrAllocation) {
  const Kokkos::View<Kokkos::complex<double>**, Kokkos::LayoutRight, Space> x("x", 3, 2);
  set_column(x, 0, {{3, 4}, 1, {0, -2}});
  set_column(x, 1, {1, {5, 12}, 0});
  const auto offsets = upload<int>({0, 1, 3});
  const Kokkos::View<double**, Space> norms("norms", 2, 2);
  seidel::reduce_segments(Space(), norms, offsets, op::norm1(x));
  EXPECT_TRUE(near(get_column(norms, 0), {5, 3}));
  EXPECT_TRUE(near(get_column(norms, 1), {1, 13}));
  EXPECT_TRUE(refuses(
      [&] {
        seidel::reduce_segments(Space(), norms, upload<int>({0, 3}), op::norm1(x));
      },
      {"2 by 2", "1 by 2"}));

  const ToolEvents events;
  seidel::reduce_segments(Space(), norms, offsets, op::norm1(x));
  EXPECT_TRUE(ToolEvents::allocations.empty() && ToolEvents::fences.empty());
}

}  // namespace segments_test
