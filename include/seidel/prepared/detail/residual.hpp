// The row operation b - A x, for a diagonal of single entries or of blocks.
#pragma once

#include <seidel/prepared/detail/stage_runner.hpp>

namespace seidel::detail {

template <class Scalar, class Ordinal, class Value>
struct StoreResidual {
  const Ordinal* order;
  DiagonalBlocks<Scalar> diagonal;
  PermutedVector<Value> x;
  PermutedVector<Value> kept;  // b minus one triangle's product, or empty
  Columns<const Scalar> b;
  Columns<Scalar> residual;  // without one, the residual replaces `kept`

  KOKKOS_FUNCTION void operator()(Index p, const Value& product) const {
    if (residual.data == nullptr) {
      kept(p) = kept(p) - (product + diagonal.times(p, x));
      return;
    }
    const auto row = static_cast<Index>(order[p]);
    const Value rest = kept ? kept(p) : load_row<Value>(b, row);
    store_row(residual, row, rest - (product + diagonal.times(p, x)));
  }
};

/// For the positions [begin, end). `kept`, unless it is empty, stands for b and the triangle that is not
/// `ahead`.
template <class Stored, class Scalar, class Value>
void store_residual(const StageRunner<Stored>& runner, Index begin, Index end,
                    const Columns<Scalar>& residual, const Columns<const Scalar>& b,
                    const PermutedVector<Value>& x, const PermutedVector<Value>& kept = {},
                    Side ahead = lower) {
  static const std::string label = "seidel::Smoother::residual";
  runner.run_unordered(
      label, begin, end, kept ? Multiplicands<Value>::only(ahead, x) : Multiplicands<Value>::both(x),
      StoreResidual<Scalar, typename Stored::ordinal_type, Value>{
          runner.layout.order.data(), runner.matrix.diagonal_blocks(), x, kept, b, residual});
}

}  // namespace seidel::detail
