// The options that several smoothers share.
#pragma once

#include <cstdint>
#include <optional>
#include <seidel/ordering/labeling.hpp>
#include <seidel/prepared/storage_options.hpp>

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
  automatic,   ///< an exact ordering that suits the matrix and the backend
  multicolor,  ///< first-fit colors, or the caller's; the same order on every backend
  natural,     ///< the rows as they are numbered
  cluster      ///< clusters of neighboring rows by color, and the rows of each by number
};

/// In which a forward sweep takes the colors. A symmetric sweep ends on the color that it began with.
enum class ColorOrder { ascending, descending };

/// What to do with a row whose diagonal is missing, zero, or too small to invert.
enum class ZeroDiagonal {
  error,
  skip,  ///< the row keeps its x
  floor  ///< any diagonal of magnitude below `diagonal_floor` is inverted as if it had that magnitude
};

/// What is inverted. The l1 kinds enlarge the magnitude of a_ii and keep its sign.
enum class DiagonalKind {
  plain,        ///< a_ii
  l1,           ///< plus every other |a_ij| of the row: for Jacobi
  l1_ghosts,    ///< plus the |a_ij| of the ghost columns: for Gauss-Seidel across processes
  l1_truncated  ///< plus half that sum, and only where |a_ii| is less than `l1_eta` times the half
};

/// What to do with a diagonal block that cannot be inverted.
enum class SingularBlock {
  error,
  skip_zero_rows,  ///< a row that is zero within its block keeps its x, and the rest of the block is inverted
  skip             ///< the same, and a block that is singular even then keeps all of its x
};

namespace detail {

inline constexpr double default_l1_eta = 1.5;

}  // namespace detail

/// The base of the options of Jacobi, Chebyshev and TwoStage. GaussSeidelOptions describes each member.
template <class Scalar, class Device>
struct PointOptions {
  ZeroDiagonal zero_diagonal = ZeroDiagonal::error;
  double diagonal_floor = 0;
  DiagonalKind diagonal = DiagonalKind::plain;
  double l1_eta = detail::default_l1_eta;
  std::optional<Kokkos::View<const Scalar*, typename Device::memory_space>> inverse_diagonal;
  std::int64_t long_row_threshold = 0;
  Precision precision = Precision::full;
};

template <class Scalar = double, class Ordinal = int, class Device = DefaultDevice>
struct GaussSeidelOptions {
  Ordering ordering = Ordering::automatic;
  ZeroDiagonal zero_diagonal = ZeroDiagonal::error;
  double diagonal_floor = 0;

  /// Rows with more entries than this go to team kernels. 0 chooses it from the matrix.
  std::int64_t long_row_threshold = 0;

  /// A color for each row, swept in `color_order`. No two coupled rows may share one.
  std::optional<Kokkos::View<const Ordinal*, typename Device::memory_space>> colors;

  /// Replaces 1 / a_ii in the row update. The fixed point remains A x = b.
  std::optional<Kokkos::View<const Scalar*, typename Device::memory_space>> inverse_diagonal;

  DiagonalKind diagonal = DiagonalKind::plain;
  double l1_eta = detail::default_l1_eta;
  Precision precision = Precision::full;

  /// Sweeps exactly these rows, in this order. It need not list them all.
  std::optional<Kokkos::View<const Ordinal*, typename Device::memory_space>> order;

  /// Sweeps only these rows, in the order that `ordering` gives them.
  std::optional<Kokkos::View<const Ordinal*, typename Device::memory_space>> subset;

  /// Orders blocks of this many rows, and sweeps each block row by row. 0 takes it from the matrix.
  std::int64_t block_size = 0;

  /// The most rows in a cluster. 0 means 8.
  std::int64_t cluster_size = 0;

  /// Replace first-fit coloring, and breadth-first clustering.
  Labeling<Ordinal, Device> coloring, clustering;

  ColorOrder color_order = ColorOrder::ascending;
};

}  // namespace seidel
