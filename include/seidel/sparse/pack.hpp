#pragma once

#include <cstddef>
#include <seidel/support/integers.hpp>

namespace seidel::detail {

/// One row of a batch of columns. Kernels written for packs read the matrix once for the batch.
template <class Scalar, int width>
struct alignas(smaller<std::size_t>(16, width * sizeof(Scalar))) Pack {
  using scalar_type = Scalar;

  Scalar column[width];

  KOKKOS_FUNCTION Pack& operator+=(const Pack& other) {
    for (int j = 0; j < width; ++j) column[j] += other.column[j];
    return *this;
  }

  KOKKOS_FUNCTION friend Pack operator+(Pack left, const Pack& right) { return left += right; }

  KOKKOS_FUNCTION friend Pack operator-(Pack left, const Pack& right) {
    for (int j = 0; j < width; ++j) left.column[j] -= right.column[j];
    return left;
  }

  KOKKOS_FUNCTION friend Pack operator*(const Scalar& factor, Pack pack) {
    for (int j = 0; j < width; ++j) pack.column[j] = factor * pack.column[j];
    return pack;
  }

  /// A batch narrower than the pack is filled up with zeros.
  template <class Batch>
  KOKKOS_FUNCTION static Pack load(const Batch& batch, Index row) {
    Pack pack{};
    for (int j = 0; j < width; ++j) {
      if (j == 0 || j < batch.count) pack.column[j] = batch(row, j);
    }
    return pack;
  }

  template <class Batch>
  KOKKOS_FUNCTION void store(const Batch& batch, Index row) const {
    for (int j = 0; j < width; ++j) {
      if (j == 0 || j < batch.count) batch(row, j) = column[j];
    }
  }
};

}  // namespace seidel::detail
