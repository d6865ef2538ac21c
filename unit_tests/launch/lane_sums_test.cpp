#include <gtest/gtest.h>
#include <seidel/launch/detail/lane_sums.hpp>
#include "common/device.hpp"
#include "sums_by_halves.hpp"

namespace lane_sums_test {

using namespace test;
constexpr int most_threads = 128;
using InScratch = seidel::detail::LaneSums<Space, double, most_threads, false>;

/// Sums twice, since the second must not overwrite what the first still reads.
struct SumAndDouble {
  Vector<double> values;
  int lanes;

  KOKKOS_FUNCTION void operator()(const seidel::launch::Team<Space>& team,
                                  seidel::launch::Scratch scratch) const {
    const InScratch sums(team, scratch);
    double& own = values(team.league_rank() * team.team_size() + team.team_rank());
    const double first = sums.sum(own, lanes);
    own = sums.sum(2 * own, lanes) - first;
  }
};

TEST(LaneSums, AddEachRunOfThreadsByHalvesInScratch) {
  Random random(180);
  seidel::launch::Request request;
  request.league_size = 3;
  request.team_size = on_host ? std::min(Space().concurrency(), 2) : most_threads;
  request.scratch_per_team = InScratch::scratch_size;
  std::vector<double> values;
  for (const Number number : random_numbers(random, 3 * request.team_size))
    values.push_back(1 / (number.real() + 0.3));
  for (int lanes = 1; lanes <= request.team_size; lanes *= 2) {
    const SumAndDouble kernel{upload(values), lanes};
    seidel::launch::parallel_for(Space(), "test::lane_sums", request, kernel);
    EXPECT_EQ(download(kernel.values), sums_by_halves(values, lanes)) << lanes;
  }
}

}  // namespace lane_sums_test
