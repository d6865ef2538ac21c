// The two row operations of two-stage Gauss-Seidel. Each follows a product in the same kernel.
#pragma once

#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

/// t = dinv * (b - product - diagonal_weight * a_ii x)
template <class Scalar, class Value>
struct ScaleResidual {
  Diagonal<Scalar> diagonal;
  PermutedVector<Value> x;  // empty for zero
  PermutedVector<Value> t;
  Columns<const Scalar> b;
  Scalar diagonal_weight;
  Scalar skipped_weight;  // of its x, that a skipped row needs in t for the others to see it

  KOKKOS_FUNCTION void operator()(Index row, const Value& product) const {
    const Scalar inverse = diagonal.inverses(row);
    const Value own = x ? x(row) : Value{};
    const Scalar weight = x ? diagonal_weight * diagonal.values(row) : Scalar(0);
    if (inverse != Scalar(0)) {
      t(row) = inverse * (load_row<Value>(b, row) - (product + weight * own));
    } else {
      t(row) = skipped_weight != Scalar(0) ? skipped_weight * own : Value{};
    }
  }
};

/// z = gamma * (t - omega * dinv * product) + (1 - gamma) * z, where the old z is `scale` times what is
/// stored. The last step adds omega * z to x, or replaces x with it.
template <class Scalar, class Value>
struct InnerStep {
  PermutedVector<Scalar> inverses;
  PermutedVector<Value> t, old_z;
  PermutedVector<Value> new_z;  // empty in the last step
  PermutedVector<Value> x;
  Columns<Scalar> result;
  Scalar omega, gamma, scale;
  bool is_zero, replaces_x, is_last_half;

  KOKKOS_FUNCTION void operator()(Index row, const Value& product) const {
    const Scalar inverse = inverses(row);
    Value z = t(row);
    if (inverse != Scalar(0)) z = z - (omega * scale * inverse) * product;
    if (gamma != Scalar(1)) z = gamma * z + ((Scalar(1) - gamma) * scale) * old_z(row);
    if (new_z) {
      new_z(row) = z;
      return;
    }
    const bool is_skipped = inverse == Scalar(0);
    Value value = is_zero || (replaces_x && !is_skipped) ? Value{} : x(row);
    if (!is_skipped) value += omega * z;
    x(row) = value;
    if (is_last_half) store_row(result, row, value);
  }
};

}  // namespace seidel::detail
