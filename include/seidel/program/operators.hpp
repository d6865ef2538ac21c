// What a caller's own operators declare and return.
#pragma once

#include <functional>

namespace seidel::program {

/// What the compiler may assume of an operator.
struct OperatorTraits {
  bool batches = true;          ///< it takes several vectors in one call
  bool communicates = false;    ///< it starts in a fixed order, and other work overlaps its Future
  bool replayable = false;      ///< has no effect: a function is called in every run
  int priority = 0;             ///< the higher runs first, with all that it needs
  double flops = 0, bytes = 0;  ///< for one vector; only for the listing
};

/// Work that an operator has begun. `wait` returns once later launches on the instance will see its output.
struct Future {
  std::function<void()> wait;
};

}  // namespace seidel::program
