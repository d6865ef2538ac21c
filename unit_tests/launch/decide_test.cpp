#include <seidel/launch/decide.hpp>
#include "common/errors.hpp"

namespace decide_test {

using namespace seidel::launch;
constexpr Pattern loop = Pattern::parallel_for;
constexpr Pattern reduction = Pattern::parallel_reduce;

Limits gpu(Architecture architecture, int kokkos_version = 40600) {
  return {architecture, kokkos_version, 270336, 32, 40944, 20 << 20, {1024, 512}, {1024, 512}, {1024, 512}};
}

Limits host(Architecture architecture = Architecture::openmp) {
  return {architecture, 50200, 16, 1, 32 << 10, 20 << 20, {16, 1}, {16, 1}, {16, 1}};
}

Request teams(std::size_t scratch_per_team = 0, std::size_t scratch_per_thread = 0) {
  Request request;
  request.league_size = 10000;
  request.scratch_per_team = scratch_per_team;
  request.scratch_per_thread = scratch_per_thread;
  return request;
}

Source source(Pattern pattern, const Request& request, const Limits& limits) {
  return decide(pattern, request, limits).shape.source;
}

TEST(Decide, HostBackendsButThreadsUseAuto) {
  EXPECT_EQ(source(loop, teams(), host(Architecture::threads)), Source::recommended);
  for (const auto architecture : {Architecture::serial, Architecture::openmp}) {
    EXPECT_EQ(source(loop, teams(), host(architecture)), Source::kokkos_auto);
    EXPECT_EQ(source(reduction, teams(100), host(architecture)), Source::kokkos_auto);
  }
}

TEST(Decide, KeplerReductionGets512WhereAutoWouldGive544) {
  Limits limits = gpu(Architecture::kepler, 30401);
  limits.without_scratch = {512, 512};
  const Plan plan = decide(reduction, teams(), limits);
  EXPECT_EQ(plan.shape.source, Source::recommended);
  EXPECT_EQ(plan.shape.team_size, 512);
  EXPECT_TRUE(test::mentions(plan.explanation, {"Kepler", "512", "team_size_recommended"}));

  limits.without_scratch = {544, 544};
  EXPECT_EQ(decide(reduction, teams(), limits).shape.team_size, 512);
}

TEST(Decide, LaterNvidiaUsesAutoOnlyWhereKokkosHasMendedIt) {
  for (const auto architecture :
       {Architecture::maxwell, Architecture::pascal, Architecture::volta, Architecture::turing,
        Architecture::ampere, Architecture::ada, Architecture::hopper, Architecture::blackwell}) {
    EXPECT_EQ(source(loop, teams(), gpu(architecture, 30401)), Source::kokkos_auto);
    EXPECT_EQ(source(reduction, teams(), gpu(architecture, 30401)), Source::recommended);
    EXPECT_EQ(source(reduction, teams(), gpu(architecture, 30500)), Source::kokkos_auto);
    EXPECT_EQ(source(loop, teams(100), gpu(architecture, 40301)), Source::recommended);
    EXPECT_EQ(source(loop, teams(100), gpu(architecture, 40400)), Source::kokkos_auto);
  }
}

TEST(Decide, ComputeCapabilitiesMapToGenerations) {
  using seidel::detail::nvidia_architecture;
  EXPECT_EQ(nvidia_architecture(3, 7), Architecture::kepler);
  EXPECT_EQ(nvidia_architecture(7, 0), Architecture::volta);
  EXPECT_EQ(nvidia_architecture(7, 5), Architecture::turing);
  EXPECT_EQ(nvidia_architecture(8, 6), Architecture::ampere);
  EXPECT_EQ(nvidia_architecture(8, 9), Architecture::ada);
  EXPECT_EQ(nvidia_architecture(9, 0), Architecture::hopper);
  EXPECT_EQ(nvidia_architecture(12, 0), Architecture::blackwell);
  EXPECT_EQ(nvidia_architecture(2, 1), Architecture::unknown);
}

TEST(Decide, HipIsHeldTo256ThreadsAndToItsWavefront) {
  Request request = teams();
  request.vector_length = 64;
  for (const auto& [architecture, wavefront] :
       {std::pair(Architecture::hip_wave32, 32), {Architecture::hip_wave64, 64}}) {
    Limits limits = gpu(architecture);
    limits.max_vector_length = 64;
    const Shape shape = decide(loop, request, limits).shape;
    EXPECT_EQ(shape.source, Source::recommended);
    EXPECT_EQ(shape.vector_length, wavefront);
    EXPECT_EQ(shape.team_size, 256 / wavefront);
  }
}

TEST(Decide, SyclAndUnknownAreHeldToTheMaximum) {
  for (const auto architecture : {Architecture::sycl, Architecture::unknown}) {
    Limits limits = gpu(architecture);
    limits.without_scratch = {200, 256};
    const Shape shape = decide(loop, teams(), limits).shape;
    EXPECT_EQ(shape.source, Source::recommended);
    EXPECT_EQ(shape.team_size, 128);  // a power of two stays one
  }
}

TEST(Decide, UserThenSettingsThenTunedThenTable) {
  Request request = teams();
  request.team_size = 32;
  request.tuned_team_size = 128;
  Settings settings;
  settings.team_size = 64;
  const auto shape = [&] { return decide(loop, request, gpu(Architecture::hopper), settings).shape; };
  EXPECT_EQ(shape().team_size, 32);
  request.team_size = 0;
  EXPECT_EQ(shape().team_size, 64);
  settings.team_size = 0;
  EXPECT_EQ(shape().team_size, 128);
  EXPECT_EQ(shape().source, Source::tuned);
  settings.strategy = Strategy::recommended;
  EXPECT_EQ(shape().team_size, 512);
  EXPECT_EQ(shape().source, Source::recommended);
  settings.strategy = Strategy::kokkos_auto;
  EXPECT_EQ(shape().source, Source::kokkos_auto);
}

TEST(Decide, ATunedSizeShrinksToLittleWork) {
  Request request = teams();
  request.tuned_team_size = 256;
  for (const auto& [work, team_size] : {std::pair(5, 32), {100, 128}, {1000, 256}}) {
    request.work = work;
    EXPECT_EQ(decide(loop, request, gpu(Architecture::hopper)).shape.team_size, team_size);
  }
}

TEST(Decide, AnOversizedShapeIsCutAndExplained) {
  Request request = teams();
  request.team_size = 256;
  request.vector_length = 32;
  const Plan plan = decide(loop, request, gpu(Architecture::hopper));
  EXPECT_EQ(plan.shape.team_size, 32);
  EXPECT_EQ(plan.shape.vector_length, 32);
  EXPECT_TRUE(test::mentions(plan.explanation, {"256 was wanted", "maximum is 32"}));
}

TEST(Decide, FewerThreadsThanTheVectorLengthNeverGiveTeamSizeZero) {
  Limits limits = gpu(Architecture::hopper);
  limits.without_scratch = {16, 8};
  Request request = teams();
  request.vector_length = 32;
  const Shape shape = decide(loop, request, limits).shape;
  EXPECT_EQ(shape.team_size, 1);
  EXPECT_EQ(shape.vector_length, 16);
  EXPECT_NE(shape.source, Source::kokkos_auto);
}

TEST(Decide, ScratchTooLargeForOneWarpGoesToLevel1) {
  Limits limits = gpu(Architecture::hopper);
  limits.with_level0 = {0, 0};
  EXPECT_EQ(decide(loop, teams(0, 2048), limits).shape.variant, Variant::level1_scratch);
}

TEST(Decide, TenGigabytesOfLevel1ScratchAreHeldToTheBudget) {
  const Request request = teams(19000000);  // for each of 528 resident teams
  const Plan plan = decide(loop, request, gpu(Architecture::hopper));
  EXPECT_EQ(plan.shape.variant, Variant::no_scratch);
  EXPECT_TRUE(test::mentions(plan.explanation, {"budget"}));

  Settings generous;
  generous.scratch_budget = std::size_t{11} << 30;
  EXPECT_EQ(decide(loop, request, gpu(Architecture::hopper), generous).shape.variant,
            Variant::level1_scratch);

  Request few = request;
  few.league_size = 4;
  EXPECT_EQ(decide(loop, few, gpu(Architecture::hopper)).shape.variant, Variant::level1_scratch);
  EXPECT_EQ(decide(loop, few, gpu(Architecture::volta, 30500)).shape.variant, Variant::no_scratch);
}

TEST(Decide, HostLevel0EndsAt32KiB) {
  EXPECT_EQ(decide(loop, teams(32 << 10), host()).shape.variant, Variant::level0_scratch);
  EXPECT_EQ(decide(loop, teams(48000), host()).shape.variant, Variant::level1_scratch);
}

TEST(Decide, NonsenseIsRefused) {
  Request request;
  request.league_size = -1;
  EXPECT_TRUE(test::refuses([&] { decide(loop, request, host()); }, {"league size is -1"}));
  request.league_size = std::int64_t{1} << 31;
  EXPECT_TRUE(test::refuses([&] { decide(loop, request, host()); }, {"league size is 2147483648"}));
  request.league_size = 1;
  request.vector_length = 0;
  EXPECT_TRUE(test::refuses([&] { decide(loop, request, host()); }, {"vector_length (0)"}));
}

}  // namespace decide_test
