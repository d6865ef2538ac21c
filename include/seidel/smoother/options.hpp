#pragma once

#include <cstdint>
#include <optional>
#include <seidel/support/kokkos_bridge.hpp>

namespace seidel {

/// `backward` is the exact reverse of `forward`; `symmetric` is one after the other.
enum class Direction { forward, backward, symmetric };

/// How one call sweeps.
struct Sweep {
  Direction direction = Direction::symmetric;
  int count = 1;
  double omega = 1;  ///< positive; applied row by row, as in SOR
};

enum class Ordering {
  automatic,  ///< an exact ordering that suits the matrix and the backend
  multicolor  ///< first-fit colors, or the caller's; the same order on every backend
};

/// What to do with a row whose diagonal is missing, zero, or too small to invert.
enum class ZeroDiagonal {
  error,
  skip,  ///< the row keeps its x
  floor  ///< any diagonal of magnitude below `diagonal_floor` is inverted as if it had that magnitude
};

using DefaultDevice = Kokkos::DefaultExecutionSpace::device_type;

template <class Scalar = double, class Ordinal = int, class Device = DefaultDevice>
struct GaussSeidelOptions {
  Ordering ordering = Ordering::automatic;
  ZeroDiagonal zero_diagonal = ZeroDiagonal::error;
  double diagonal_floor = 0;

  /// Rows with more entries than this go to team kernels. 0 chooses it from the matrix.
  std::int64_t long_row_threshold = 0;

  /// A color for each row, swept in ascending order. No two coupled rows may share one.
  std::optional<Kokkos::View<const Ordinal*, typename Device::memory_space>> colors;

  /// Replaces 1 / a_ii in the row update. The fixed point remains A x = b.
  std::optional<Kokkos::View<const Scalar*, typename Device::memory_space>> inverse_diagonal;
};

}  // namespace seidel
