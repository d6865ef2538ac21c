// A triangle as a kernel reads it: a layout's slices with one set of values.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/slices.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// Some entries of one row, in registers.
template <class Scalar, class Ordinal, int size>
struct Chunk {
  static constexpr int capacity = size;
  template <class Value>
  static constexpr int operands_in_flight = larger<int>(smaller<int>(64 / sizeof(Value), size), 1);

  Ordinal column[size];
  Scalar value[size];

  /// Takes up to `count` entries that lie `stride` apart. The others are 0, in the slot `padding`.
  template <class Space, class Entry>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Ordinal* columns, const Entry* values, int count, int stride,
                                        Ordinal padding) {
    SEIDEL_UNROLL(size)
    for (int j = 0, k = 0; j < size; ++j, k += stride) {
      column[j] = j < count ? load_once<Space>(columns + k) : padding;
      value[j] = j < count ? Scalar(load_once<Space>(values + k)) : Scalar(0);
    }
  }

  /// Adds the products with x of the entries whose columns are `chosen`. It issues the loads before it uses
  /// any.
  template <class X, class Chosen>
  KOKKOS_FORCEINLINE_FUNCTION void add_products(const X& x, const Chosen& chosen,
                                                typename X::value_type& sum) const {
    using Value = typename X::value_type;
    constexpr int in_flight = operands_in_flight<Value>;
    SEIDEL_UNROLL(size)
    for (int begin = 0; begin < size; begin += in_flight) {
      Value operand[in_flight];
      SEIDEL_UNROLL(in_flight)
      for (int j = 0; j < in_flight; ++j)
        operand[j] = chosen(column[begin + j]) ? Value(x(column[begin + j])) : Value{};
      SEIDEL_UNROLL(in_flight)
      for (int j = 0; j < in_flight; ++j) sum += value[begin + j] * operand[j];
    }
  }
};

/// It owns nothing.
template <class Scalar, class Ordinal, class Space>
struct Triangle : SliceOffsets<Backend<Space>::slice_height> {
  using scalar_type = Scalar;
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
      for (int r = 0; r < rows; ++r) multiply_in_chunks<unroll>(first_row + r, 0, 0, x, sums[r]);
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
      prefetch(column, 256 * stride);
      prefetch(value, 256 * stride);
      for (int r = 0; r < rows; ++r)
        sums[r] += Scalar(load_once<Space>(value + r)) * x(load_once<Space>(column + r));
    }
  }

  /// Adds the share of one of a row's 2^lane_bits lanes, `size` entries at a time.
  template <int size, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_in_chunks(Index row, int lane, int lane_bits, const X& x,
                                                      typename X::value_type& sum) const {
    const int lanes = 1 << lane_bits;
    constexpr auto padding = static_cast<Ordinal>(-1);
    Index k = this->row_begin(row) + height * lane;
    SEIDEL_UNROLL(1)
    for (Index left = (this->width(row) + lanes - 1 - lane) >> lane_bits; left > 0;
         left -= size, k += Index{size} * lanes * height) {
      Chunk<Scalar, Ordinal, size> entries;
      const auto count = static_cast<int>(smaller<Index>(left, size));
      with_values([&](const auto* all) {
        entries.template load<Space>(columns + k, all + k, count, lanes * height, padding);
      });
      entries.add_products(
          x, [](Ordinal slot) { return slot != padding; }, sum);
    }
  }

  KOKKOS_FUNCTION Scalar value(Index k) const { return singles != nullptr ? Scalar(singles[k]) : values[k]; }

  KOKKOS_FUNCTION void set_value(Index k, const Scalar& value) const {
    with_values([&](auto* stored) { stored[k] = std::remove_pointer_t<decltype(stored)>(value); });
  }
};

}  // namespace seidel::detail
