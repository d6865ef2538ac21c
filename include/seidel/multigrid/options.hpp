// What a Multigrid is built from.
#pragma once

#include <functional>
#include <optional>
#include <seidel/smoother/detail/method_list.hpp>

namespace seidel {

/// A matrix of a level, or none. It is assigned from a CSR or BSR matrix, Seidel's or Kokkos Kernels', and
/// shares that one's Views.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class LevelMatrix {
  using Space = typename Device::execution_space;
  using Csr = CsrMatrix<Scalar, Ordinal, Offset, typename Device::memory_space>;

 public:
  LevelMatrix() = default;

  template <class Matrix, class = detail::plain_t<Matrix>>
  LevelMatrix(const Matrix& matrix)  // NOLINT(google-explicit-constructor): it is assigned to
      : impl_points([matrix](const char* call, const Space& space) {
          return detail::point_matrix<Csr>(call, space, matrix);
        }),
        impl_block_size(detail::block_size_of(matrix)) {}

  explicit operator bool() const { return static_cast<bool>(impl_points); }

  /// Not part of the interface.
  std::function<Csr(const char* call, const Space& space)> impl_points;
  std::int64_t impl_block_size = 0;
};

/// How a level is smoothed.
template <class Scalar = double, class Ordinal = int, class Device = DefaultDevice>
struct LevelSmoothing {
  /// The options of any one method, as AnySmoother takes them.
  detail::AnyOptions<Scalar, Ordinal, detail::plain_device<Device>> method;
  Sweep before;                ///< the correction from the next level
  std::optional<Sweep> after;  ///< by default the mirror image of `before`, which keeps the cycle symmetric
};

template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
struct MultigridLevel {
  LevelMatrix<Scalar, Ordinal, Offset, Device>
      A;  ///< below the first level, R A P of the level above by default
  LevelMatrix<Scalar, Ordinal, Offset, Device>
      P;  ///< from the next level to this one; the last level has none
  LevelMatrix<Scalar, Ordinal, Offset, Device> R;  ///< from this level to the next; P^H by default
  std::optional<LevelSmoothing<Scalar, Ordinal, Device>> smoothing;  ///< comes before that of the options
};

/// A W cycle visits each coarser level twice as often as the one above it.
enum class CycleShape { v, w };

template <class Scalar = double, class Ordinal = int, class Device = DefaultDevice>
struct MultigridOptions {
  CycleShape cycle = CycleShape::v;
  Precision precision = Precision::full;  ///< of the whole cycle: its matrices, vectors and arithmetic
  std::optional<LevelSmoothing<Scalar, Ordinal, Device>> smoothing;  ///< by default chosen for each level
  std::int64_t direct_rows = 1000;  ///< a last level with more rows is smoothed, and not solved

  // These three are for a Multigrid that builds its levels from a matrix.

  /// As columns, the vectors that A maps to almost zero. By default each unknown of a node has a constant
  /// one.
  std::optional<Kokkos::View<const Scalar**, Kokkos::LayoutStride, typename Device::memory_space>>
      near_null_vectors;
  /// The unknowns of a node. By default it is the size of the matrix's blocks, if it has any.
  std::int64_t block_size = 0;
  /// A link is strong if it has this share of its node's strongest.
  double strength_threshold = 0.1;
};

namespace detail {

template <class Outer>
using MultigridOptionsFor =
    MultigridOptions<typename Outer::scalar_type, typename Outer::ordinal_type, typename Outer::device_type>;

}  // namespace detail
}  // namespace seidel
