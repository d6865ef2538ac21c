// The two row updates of two-stage Gauss-Seidel. Each follows a product in the same kernel.
#pragma once

#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

/// t = dinv * (b - product - diagonal_share * a_ii x)
template <class Split, class Value>
struct ScaleResidual {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  Diagonal<Scalar, Memory> diagonal;
  Array<Value, Memory> x;  // empty for zero
  Array<Value, Memory> t;
  Columns<const Scalar> b;
  Scalar diagonal_share;
  Scalar skipped_share;  // of its x, that a skipped row needs in t for the others to see it

  KOKKOS_FUNCTION void operator()(Index row, const Value& product) const {
    const Scalar inverse = diagonal.inverses(row);
    const Value own = x.data() != nullptr ? x(row) : Value{};
    const Scalar share = x.data() != nullptr ? diagonal_share * diagonal.values(row) : Scalar(0);
    if (inverse != Scalar(0)) {
      t(row) = inverse * (Value::load(b, row) - (product + share * own));
    } else {
      t(row) = skipped_share != Scalar(0) ? skipped_share * own : Value{};
    }
  }
};

/// z = gamma * (t - omega * dinv * product) + (1 - gamma) * z, where the old z is `scale` times what is
/// stored. The last step adds omega * z to x, or replaces x with it.
template <class Split, class Value>
struct InnerStep {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  Array<Scalar, Memory> inverses;
  Array<Value, Memory> t, old_z;
  Array<Value, Memory> new_z;  // empty in the last step
  Array<Value, Memory> x;
  Columns<Scalar> result;
  Scalar omega, gamma, scale;
  bool is_zero, replaces_x, is_last_half;

  KOKKOS_FUNCTION void operator()(Index row, const Value& product) const {
    const Scalar inverse = inverses(row);
    Value z = t(row);
    if (inverse != Scalar(0)) z = z - (omega * scale * inverse) * product;
    if (gamma != Scalar(1)) z = gamma * z + ((Scalar(1) - gamma) * scale) * old_z(row);
    if (new_z.data() != nullptr) {
      new_z(row) = z;
      return;
    }
    const bool is_skipped = inverse == Scalar(0);
    Value value = is_zero || (replaces_x && !is_skipped) ? Value{} : x(row);
    if (!is_skipped) value += omega * z;
    x(row) = value;
    if (is_last_half) value.store(result, row);
  }
};

}  // namespace seidel::detail
