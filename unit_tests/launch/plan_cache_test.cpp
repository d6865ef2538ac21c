#include <atomic>
#include <cstdlib>
#include <seidel/launch/launch.hpp>
#include <thread>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"

namespace plan_cache_test {

using namespace seidel::launch;
using seidel::detail::PlanCache;
using seidel::detail::PlanKey;

template <int id>
struct Idle {
  KOKKOS_FUNCTION void operator()(const Team<test::Space>& /*team*/) const {}
  KOKKOS_FUNCTION void operator()(const Team<test::Space>& /*team*/, Scratch /*scratch*/) const {}
};

TEST(PlanCache, TheKeyHoldsAllThatAPlanDependsOn) {
  const test::ScopedSettings defaults;
  Request request;
  request.league_size = 5;
  const auto plans_after = [&](auto functor) {
    seidel::launch::parallel_for(test::Space(), "idle", request, functor);
    return plans().size();
  };
  EXPECT_EQ(plans_after(Idle<0>{}), 1U);
  request.league_size = 8;
  EXPECT_EQ(plans_after(Idle<0>{}), 1U);
  request.league_size = 9;
  EXPECT_EQ(plans_after(Idle<0>{}), 2U);
  EXPECT_EQ(plans_after(Idle<1>{}), 3U);
  request.scratch_per_team = 8;
  EXPECT_EQ(plans_after(Idle<0>{}), 4U);
  request.scratch_per_thread = 8;
  EXPECT_EQ(plans_after(Idle<0>{}), 5U);
  request.vector_length = 2;
  EXPECT_EQ(plans_after(Idle<0>{}), 6U);
  request.team_size = 2;
  EXPECT_EQ(plans_after(Idle<0>{}), 7U);

  Settings settings;
  settings.strategy = Strategy::recommended;
  configure(settings);
  request.team_size = 0;
  EXPECT_EQ(plans_after(Idle<0>{}), 1U);
  EXPECT_EQ(plans().front().plan.shape.source, Source::recommended);
}

TEST(PlanCache, StaysBoundedAndConsistentUnderManyThreads) {
  PlanCache cache;
  cache.configure({});
  std::atomic<int> wrong{0};
  const auto look_up = [&] {
    for (int size = 1; size <= 3 * static_cast<int>(PlanCache::capacity); ++size) {
      Request request;
      request.team_size = size;
      const auto make = [&](const Settings& /*settings*/) { return CachedPlan{"kernel", 1, {{size}, ""}}; };
      if (cache.find_or_make(PlanKey(&cache, "kernel", request, 0, 1), make).team_size != size) ++wrong;
    }
  };
  std::thread threads[] = {std::thread(look_up), std::thread(look_up), std::thread(look_up)};
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(cache.plans().size(), PlanCache::capacity);
}

TEST(Settings, ComeFromTheEnvironment) {
  const auto read = [](const char* strategy, const char* team_size) {
    setenv("SEIDEL_LAUNCH_STRATEGY", strategy, 1);
    setenv("SEIDEL_TEAM_SIZE", team_size, 1);
    return PlanCache().settings();
  };
  EXPECT_EQ(read("auto", "").strategy, Strategy::kokkos_auto);
  EXPECT_EQ(read("recommended", "").strategy, Strategy::recommended);
  EXPECT_EQ(read("table", "64").team_size, 64);
  EXPECT_TRUE(test::refuses([&] { read("fast", ""); }, {"SEIDEL_LAUNCH_STRATEGY", "'fast'"}));
  EXPECT_TRUE(test::refuses([&] { read("", "12x"); }, {"SEIDEL_TEAM_SIZE", "'12x'"}));
  EXPECT_EQ(read("", "").strategy, Strategy::table);
}

}  // namespace plan_cache_test
