#include <map>
#include <seidel/launch/decide.hpp>
#include "common/reference.hpp"

namespace decide_property_test {

using namespace seidel::launch;

struct Case {
  Pattern pattern;
  Request request;
  Limits limits;
  Settings settings;
};

Case random_case(test::Random& random) {
  const auto draw = [&](int low, int high) { return test::random_int(random, low, high); };
  const auto scale = [&](int bits) { return random() >> (64 - draw(1, bits)); };  // log-uniform
  const auto sometimes = [&](int bits) { return draw(0, 1) * scale(bits); };
  const auto threads = [&](int least) {
    return ThreadCounts{least + static_cast<int>(scale(11)), static_cast<int>(scale(11))};
  };
  const int versions[] = {30400, 30500, 30600, 40300, 40400, 50202};

  Case c{};
  c.pattern = static_cast<Pattern>(draw(0, 1));
  c.request.league_size = static_cast<std::int64_t>(scale(30));
  c.request.work = static_cast<std::int64_t>(sometimes(63));
  c.request.team_size = static_cast<int>(draw(0, 1) * sometimes(31));
  c.request.tuned_team_size = static_cast<int>(sometimes(12));
  c.request.vector_length = 1 + static_cast<int>(sometimes(12));
  c.request.scratch_per_team = sometimes(draw(0, 9) == 0 ? 64 : 26);
  c.request.scratch_per_thread = sometimes(draw(0, 9) == 0 ? 64 : 16);
  c.limits = {static_cast<Architecture>(draw(0, static_cast<int>(Architecture::unknown))),
              versions[draw(0, 5)],
              1 + static_cast<int>(scale(20)),
              1 + static_cast<int>(scale(10)),
              scale(18),
              scale(26),
              threads(0),
              threads(0),
              threads(1)};
  c.settings.strategy = static_cast<Strategy>(draw(0, 2));
  c.settings.team_size = static_cast<int>(draw(0, 1) * sometimes(12));
  c.settings.scratch_budget = scale(40);
  return c;
}

bool is_power_of_two(int n) { return n > 0 && (n & (n - 1)) == 0; }

/// What Kokkos' backends would object to, restated from their source.
std::string objection(const Case& c, const Shape& shape) {
  const Architecture architecture = c.limits.architecture;
  const bool is_host = architecture <= Architecture::threads;
  const bool is_nvidia = !is_host && architecture <= Architecture::blackwell;
  const bool is_hip = architecture == Architecture::hip_wave32 || architecture == Architecture::hip_wave64;
  const bool reduces = c.pattern == Pattern::parallel_reduce;
  const std::map<Variant, ThreadCounts> counts{{Variant::level0_scratch, c.limits.with_level0},
                                               {Variant::level1_scratch, c.limits.with_level1},
                                               {Variant::no_scratch, c.limits.without_scratch}};
  const std::int64_t threads = std::int64_t{shape.team_size} * shape.vector_length;

  if (shape.team_size < 1 || !is_power_of_two(shape.vector_length)) return "a degenerate shape";
  if (shape.vector_length > c.limits.max_vector_length) return "too long a vector";
  if (shape.vector_length > (architecture == Architecture::hip_wave64 ? 64 : 32) && (is_nvidia || is_hip)) {
    return "a vector longer than a warp";
  }
  if (threads > 1024 || threads > counts.at(shape.variant).maximum) return "too many threads";
  if (reduces && !is_host && !is_power_of_two(shape.team_size)) return "a reduction of no power of two";
  if (reduces && is_hip && threads > 512) return "a reduction whose grid can overflow";

  if (shape.source == Source::kokkos_auto) {
    if (architecture == Architecture::kepler) return "AUTO on Kepler";
    if (is_nvidia && reduces && c.limits.kokkos_version < 30500) return "AUTO in an old reduction";
    if (is_nvidia && shape.variant != Variant::no_scratch && c.limits.kokkos_version < 40400)
      return "AUTO with old scratch";
    if (shape.team_size != counts.at(shape.variant).recommended / shape.vector_length)
      return "AUTO means another size";
  }

  const auto bytes_for = [&](int team_size) {
    return static_cast<double>(c.request.scratch_per_team) +
           static_cast<double>(c.request.scratch_per_thread) * team_size;
  };
  const double bytes =
      bytes_for(std::max(shape.team_size, reduces && architecture == Architecture::sycl ? 2 : 1));
  if (shape.variant != Variant::no_scratch && bytes == 0) return "scratch that nobody asked for";
  if (shape.variant == Variant::level0_scratch && bytes > static_cast<double>(c.limits.level0_bytes))
    return "too much level 0";
  if (shape.variant == Variant::level1_scratch) {
    std::int64_t copies = std::min(c.limits.concurrency / threads, c.request.league_size);
    if (c.limits.kokkos_version < 30600) copies = c.limits.concurrency / threads;
    if (is_host) copies = c.limits.concurrency;
    if (architecture == Architecture::sycl) copies = c.request.league_size;
    if (bytes > static_cast<double>(c.limits.level1_bytes)) return "too much level 1";
    if (bytes_for(shape.team_size) * static_cast<double>(copies) >
        static_cast<double>(c.settings.scratch_budget))
      return "over the budget";
  }
  return "";
}

TEST(DecideProperty, NoRequestUnderAnyLimitsGivesAnInvalidLaunch) {
  test::Random random(2);
  std::map<std::pair<Source, Variant>, int> outcomes;
  for (int trial = 0; trial < 200000; ++trial) {
    const Case c = random_case(random);
    const Plan plan = decide(c.pattern, c.request, c.limits, c.settings);
    ASSERT_EQ(objection(c, plan.shape), "") << "trial " << trial << ": " << plan.explanation;
    ++outcomes[{plan.shape.source, plan.shape.variant}];
  }
  EXPECT_EQ(outcomes.size(), 12U) << "the cases should reach every source in every variant";
}

}  // namespace decide_property_test
