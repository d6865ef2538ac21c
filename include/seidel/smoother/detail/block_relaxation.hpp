// The row operation x_I += omega * inverse(A_II) * (b_I - sum_J A_IJ x_J).
#pragma once

#include <seidel/prepared/detail/half_sweep.hpp>
#include <seidel/smoother/detail/block_inverse.hpp>

namespace seidel::detail {

template <class Stored, class Value>
struct BlockRelaxation {
  using value_type = Value;
  using Scalar = typename Stored::scalar_type;

  const typename Stored::ordinal_type* order;
  DiagonalBlocks<Scalar, typename Stored::memory_space> blocks;
  PermutedVector<Value> x, kept;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  HalfSweep half;

  KOKKOS_FUNCTION Side behind() const { return half.behind; }
  KOKKOS_FUNCTION AheadProduct ahead_product() const { return half.ahead_product(); }

  KOKKOS_FUNCTION Value residual(Index p, const Value& behind_sum, const Value& ahead_sum) const {
    const auto row = static_cast<Index>(order[p]);
    Value rest{};
    if (half.ahead == Ahead::kept) rest = kept(p);
    if (half.rest_is_b()) rest = load_row<Value>(b, row);
    if (half.keeps) kept(p) = load_row<Value>(b, row) - behind_sum;
    Value sum = behind_sum + ahead_sum;
    if (half.ahead != Ahead::zero) sum += blocks.times(p, x);
    return rest - sum;
  }

  KOKKOS_FUNCTION void correct(Index p, const Value* residuals) const {
    Value value = half.ahead == Ahead::zero ? Value{} : x(p);
    const Value weighted_rest = half.ahead == Ahead::implied ? value : Value{};
    value += weighted_rest + omega * blocks.row_times(blocks.inverses, p, residuals);
    x(p) = value;
    if (half.stores_result) store_row(result, static_cast<Index>(order[p]), value);
  }

  static const StageLabels& labels() {
    static const StageLabels all("seidel::BlockGaussSeidel");
    return all;
  }
};

}  // namespace seidel::detail
