// What was decided for each level, and the table that says so.
#pragma once

#include <iomanip>
#include <seidel/multigrid/options.hpp>

namespace seidel::detail {

struct LevelPlan {
  Index rows = 0, entries = 0;
  std::string smoother, reason;
  std::string asymmetry;  // why the level keeps the cycle from being symmetric, if it does
};

inline Sweep mirrored(Sweep sweep) {
  if (sweep.direction != Direction::symmetric)
    sweep.direction = sweep.direction == Direction::forward ? Direction::backward : Direction::forward;
  return sweep;
}

inline bool is_mirror_image(const Sweep& before, const Sweep& after) {
  return before.count == after.count &&
         (before.count == 0 ||
          (mirrored(before).direction == after.direction && before.omega == after.omega));
}

inline std::string describe(const Sweep& sweep) {
  const std::string kind = std::array{" forward", " backward", ""}[static_cast<int>(sweep.direction)];
  return concat(sweep.count, kind, sweep.omega == 1 ? "" : concat(" at ", sweep.omega));
}

template <class Outer, class Smoothing>
std::string describe(const Smoothing& smoothing, const Sweep& after) {
  std::string name;
  AllMethods::for_each([&](auto tag) {
    using Some = typename decltype(tag)::template For<Outer>;
    if (std::holds_alternative<typename Some::Options>(smoothing.method))
      name = Some::name + sizeof("seidel:");
  });
  using Chebyshev = typename ChebyshevMethod<Outer>::Options;
  if (const auto* options = std::get_if<Chebyshev>(&smoothing.method))
    name += concat(" of degree ", options->degree);
  return concat(name, ", ", describe(smoothing.before), " + ", describe(after));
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
