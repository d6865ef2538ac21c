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
    Row row{half.reads_b() || half.stores_result ? number_at<Space>(order, p) : Ordinal{0},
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
    kept(p) = load_row<Value>(b, number_at<Space>(order, p)) - product;
  }

  /// Finding the caller's entries takes the rows' numbers, so those are fetched another `lead` ahead.
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_rows(Index first, int lead) const {
    prefetch_run<count>(&x(first));
    prefetch_run<count>(&diagonal.inverses(first));
    if (half.keeps) {
      prefetch_run<count>(&kept(first));
    } else if (half.ahead == Ahead::kept || half.b_is_gathered) {
      prefetch_run<count>(&rest(first));
    }
    if (!half.reads_b() && !half.stores_result) return;
    if (order == nullptr) return prefetch_run<count>(&b(first));
    prefetch_run<count>(order + first, lead);
    for (int k = 0; k < count; ++k) {
      const auto row = static_cast<Index>(order[first + k]);
      if (half.reads_b()) prefetch(&b(row), 0);
      if (half.stores_result) prefetch(&result(row), 0);
    }
  }

  struct Case {
    Side behind;
    Ahead ahead;
    bool keeps, stores_result, may_skip;
  };

  /// The common halves, for one contiguous column.
  static constexpr Case cases[] = {
      {lower, Ahead::zero, false, false, false},     // a symmetric sweep from zero
      {upper, Ahead::implied, false, true, false},   // and its way back
      {upper, Ahead::zero, false, false, false},     // CG's solve with the upper triangle
      {lower, Ahead::multiply, true, false, false},  // a sweep from x
      {upper, Ahead::kept, false, true, false},      // and its way back
      {upper, Ahead::kept, true, false, false},      // a way back that another sweep follows
      {lower, Ahead::kept, true, false, false},      // and that sweep
      {lower, Ahead::multiply, false, true, false},  // a forward sweep from x
      {upper, Ahead::implied, true, false, false},   // a way back in a multigrid cycle
      {lower, Ahead::zero, true, false, false},      // a cycle's forward sweep
      {upper, Ahead::multiply, true, false, false},  // and its backward one
      {lower, Ahead::zero, false, false, true},      // from zero, with skipped rows
      {upper, Ahead::implied, false, true, true}};
  static constexpr int num_cases = sizeof(Value) <= 8 ? std::extent_v<decltype(cases)> : 0;

  template <int k>
  KOKKOS_FORCEINLINE_FUNCTION bool is_case() const {
    constexpr Case c = cases[k];
    const bool may_read_b = c.ahead == Ahead::zero || c.keeps;
    return half.behind == c.behind && half.ahead == c.ahead && half.keeps == c.keeps &&
           half.stores_result == c.stores_result && diagonal.may_skip == c.may_skip &&
           diagonal.are_reciprocal && !half.turns && (c.ahead == Ahead::zero || !half.b_is_gathered) &&
           (!may_read_b || half.b_is_gathered || b.row_stride == 1) &&
           (!c.stores_result || result.row_stride == 1);
  }

  static const StageLabels& labels() {
    static const StageLabels all("seidel::GaussSeidel");
    return all;
  }
};

}  // namespace seidel::detail
