// A triangle whose entries are dense blocks, with one column index each. A node is the rows of one block.
//
// The slices hold nodes. A slice's values come in bands of up to three of the nodes' rows, so that a thread
// keeps its sums in registers whatever the size. A band holds block after block, each column by column.
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <seidel/prepared/detail/triangle.hpp>

namespace seidel::detail {

inline constexpr int band_height = 3;

template <class SomeTriangle>
struct NodeTriangle;

template <class Scalar, class Ordinal, class Space>
struct NodeTriangle<Triangle<Scalar, Ordinal, Space>> {
  static constexpr int height = Backend<Space>::slice_height;

  Triangle<Scalar, Ordinal, Space> slices;
  int size;

  KOKKOS_FUNCTION int rows_of_band(int first_row) const {
    return smaller(int{band_height}, size - first_row);
  }

  KOKKOS_FUNCTION Index band_begin(Index node, int first_row) const {
    const Index lane = node & (height - 1);
    return ((slices.row_begin(node) - lane) * size + first_row * slices.width(node) * height) * size + lane;
  }

  /// Where row i of a node begins. Its values lie row_stride(i) apart.
  KOKKOS_FUNCTION Index row_begin(Index node, int i) const {
    return band_begin(node, i - i % band_height) + Index{i % band_height} * height;
  }
  KOKKOS_FUNCTION int row_stride(int i) const { return rows_of_band(i - i % band_height) * height; }

  /// Which of a node's blocks a thread takes, and which way a CPU goes through the slices.
  struct Share {
    int first = 0, step = 1;
    bool descends = false;
  };

  /// Adds the products of a band of `count` nodes of one slice. A band that is not full repeats its last row.
  template <int count, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Index node, int first_row, const Share& share, const X& x,
                                            typename X::value_type (&sums)[band_height][count]) const {
    if (std::is_same_v<single_t<Scalar>, Scalar> || slices.singles == nullptr) {
      multiply_with<count>(slices.values, node, first_row, share, x, sums);
    } else {
      multiply_with<count>(slices.singles, node, first_row, share, x, sums);
    }
  }

  template <int count, class Entry, class X>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_with(const Entry* values, Index node, int first_row,
                                                 const Share& share, const X& x,
                                                 typename X::value_type (&sums)[band_height][count]) const {
    using Value = typename X::value_type;
    constexpr int at_once = Backend<Space>::coalesces && sizeof(Value) <= 8 ? 3 : 1;
    const auto width = static_cast<int>(slices.width(node));
    const int stride = rows_of_band(first_row) * height;
    const int lead = share.descends ? -width * size * size * height - 256 : 256;
    const Ordinal* const columns = slices.columns + slices.row_begin(node);
    values += band_begin(node, first_row);
    Ordinal next[count];
    const auto load_columns = [&](int block) {
      for (int r = 0; r < count; ++r)
        next[r] = block < width ? load_once<Space>(columns + block * height + r) : 0;
    };
    load_columns(share.first);
    SEIDEL_UNROLL(1)
    for (int block = share.first; block < width; block += share.step) {
      const Value* part[count];
      for (int r = 0; r < count; ++r) part[r] = &x(static_cast<Index>(next[r]) * size);
      load_columns(block + share.step);
      prefetch(columns + block * height, share.descends ? -width * height - 64 : 64);
      SEIDEL_UNROLL(1)
      for (int first = 0; first < size; first += at_once) {
        Entry entries[at_once][band_height][count];
        Value operands[at_once][count];
        SEIDEL_UNROLL(at_once)
        for (int c = 0; c < at_once; ++c) {
          const int j = smaller(first + c, size - 1);
          const Entry* const column = values + (block * size + j) * stride;
          prefetch_run<band_height * count>(column, lead);
          for (int r = 0; r < count; ++r) operands[c][r] = part[r][j];
          SEIDEL_UNROLL(band_height)
          for (int i = 0; i < band_height; ++i) {
            for (int r = 0; r < count; ++r)
              entries[c][i][r] = load_once<Space>(column + smaller(i * height, stride - height) + r);
          }
        }
        SEIDEL_UNROLL(at_once)
        for (int c = 0; c < at_once; ++c) {
          SEIDEL_UNROLL(band_height)
          for (int i = 0; i < band_height; ++i) {
            for (int r = 0; r < count; ++r)
              sums[i][r] +=
                  Scalar(entries[c][i][r]) * (c == 0 || first + c < size ? operands[c][r] : Value{});
          }
        }
      }
    }
  }
};

}  // namespace seidel::detail
