#pragma once

#include <seidel/support/detail/kokkos_bridge.hpp>

namespace seidel {

/// Of the stored values. A smoother keeps its diagonal in full, and `single` moves its fixed point to that of
/// the rounded matrix.
enum class Precision { full, single };

using DefaultDevice = Kokkos::DefaultExecutionSpace::device_type;

struct PreparedOptions {
  Precision precision = Precision::full;
};

}  // namespace seidel
