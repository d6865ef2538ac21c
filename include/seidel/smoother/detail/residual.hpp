// b - A x after a sweep, for a diagonal of single entries or of blocks.
#pragma once

#include <seidel/smoother/detail/method.hpp>

namespace seidel::detail {

template <class Split, class Value, class SomeDiagonal>
struct StoreResidual {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  Array<typename Split::ordinal_type, Memory> order;
  SomeDiagonal diagonal;
  Array<Value, Memory> x;
  Array<Value, Memory> kept;  // b minus one triangle's product, or empty
  Columns<const Scalar> b;
  Columns<Scalar> residual;  // without one, the residual replaces `kept`

  KOKKOS_FUNCTION void operator()(Index p, const Value& product) const {
    if (residual.data == nullptr) {
      kept(p) = kept(p) - (product + diagonal.times(p, x));
      return;
    }
    const auto row = static_cast<Index>(order(p));
    const Value rest = kept.data() != nullptr ? kept(p) : Value::load(b, row);
    (rest - (product + diagonal.times(p, x))).store(residual, row);
  }
};

/// For the positions [begin, end), if the call asks for it. `kept`, unless it is empty, stands for b and the
/// triangle that is not `ahead`.
template <class Space, class Split, class SomeDiagonal, class Scalar, class Vector>
void store_residual(const Space& space, const Method<Split>& method, const SomeDiagonal& diagonal,
                    const SweepCall<Scalar>& call, Index begin, Index end, const Vector& x,
                    const Vector& kept = {}, Side ahead = lower) {
  static const std::string label = "seidel::Smoother::residual";
  if (!call.residual) return;
  multiply_rows(
      space, label, method, begin, end,
      kept.data() != nullptr ? Multiplicands<Vector>::only(ahead, x) : Multiplicands<Vector>{{x, x}},
      StoreResidual<Split, typename Vector::value_type, SomeDiagonal>{method.split.order, diagonal, x, kept,
                                                                      call.b, *call.residual});
}

}  // namespace seidel::detail
