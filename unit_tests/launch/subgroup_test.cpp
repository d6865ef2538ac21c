#include <gtest/gtest.h>
#include <seidel/launch/detail/subgroup.hpp>
#include <seidel/launch/launch.hpp>
#include "common/device.hpp"
#include "sums_by_halves.hpp"

// SYCL does not say which threads form a subgroup, so Seidel uses none there.
#ifndef KOKKOS_ENABLE_SYCL
namespace subgroup_test {

using namespace test;
using Subgroup = seidel::detail::Subgroup<Space>;
constexpr int width = Subgroup::width;
constexpr int threads = 6 * width;

template <class Value, class Body>
struct OnEachLane {
  Vector<Value> in, out;
  Body body;

  KOKKOS_FUNCTION void operator()(const seidel::launch::Team<Space>& team) const {
    const int thread = team.league_rank() * team.team_size() + team.team_rank();
    out(thread) = body(Subgroup(team), in(thread));
  }
};

/// A GPU's teams have two subgroups each.
template <class Value, class Body>
std::vector<Value> on_each_lane(const std::vector<Value>& in, const Body& body) {
  seidel::launch::Request request;
  request.team_size = width > 1 ? 2 * width : 1;
  request.league_size = threads / request.team_size;
  const OnEachLane<Value, Body> kernel{upload(in), Vector<Value>("out", threads), body};
  seidel::launch::parallel_for(Space(), "test::subgroup", request, kernel);
  return download(kernel.out);
}

struct Any {
  KOKKOS_FUNCTION int operator()(const Subgroup& subgroup, int holds) const {
    return subgroup.any(holds != 0) ? 1 : 0;
  }
};

TEST(Subgroup, AnySeesItsOwnLanesOnly) {
  for (int chosen = 0; chosen < threads; chosen += 5) {
    std::vector<int> holds(threads, 0), expected(threads, 0);
    holds[chosen] = 1;
    std::fill_n(expected.begin() + (chosen - chosen % width), width, 1);
    EXPECT_EQ(on_each_lane(holds, Any{}), expected) << chosen;
  }
}

struct ReadMirror {
  template <class Value>
  KOKKOS_FUNCTION Value operator()(const Subgroup& subgroup, const Value& value) const {
    return subgroup.read(value, width - 1 - subgroup.lane());
  }
};

TEST(Subgroup, ReadsEveryWordOfAnotherLane) {
  Random random(160);
  std::vector<Kokkos::complex<double>> values;
  for (const Number number : random_numbers(random, threads))
    values.emplace_back(number.real(), 1 / number.real());
  const auto read = on_each_lane(values, ReadMirror{});
  for (int t = 0; t < threads; ++t)
    EXPECT_EQ(read[t], values[t / width * width + width - 1 - t % width]) << t;
}

struct SumOver {
  int lanes;
  KOKKOS_FUNCTION double operator()(const Subgroup& subgroup, double value) const {
    return subgroup.sum(value, lanes);
  }
};

TEST(Subgroup, SumsEachRunOfLanesByHalves) {
  Random random(161);
  std::vector<double> values;
  for (const Number number : random_numbers(random, threads)) values.push_back(1 / number.real());
  for (int lanes = 1; lanes <= width; lanes *= 2)
    EXPECT_EQ(on_each_lane(values, SumOver{lanes}), sums_by_halves(values, lanes)) << lanes;
}

}  // namespace subgroup_test
#endif
