// What CG and GMRES take and return.
#pragma once

#include <functional>
#include <string>

namespace seidel {

struct SolveOptions {
  /// For the true residual, relative to b. The rows of an unevenly scaled matrix are also weighed by their
  /// scales; docs/solving.md has the test.
  double tolerance = 1e-8;
  int max_iterations = 10000;
  int restart = 0;  ///< GMRES only: the iterations in one cycle; 0 means 50

  /// Called after each iteration, with the method's own estimate of what the tolerance is compared with.
  std::function<void(int iteration, double estimate)> monitor;

  /// CG only. Called once, before the first iteration, with the program that runs each.
  std::function<void(const std::string& listing, const std::string& graphviz)> show_program;
};

enum class SolveStatus { converged, max_iterations, stagnated, breakdown, diverged };

struct SolveResult {
  SolveStatus status = SolveStatus::converged;
  int iterations = 0;
  double relative_residual = 0;  ///< |b - A x| / |b|, for the x that the solver leaves
  std::string message;           ///< what happened and why, in a sentence

  bool converged() const { return status == SolveStatus::converged; }
};

}  // namespace seidel
