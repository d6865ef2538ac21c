// The dense blocks on a stored matrix's diagonal.
#pragma once

#include <seidel/support/detail/integers.hpp>

namespace seidel::detail {

/// One block after another, by position, each column by column. Blocks of size 1 are a plain diagonal. It
/// owns nothing.
template <class Scalar>
struct DiagonalBlocks {
  Scalar* values = nullptr;
  int size = 1;

  KOKKOS_FUNCTION Scalar* block(Index number) const { return values + number * size * size; }

  /// The row at position p. Its entries lie `size` apart.
  KOKKOS_FUNCTION Scalar* row(Index p) const { return block(p / size) + p % size; }

  /// Row i of a block, times the block's part of a vector.
  template <class Value>
  KOKKOS_FUNCTION Value row_times(const Scalar* some_block, int i, const Value* part) const {
    Value sum{};
    for (int j = 0; j < size; ++j) sum += some_block[i + j * size] * part[j];
    return sum;
  }

  template <class X>
  KOKKOS_FORCEINLINE_FUNCTION typename X::value_type times(Index p, const X& x) const {
    if (size == 1) return values[p] * x(p);
    const Index number = p / size;
    return row_times(block(number), static_cast<int>(p - number * size), &x(number * size));
  }
};

}  // namespace seidel::detail
