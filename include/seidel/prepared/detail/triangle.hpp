// A triangle as a kernel reads it: a layout's slices with one set of values.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/slices.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// Consecutive entries of one row, in registers. Those past the row's end have the value 0.
template <class Scalar, class Ordinal, int size>
struct Chunk {
  Ordinal column[size] = {};
  Scalar value[size] = {};
};

/// It owns nothing.
template <class Scalar, class Ordinal, class Space>
struct Triangle : SliceOffsets<Backend<Space>::slice_height> {
  using Single = single_t<Scalar>;
  static constexpr int height = Backend<Space>::slice_height;

  const Ordinal* columns = nullptr;
  Scalar* values = nullptr;
  Single* singles = nullptr;  // in place of `values`, if they are rounded

  /// Calls `use` with a pointer to the values, in whichever precision they have.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_values(const Use& use) const {
    if constexpr (!std::is_same_v<Single, Scalar>) {
      if (singles != nullptr) return use(singles);
    }
    use(values);
  }

  /// Adds to `sums` the products with x of `rows` rows of one slice, each in its stored order, or in the
  /// reverse if it `descends`. A CPU prefetches well only where slices and entries go the same way. With an
  /// `unroll`, a thread has that many entries in flight, at the price of registers.
  template <int rows, int unroll, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Index first_row, const X& x, typename X::value_type* sums,
                                            [[maybe_unused]] bool descends = false) const {
    if constexpr (unroll > 0) {
      for (int r = 0; r < rows; ++r) multiply_in_chunks<unroll>(first_row + r, x, sums[r]);
    } else if (std::is_same_v<Single, Scalar> || singles == nullptr) {
      multiply_with<rows>(values, first_row, x, sums, descends);
    } else {
      multiply_with<rows>(singles, first_row, x, sums, descends);
    }
  }

  // Not a lambda for with_values: GCC leaves that out of line, and the sums in memory.
  template <int rows, class Entry, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_with(const Entry* value, Index first_row, const X& x,
                                                 typename X::value_type* sums, bool descends) const {
    const auto count = static_cast<Ordinal>(this->width(first_row));
    const int stride = descends ? -height : height;
    const Index begin =
        this->row_begin(first_row) + (descends && count > 0 ? Index{height} * (count - 1) : 0);
    const Ordinal* column = columns + begin;
    value += begin;
    SEIDEL_UNROLL(4)
    for (Ordinal j = 0; j < count; ++j, column += stride, value += stride) {
      prefetch(column, 64 * stride);
      prefetch(value, 64 * stride);
      for (int r = 0; r < rows; ++r)
        sums[r] += Scalar(load_once<Space>(value + r)) * x(load_once<Space>(column + r));
    }
  }

  /// `count` entries of a row, from the one at k.
  template <int size>
  KOKKOS_FORCEINLINE_FUNCTION Chunk<Scalar, Ordinal, size> chunk(Index k, int count) const {
    Chunk<Scalar, Ordinal, size> loaded;
    with_values([&](const auto* all_values) {
      const Ordinal* const next_columns = columns + k;
      const auto* const next_values = all_values + k;
      SEIDEL_UNROLL(size)
      for (int j = 0, at = 0; j < size; ++j, at += height) {
        if (j < count) {
          loaded.column[j] = next_columns[at];
          loaded.value[j] = Scalar(next_values[at]);
        }
      }
    });
    return loaded;
  }

  /// Issues the loads for `size` entries before it uses any.
  template <int size, class X>
  KOKKOS_FUNCTION void multiply_in_chunks(Index row, const X& x, typename X::value_type& sum) const {
    const Index end = this->row_end(row);
    for (Index k = this->row_begin(row); k < end; k += Index{size} * height) {
      const int count = (static_cast<int>(smaller(end - k, Index{size} * height)) + height - 1) / height;
      const auto entries = chunk<size>(k, count);
      typename X::value_type operand[size] = {};
      SEIDEL_UNROLL(size)
      for (int j = 0; j < size; ++j) {
        if (j < count) operand[j] = x(entries.column[j]);
      }
      SEIDEL_UNROLL(size)
      for (int j = 0; j < size; ++j) sum += entries.value[j] * operand[j];
    }
  }

  KOKKOS_FUNCTION void set_value(Index k, const Scalar& value) const {
    with_values([&](auto* stored) { stored[k] = std::remove_pointer_t<decltype(stored)>(value); });
  }
};

}  // namespace seidel::detail
