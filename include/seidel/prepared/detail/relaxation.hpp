// The row operation x_i += omega * dinv_i * (b_i - sum_j a_ij x_j), which every ordering shares. From zero,
// it is a triangular solve.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/half_sweep.hpp>
#include <seidel/prepared/detail/values.hpp>

namespace seidel::detail {

template <class Stored, class Value>
struct Relaxation {
  using value_type = Value;
  using Scalar = typename Stored::scalar_type;
  using Ordinal = typename Stored::ordinal_type;
  using Space = typename Stored::execution_space;

  const Ordinal* order;
  Diagonal<Scalar> diagonal;
  PermutedVector<Value> x;
  PermutedVector<const Value> rest;  // what has been kept, or the gathered b
  PermutedVector<Value> kept;        // may be `rest`
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  HalfSweep half;

  struct Row {
    Ordinal number;  // only if the row reads b or writes the result
    Scalar inverse, diagonal;
    Value x, rest;
  };

  /// The new x is weight * (rest - product) + base.
  struct Update {
    Ordinal number;
    Scalar weight;
    Value rest, base;
  };

  KOKKOS_FUNCTION Side behind() const { return half.behind; }
  KOKKOS_FUNCTION AheadProduct ahead_product() const { return half.ahead_product(); }

  bool weighs_by_inverse_diagonal() const { return omega == Scalar(1); }

  KOKKOS_FORCEINLINE_FUNCTION Row load(Index p) const {
    const bool reads_b = half.rest_is_b() ? !half.b_is_gathered : half.keeps;
    Row row{reads_b || half.stores_result ? load_once<Space>(order + p) : Ordinal{0},
            load_once<Space>(&diagonal.inverses(p)),
            diagonal.are_reciprocal ? Scalar(0) : load_once<Space>(&diagonal.values(p)),
            half.ahead == Ahead::zero ? Value{} : x(p), Value{}};
    if (half.ahead == Ahead::kept || half.b_is_gathered) {
      row.rest = rest(p);
    } else if (half.rest_is_b()) {
      row.rest = load_row<Value>(b, row.number);
    }
    return row;
  }

  KOKKOS_FORCEINLINE_FUNCTION Update update(const Row& row) const {
    const Scalar weight = omega * row.inverse;
    if (diagonal.may_skip && weight == Scalar(0)) return {row.number, weight, row.rest, row.x};
    const Scalar stays = Scalar(1) - (diagonal.are_reciprocal ? omega : weight * row.diagonal);
    const bool is_implied = half.ahead == Ahead::implied;
    Value base{};
    if (half.ahead != Ahead::zero) base = (is_implied ? stays + Scalar(1) : stays) * row.x;
    if (!half.turns) return {row.number, weight, row.rest, base};
    return {row.number, (stays + Scalar(1)) * weight, row.rest,
            is_implied ? stays * base + row.x : stays * base};
  }

  KOKKOS_FORCEINLINE_FUNCTION Value value(const Update& row, const Value& product) const {
    // A skipped row stays as it is even if its sum has overflowed.
    if (diagonal.may_skip && row.weight == Scalar(0)) return row.base;
    return row.weight * (row.rest - product) + row.base;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index p, const Update& row, const Value& updated,
                                         const Value& behind_sum) const {
    // After a turn there is nothing behind these rows.
    if (half.keeps)
      kept(p) = (half.rest_is_b() ? row.rest : load_row<Value>(b, row.number)) -
                (half.turns ? Value{} : behind_sum);
    if (half.stores_result) store_row(result, row.number, updated);
  }

  KOKKOS_FUNCTION void take_ahead(Index p, const Value& product) const {
    KeepRest<Scalar, Ordinal, Value>{order, kept, b}(p, product);
  }

  /// The halves of a symmetric sweep of one column: from zero, from x, and from zero with skipped rows.
  static constexpr int num_cases = sizeof(Value) <= 8 ? 7 : 0;

  template <int k>
  KOKKOS_FORCEINLINE_FUNCTION bool is_case() const {
    constexpr int kind = k % 5;
    constexpr Ahead ahead = kind == 0   ? Ahead::zero
                            : kind == 1 ? Ahead::implied
                            : kind == 2 ? Ahead::multiply
                                        : Ahead::kept;
    return half.ahead == ahead && half.keeps == (kind == 2 || kind == 3) && diagonal.may_skip == (k >= 5) &&
           half.stores_result == (kind == 1 || kind == 4) && diagonal.are_reciprocal && !half.turns &&
           (kind == 0 || !half.b_is_gathered);
  }

  static const StageLabels& labels() {
    static const StageLabels all("seidel::GaussSeidel");
    return all;
  }
};

}  // namespace seidel::detail
