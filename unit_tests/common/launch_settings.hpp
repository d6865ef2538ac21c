#pragma once

#include <gtest/gtest.h>
#include <functional>
#include <seidel/launch/detail/query.hpp>
#include <seidel/launch/plan_cache.hpp>
#include <string>
#include <vector>
#include "device.hpp"

namespace test {

/// Also starts from an empty plan cache.
class ScopedSettings {
 public:
  explicit ScopedSettings(const seidel::launch::Settings& settings = {}) {
    seidel::launch::configure(settings);
  }
  ~ScopedSettings() { seidel::detail::PlanCache::instance().configure({}); }
  ScopedSettings(const ScopedSettings&) = delete;
  ScopedSettings& operator=(const ScopedSettings&) = delete;
};

inline std::vector<seidel::launch::Plan> plans_of(const std::string& label) {
  std::vector<seidel::launch::Plan> plans;
  for (const auto& cached : seidel::launch::plans()) {
    if (cached.label == label) plans.push_back(cached.plan);
  }
  return plans;
}

/// Limits under which a kernel that wants a little scratch gets the given variant.
inline seidel::launch::Limits limits_forcing(seidel::launch::Variant variant) {
  seidel::launch::Limits limits;
  if (variant != seidel::launch::Variant::level0_scratch) limits.level0_bytes = 0;
  if (variant == seidel::launch::Variant::no_scratch) limits.level1_bytes = 0;
  return limits;
}

/// Runs `body` in each scratch variant with several team sizes, and checks that the kernel of this
/// label really ran in that variant.
inline void for_each_variant(const std::string& label, const std::function<void()>& body) {
  using seidel::launch::Variant;
  // Kokkos gives SYCL and CPUs 32 KiB, which is less than some of a GPU's kernels want.
  const bool has_little_level0 = seidel::detail::Backend<Space>::coalesces &&
                                 seidel::detail::device_limits(Space()).level0_bytes <= 32768;
  for (const Variant variant : {Variant::level0_scratch, Variant::level1_scratch, Variant::no_scratch}) {
    for (const int team_size : {0, 1, 2, 3, 96, 1024}) {
      SCOPED_TRACE(testing::Message()
                   << "variant " << static_cast<int>(variant) << ", team size " << team_size);
      seidel::launch::Settings settings;
      settings.team_size = team_size;
      settings.scratch_budget = std::size_t{16} << 30;  // tiny teams mean many resident ones
      settings.limits = limits_forcing(variant);
      const ScopedSettings scoped(settings);
      body();
      const auto plans = plans_of(label);
      ASSERT_FALSE(plans.empty());
      for (const auto& plan : plans) {
        const bool is_too_large = variant == Variant::level0_scratch && has_little_level0 &&
                                  plan.explanation.find("level 0 is too small") != std::string::npos;
        EXPECT_EQ(plan.shape.variant, is_too_large ? Variant::level1_scratch : variant) << plan.explanation;
      }
    }
  }
}

}  // namespace test
