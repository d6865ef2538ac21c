#pragma once

#include <cstdint>

namespace seidel {

/// An extreme entry and the lowest index at which it stands; -1 for an empty vector.
template <class Real>
struct Located {
  Real value;
  std::int64_t index;
};

}  // namespace seidel
