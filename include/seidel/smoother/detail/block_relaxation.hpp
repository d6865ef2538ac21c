// The row operation x_I += omega * inverse(A_II) * (b_I - sum_J A_IJ x_J).
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/prepared/detail/half_sweep.hpp>

namespace seidel::detail {

template <class Stored, class Value>
struct BlockRelaxation {
  using value_type = Value;
  using Scalar = typename Stored::scalar_type;
  using Ordinal = typename Stored::ordinal_type;

  const Ordinal* order;
  DiagonalBlocks<Scalar> blocks, inverses;
  PermutedVector<Value> x, kept;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  HalfSweep half;

  /// The residual is `rest` less the triangles' products, and the new x is `base` plus the change.
  struct Row {
    Ordinal number;
    Value rest, base;
  };

  KOKKOS_FUNCTION Side behind() const { return half.behind; }
  KOKKOS_FUNCTION AheadProduct ahead_product() const { return half.ahead_product(); }

  KOKKOS_FORCEINLINE_FUNCTION Row load(Index block, int i) const {
    const Index p = block * blocks.size + i;
    Row row{number_at<typename Stored::execution_space>(order, p), Value{}, Value{}};
    if (half.ahead == Ahead::kept || half.b_is_gathered) {
      row.rest = kept(p);
    } else if (half.rest_is_b()) {
      row.rest = load_row<Value>(b, static_cast<Index>(row.number));
    }
    if (half.ahead == Ahead::zero) return row;
    // The half before left x = omega * inverse * (b - product ahead), and the inverse undoes the block.
    if (half.ahead == Ahead::implied) return {row.number, row.rest, (Scalar(2) - omega) * x(p)};
    return {row.number, row.rest - blocks.row_times(blocks.block(block), i, &x(p - i)), x(p)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Value residual(Index p, const Row& row, const Value& behind_sum,
                                             const Value& ahead_sum) const {
    if (half.keeps) kept(p) = load_row<Value>(b, static_cast<Index>(row.number)) - behind_sum;
    return row.rest - (behind_sum + ahead_sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void correct(Index p, const Row& row, const Value& change) const {
    const Value value = row.base + omega * change;
    x(p) = value;
    if (half.stores_result) store_row(result, static_cast<Index>(row.number), value);
  }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_rows(Index first, int lead) const {
    prefetch_run<count>(&x(first));
    if (half.keeps || half.ahead == Ahead::kept || half.b_is_gathered) prefetch_run<count>(&kept(first));
    if (order != nullptr) prefetch_run<count>(order + first, lead);
    for (int k = 0; k < count; ++k) {
      const auto row = static_cast<Index>(number_at<typename Stored::execution_space>(order, first + k));
      if (half.reads_b()) prefetch(&b(row), 0);
      if (half.stores_result) prefetch(&result(row), 0);
      if (half.ahead == Ahead::kept || half.ahead == Ahead::multiply)
        prefetch(blocks.values + (first + k) * blocks.size, 0);
    }
  }

  static const StageLabels& labels() {
    static const StageLabels all("seidel::BlockGaussSeidel");
    return all;
  }
};

}  // namespace seidel::detail
