#pragma once

#include <cstddef>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/scalar.hpp>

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

template <class Scalar, int width>
KOKKOS_FUNCTION Pack<Scalar, width> conjugate(Pack<Scalar, width> pack) {
  for (int j = 0; j < width; ++j) pack.column[j] = conjugate(pack.column[j]);
  return pack;
}

template <class Scalar, int width>
KOKKOS_FUNCTION bool is_finite(const Pack<Scalar, width>& pack) {
  bool all = true;
  for (int j = 0; j < width; ++j) all = all && is_finite(pack.column[j]);
  return all;
}

/// `Value` is the scalar for one column, and else a Pack.
template <class Value>
struct ScalarOf {
  using type = Value;
};
template <class Scalar, int width>
struct ScalarOf<Pack<Scalar, width>> {
  using type = Scalar;
};

template <class Value, class Element>
KOKKOS_FORCEINLINE_FUNCTION Value load_row(const Columns<Element>& from, Index row) {
  if constexpr (std::is_same_v<Value, std::remove_const_t<Element>>) {
    return from(row);
  } else {
    return Value::load(from, row);
  }
}

template <class Value, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void store_row(const Columns<Scalar>& to, Index row, const Value& value) {
  if constexpr (std::is_same_v<Value, Scalar>) {
    to(row) = value;
  } else {
    value.store(to, row);
  }
}

}  // namespace seidel::detail
