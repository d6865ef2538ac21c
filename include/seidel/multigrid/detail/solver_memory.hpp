#pragma once

#include <cstddef>

namespace seidel::detail {

/// What a solver keeps in a Multigrid from one solve to the next.
struct SolverMemory {
  virtual ~SolverMemory() = default;
  virtual std::size_t bytes() const = 0;
};

}  // namespace seidel::detail
