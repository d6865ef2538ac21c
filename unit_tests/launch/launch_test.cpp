#include <seidel/launch/launch.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"

namespace launch_test {

using namespace seidel::launch;
using test::Space;
using Member = Team<Space>;

constexpr int league = 37;

Request teams(std::size_t scratch_per_team = 0, std::size_t scratch_per_thread = 0) {
  Request request;
  request.league_size = league;
  request.scratch_per_team = scratch_per_team;
  request.scratch_per_thread = scratch_per_thread;
  return request;
}

KOKKOS_INLINE_FUNCTION bool leads(const Member& team) { return team.team_rank() == 0; }

/// Each team adds up 1 to `count`, by way of its scratch or each thread's, and notes the level.
struct AddThroughScratch {
  test::Vector<long> sums{"sums", league};
  test::Vector<int> levels{"levels", league};
  int count;
  bool per_thread;

  AddThroughScratch(int count_, bool per_thread_) : count(count_), per_thread(per_thread_) {}

  KOKKOS_FUNCTION void operator()(const Member& team, Scratch scratch) const {
    const std::size_t bytes = count * sizeof(long);
    auto* numbers = static_cast<long*>(per_thread ? team.thread_scratch(scratch.level).get_shmem(bytes)
                                                  : team.team_scratch(scratch.level).get_shmem(bytes));
    if (per_thread) {
      for (int i = 0; i < count; ++i) numbers[i] = i + 1 + team.team_rank();
    } else {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int i) { numbers[i] = i + 1; });
    }
    team.team_barrier();
    if (!leads(team)) return;
    for (int i = 0; i < count; ++i) sums(team.league_rank()) += numbers[i];
    levels(team.league_rank()) = scratch.level;
  }

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    if (!leads(team)) return;
    for (int i = 0; i < count; ++i) sums(team.league_rank()) += i + 1;
    levels(team.league_rank()) = -1;
  }
};

/// Returns the level that the functor saw.
int add_through_scratch(int count, bool per_thread) {
  const AddThroughScratch functor(count, per_thread);
  const std::size_t bytes = count * sizeof(long);
  seidel::launch::parallel_for(Space(), "scratch", per_thread ? teams(0, bytes) : teams(bytes), functor);
  EXPECT_EQ(test::download(functor.sums), std::vector<long>(league, long{count} * (count + 1) / 2));
  return test::download(functor.levels).back();
}

TEST(Launch, EveryVariantRunsAtItsLevel) {
  test::for_each_variant("scratch", [] {
    for (const bool per_thread : {false, true}) {
      const int level = add_through_scratch(10, per_thread);
      const int levels[] = {0, 1, -1};
      EXPECT_EQ(level, levels[static_cast<int>(test::plans_of("scratch").back().shape.variant)]);
    }
  });
}

TEST(Launch, ScratchFallsBackUnderTheRealLimits) {
  const test::ScopedSettings defaults;
  EXPECT_EQ(add_through_scratch(100, false), 0);
  EXPECT_EQ(add_through_scratch(100000 / 8, false), 1);
  EXPECT_EQ(add_through_scratch(11000000, false), -1);  // level 1 ends at 20 or 80 MiB
  EXPECT_EQ(add_through_scratch(48000 / 8, false), std::string(Space::name()) == "HIP" ? 0 : 1);
  EXPECT_NE(add_through_scratch(100000 / 8, true), 0);
}

struct AddRanks {
  KOKKOS_FUNCTION void operator()(const Member& team, long& sum) const {
    Kokkos::single(Kokkos::PerTeam(team), [&] { sum += team.league_rank(); });
  }
  KOKKOS_FUNCTION void operator()(const Member& team, Scratch scratch, long& sum) const {
    auto* rank = static_cast<long*>(team.team_scratch(scratch.level).get_shmem(sizeof(long)));
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      *rank = team.league_rank();
      sum += *rank;
    });
  }
};

constexpr long sum_of_ranks = league * (league - 1) / 2;

/// docs/launch.md describes the two faults of Kokkos' own team reduction on a SYCL CPU device.
class TeamReduction : public testing::Test {
#ifdef KOKKOS_ENABLE_SYCL
 protected:
  void SetUp() override {
    if (Space().sycl_queue().get_device().is_cpu())
      GTEST_SKIP() << "Kokkos' team reduction is wrong on this device";
  }
#endif
};

TEST_F(TeamReduction, ReducesInEveryVariant) {
  test::for_each_variant("ranks", [] {
    long sum = -1;
    seidel::launch::parallel_reduce(Space(), "ranks", teams(sizeof(long)), AddRanks{}, sum);
    EXPECT_EQ(sum, sum_of_ranks);
  });
}

TEST_F(TeamReduction, ReducesForAnyShapeAskedFor) {
  for (const int team_size : {0, 1, 7, 544, 100000}) {
    for (const int vector_length : {1, 3, 32, 4096}) {
      Request request = teams();
      request.team_size = team_size;
      request.vector_length = vector_length;
      const Kokkos::View<long, Space> on_device("sum");
      seidel::launch::parallel_reduce(Space(), "ranks", request, AddRanks{}, on_device);
      long sum = -1;
      Kokkos::deep_copy(sum, on_device);
      EXPECT_EQ(sum, sum_of_ranks) << team_size << " by " << vector_length;
    }
  }
}

TEST(Launch, AnEmptyLeagueGivesTheIdentity) {
  long sum = -1;
  seidel::launch::parallel_reduce(Space(), "ranks", Request(), AddRanks{}, sum);
  EXPECT_EQ(sum, 0);
}

int least_rank_plus_five() {
  int least = 0;
  seidel::launch::parallel_reduce(
      Space(), "least", teams(),
      KOKKOS_LAMBDA(const Member& team, int& value) {
        value = value < team.league_rank() + 5 ? value : team.league_rank() + 5;
      },
      Kokkos::Min<int>(least));
  return least;
}

TEST_F(TeamReduction, TakesLambdasAndKokkosReducers) { EXPECT_EQ(least_rank_plus_five(), 5); }

struct Extent {
  struct Value {
    int low, high;
  };
  KOKKOS_FUNCTION void operator()(const Member& team, Value& value) const {
    join(value, {team.league_rank() + 3, team.league_rank() + 3});
  }
  KOKKOS_FUNCTION static void init(Value& value) { value = {1000, -1000}; }
  KOKKOS_FUNCTION static void join(Value& into, const Value& from) {
    into = {into.low < from.low ? into.low : from.low, into.high > from.high ? into.high : from.high};
  }
  KOKKOS_FUNCTION static void final(Value& value) { ++value.high; }
};

TEST_F(TeamReduction, UsesTheFunctorsInitJoinAndFinal) {
  Extent::Value extent{};
  seidel::launch::parallel_reduce(Space(), "extent", teams(), Extent{}, extent);
  EXPECT_EQ(extent.low, 3);
  EXPECT_EQ(extent.high, league + 3);
}

struct NeedsScratch {
  KOKKOS_FUNCTION void operator()(const Member& /*team*/, Scratch /*scratch*/) const {}
};

struct TakesNoScratch {
  KOKKOS_FUNCTION void operator()(const Member& /*team*/) const {}
};

TEST(Launch, AMissingVariantIsAnErrorAndNeverASilentNoOp) {
  const auto run = [](const Request& request, auto functor) {
    seidel::launch::parallel_for(Space(), "mine", request, functor);
  };
  EXPECT_TRUE(
      test::refuses([&] { run(teams(1 << 30), NeedsScratch{}); }, {"mine", "no variant without scratch"}));
  EXPECT_TRUE(test::refuses([&] { run(teams(), NeedsScratch{}); }, {"asks for no scratch"}));
  EXPECT_TRUE(test::refuses([&] { run(teams(8), TakesNoScratch{}); }, {"asks for scratch"}));
}

/// Keeps about 200 registers live on a GPU.
struct ManyRegisters {
  static constexpr int live = 96;
  test::Vector<double> data;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 2), [&](int i) {
      double* mine = &data((2 * team.league_rank() + i) * live);
      double x[live];
      for (int j = 0; j < live; ++j) x[j] = mine[j];
      const auto rounds = static_cast<int>(x[0]);
      for (int round = 0; round < rounds; ++round) {
        const double first = x[0];
        for (int j = 0; j + 1 < live; ++j) x[j] += x[j + 1];
        x[live - 1] += first;
      }
      for (int j = 0; j < live; ++j) mine[j] = x[j];
    });
  }
};

TEST(Launch, ARegisterHeavyFunctorRunsWithTheSizeThatFailsNaively) {
  const std::size_t size = std::size_t{2} * league * ManyRegisters::live;
  const ManyRegisters functor{test::upload(std::vector<double>(size, 3))};
#ifdef KOKKOS_ENABLE_CUDA
  EXPECT_THROW(Kokkos::parallel_for(Kokkos::TeamPolicy<Space>(league, 1024), functor), std::runtime_error);
#endif
  Request request = teams();
  request.team_size = 1024;
  seidel::launch::parallel_for(Space(), "registers", request, functor);
  EXPECT_EQ(test::download(functor.data), std::vector<double>(size, 24));
}

TEST(Launch, AScratchHeavyFunctorRunsWithTheScratchThatFailsNaively) {
  const int count = 256;  // 2 KiB a thread, or 64 KiB a warp
#ifdef KOKKOS_ENABLE_CUDA
  Kokkos::TeamPolicy<Space> naive(league, Kokkos::AUTO);
  naive.set_scratch_size(0, Kokkos::PerThread(4 * count * sizeof(long)));  // Kokkos 5.2 allows more
  EXPECT_THROW(Kokkos::parallel_for(naive, TakesNoScratch{}), std::runtime_error);
#endif
  EXPECT_NE(add_through_scratch(count, true), -1);
}

}  // namespace launch_test
