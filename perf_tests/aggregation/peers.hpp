// Other libraries' multigrid solvers. Each is built only if CMake has been told where it is.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace aggregation {

struct HostSystem {
  std::vector<int> row_map, entries;
  std::vector<double> values, b;
  int block_size = 1;
  std::vector<double> rigid_motions;  // six in each row, or none

  int rows() const { return static_cast<int>(b.size()); }
};

struct Outcome {
  double setup = 0, solve = 0;  // in milliseconds
  int iterations = 0;
  double complexity = 0;  // if it is known
  std::vector<double> x;  // a peer's
};

inline constexpr double tolerance = 1e-8;

/// One setting of a library. It sets up and solves from zero.
struct Contender {
  std::string name;
  std::function<Outcome()> run;
};

/// They keep a reference to the system.
std::vector<Contender> amgcl_contenders(const HostSystem& system);
std::vector<Contender> hypre_contenders(const HostSystem& system);

/// hypre has no threads, so it runs on all MPI ranks. This calls `lead` on the first, while the others sleep
/// until a contender needs them.
void with_hypre_ranks(const std::function<void()>& lead);

}  // namespace aggregation
