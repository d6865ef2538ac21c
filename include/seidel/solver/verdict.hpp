// When a cycle of iterations ends, and when the whole solve does.
#pragma once

#include <iomanip>
#include <optional>
#include <seidel/solver/options.hpp>
#include <seidel/support/error.hpp>
#include <seidel/support/scalar.hpp>
#include <string>

namespace seidel::detail {

enum class CycleEnd { reached_target, ran_out, breakdown, diverged };

struct CycleResult {
  CycleEnd end;
  const char* cause = "";
};

/// Counts a cycle's iterations and tells it when to stop.
struct Cycle {
  const SolveOptions& options;
  int& iterations;
  double start;   // the relative residual that the cycle's unit residual stands for
  double target;  // for the cycle's own residual

  /// Ends an iteration that left a residual of norm `estimate`.
  std::optional<CycleResult> step(double estimate) const {
    ++iterations;
    if (options.monitor) options.monitor(iterations, estimate * start);
    if (estimate <= target) return CycleResult{CycleEnd::reached_target};
    if (iterations >= options.max_iterations) return CycleResult{CycleEnd::ran_out};
    return std::nullopt;
  }
};

inline constexpr CycleResult overflowed{CycleEnd::diverged, "a value overflowed or became NaN"};

/// Judges true relative residuals. An empty result means that the solve goes on.
class Verdict {
 public:
  explicit Verdict(const SolveOptions& options) : options_(options) {}

  std::optional<SolveResult> before_cycles(double residual) const {
    if (residual <= options_.tolerance) return result(SolveStatus::converged, 0, residual, "");
    if (options_.max_iterations == 0) return result(SolveStatus::max_iterations, 0, residual, at_limit);
    return std::nullopt;
  }

  /// `before` is the best residual before the cycle, and `after` that of the cycle's x. `noise()` is
  /// the size of the rounding errors in `after`.
  template <class Noise>
  std::optional<SolveResult> after_cycle(const CycleResult& cycle, int iterations, double before,
                                         double after, const Noise& noise) {
    const double best = is_finite(after) ? smaller(before, after) : before;
    const auto end = [&](SolveStatus status, const std::string& why) {
      return result(status, iterations, best, why);
    };
    if (best <= options_.tolerance) return end(SolveStatus::converged, "");
    if (cycle.end == CycleEnd::breakdown) return end(SolveStatus::breakdown, cycle.cause);
    if (cycle.end == CycleEnd::diverged) return end(SolveStatus::diverged, cycle.cause);
    if (!is_finite(after)) return end(SolveStatus::diverged, overflowed.cause);
    if (iterations >= options_.max_iterations) return end(SolveStatus::max_iterations, at_limit);

    // Near its own rounding errors a residual is a random draw, and would meet a lower tolerance by luck.
    const bool reached = cycle.end == CycleEnd::reached_target;
    if (const double floor = reached ? noise() : 0; options_.tolerance < floor && after <= 4 * floor) {
      return end(SolveStatus::stagnated, concat("rounding errors in b - A x are about ", std::setprecision(2),
                                                floor, " of b, which is above the tolerance"));
    }
    // A cycle that believes it has reached its target must show it; any other need only advance.
    stalls_ = after > (reached ? 0.5 : 0.999) * before ? stalls_ + 1 : 0;
    if (stalls_ < 2) return std::nullopt;
    return end(SolveStatus::stagnated, reached ? "rounding errors keep the true residual above the tolerance"
                                               : "restarts no longer reduce the residual");
  }

 private:
  static constexpr const char* at_limit = "the iteration limit was reached";

  static SolveResult result(SolveStatus status, int iterations, double residual, const std::string& why) {
    const char* const verbs[] = {"converged", "stopped", "stagnated", "broke down", "diverged"};  // by status
    return {status, iterations, residual,
            concat(verbs[static_cast<int>(status)], " after ", iterations,
                   iterations == 1 ? " iteration" : " iterations", why.empty() ? "" : ": ", why)};
  }

  const SolveOptions& options_;
  int stalls_ = 0;
};

}  // namespace seidel::detail
