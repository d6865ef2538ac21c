#pragma once

#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <seidel/launch/limits.hpp>
#include <seidel/support/error.hpp>
#include <string_view>

namespace seidel::launch {

enum class Strategy {
  table,        ///< a kernel's tuned size, else the architecture's rule
  kokkos_auto,  ///< Kokkos::AUTO, except where it is known to fail
  recommended   ///< team_size_recommended
};

/// Overrides for every launch in the process.
struct Settings {
  Strategy strategy = Strategy::table;
  int team_size = 0;                                  ///< for requests that name none; 0 for none
  std::size_t scratch_budget = std::size_t{1} << 30;  ///< level-1 bytes that one launch may reserve
  std::optional<Limits> limits;                       ///< pretend to be this device; for tests
  bool records_graphs = true;                         ///< whether programs and CG may record their launches
};

}  // namespace seidel::launch

namespace seidel::detail {

inline launch::Settings settings_from_environment() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  launch::Settings settings;

  const std::string_view strategy = variable("SEIDEL_LAUNCH_STRATEGY");
  if (strategy == "auto") {
    settings.strategy = launch::Strategy::kokkos_auto;
  } else if (strategy == "recommended") {
    settings.strategy = launch::Strategy::recommended;
  } else if (!strategy.empty() && strategy != "table") {
    fail("SEIDEL_LAUNCH_STRATEGY", "'", strategy, "' is none of table, auto and recommended");
  }

  const std::string_view size = variable("SEIDEL_TEAM_SIZE");
  if (!size.empty()) {
    const auto [end, error] = std::from_chars(size.data(), size.data() + size.size(), settings.team_size);
    if (error != std::errc() || end != size.data() + size.size() || settings.team_size < 0) {
      fail("SEIDEL_TEAM_SIZE", "'", size, "' is not a team size; give a positive integer, or 0 for none");
    }
  }
  return settings;
}

}  // namespace seidel::detail
