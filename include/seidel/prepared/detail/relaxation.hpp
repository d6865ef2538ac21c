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
    Index number;  // only if the row reads b or writes the result
    Scalar inverse, diagonal;
    Value x, rest;
  };

  KOKKOS_FUNCTION Side behind() const { return half.behind; }
  KOKKOS_FUNCTION AheadProduct ahead_product() const { return half.ahead_product(); }

  KOKKOS_FORCEINLINE_FUNCTION Row load(Index p) const {
    const bool reads_b = half.rest_is_b() ? !half.b_is_gathered : half.keeps;
    Row row{reads_b || half.stores_result ? static_cast<Index>(load_once<Space>(order + p)) : 0,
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

  KOKKOS_FORCEINLINE_FUNCTION Value value(const Row& row, const Value& product) const {
    const Scalar weight = omega * row.inverse;
    // A skipped row stays as it is even if its sum has overflowed.
    if (diagonal.may_skip && weight == Scalar(0)) return row.x;
    const Scalar stays = Scalar(1) - (diagonal.are_reciprocal ? omega : weight * row.diagonal);
    const Value pull = weight * (row.rest - product);
    const bool is_implied = half.ahead == Ahead::implied;
    Value updated = pull;
    if (half.ahead != Ahead::zero) updated += (is_implied ? stays + Scalar(1) : stays) * row.x;
    if (half.turns) updated = stays * updated + (is_implied ? pull + row.x : pull);
    return updated;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index p, const Row& row, const Value& updated,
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

  /// The halves of a symmetric sweep of one column, from zero and from x.
  static constexpr int num_cases = sizeof(Value) <= 8 ? 5 : 0;

  template <int k>
  KOKKOS_FORCEINLINE_FUNCTION bool is_case() const {
    constexpr Ahead ahead = k == 0   ? Ahead::zero
                            : k == 1 ? Ahead::implied
                            : k == 2 ? Ahead::multiply
                                     : Ahead::kept;
    return half.ahead == ahead && half.keeps == (k == 2 || k == 3) &&
           half.stores_result == (k == 1 || k == 4) && diagonal.are_reciprocal && !diagonal.may_skip &&
           !half.turns && (k == 0 || !half.b_is_gathered);
  }

  static const StageLabels& labels() {
    static const StageLabels all("seidel::GaussSeidel");
    return all;
  }
};

}  // namespace seidel::detail
