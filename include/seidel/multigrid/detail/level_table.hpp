// What was decided for each level, and the table that says so.
#pragma once

#include <iomanip>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/error.hpp>
#include <vector>

namespace seidel::detail {

struct LevelPlan {
  Index rows = 0, entries = 0;
  std::string smoother, reason;
  std::string asymmetry;  // why the level keeps the cycle from being symmetric, if it does
};

inline double operator_complexity(const std::vector<LevelPlan>& plans) {
  double entries = 0;
  for (const LevelPlan& plan : plans) entries += static_cast<double>(plan.entries);
  return entries == 0 ? 1 : entries / static_cast<double>(plans[0].entries);
}

inline std::string table_of(const std::vector<LevelPlan>& plans) {
  std::size_t width = sizeof("smoother, sweeps");
  for (const LevelPlan& plan : plans) width = larger(width, plan.smoother.size());
  const auto line = [&](const auto& level, const auto& rows, const auto& entries, const auto& smoother,
                        const auto& reason) {
    return concat(std::setw(5), level, std::setw(12), rows, std::setw(13), entries, "  ", std::left,
                  std::setw(static_cast<int>(width)), smoother, "  ", reason, '\n');
  };
  std::string table = line("level", "rows", "entries", "smoother, sweeps", "reason");
  for (std::size_t k = 0; k < plans.size(); ++k)
    table += line(k, plans[k].rows, plans[k].entries, plans[k].smoother, plans[k].reason);
  return table;
}

}  // namespace seidel::detail
