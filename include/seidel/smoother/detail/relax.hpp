// The row update, x_i += omega * dinv_i * (b_i - sum_j a_ij x_j), which every ordering shares.
#pragma once

#include <seidel/smoother/detail/halves.hpp>
#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

template <class Split, class Value>
struct Relaxation {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  typename Split::Triangle behind, ahead;
  Array<typename Split::ordinal_type, Memory> order;
  Diagonal<Scalar, Memory> diagonal;
  Array<Value, Memory> x, kept;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  HalfSweep half;

  /// All that a row's update reads, but for its products.
  struct Row {
    Index number;
    Scalar weight, diagonal;
    Value x, rest;
  };

  KOKKOS_FORCEINLINE_FUNCTION Row load(Index p) const {
    const bool is_zero = half.ahead == Ahead::zero;
    Row row{static_cast<Index>(order(p)), omega * diagonal.inverses(p),
            is_zero && !half.turns ? Scalar(0) : diagonal.values(p), is_zero ? Value{} : x(p), Value{}};
    if (half.ahead == Ahead::kept) row.rest = kept(p);
    if (is_zero || half.ahead == Ahead::multiply) row.rest = Value::load(b, row.number);
    return row;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value updated(const Row& row, const Value& off_diagonal) const {
    Value value = row.x;
    // A skipped row stays as it is even if its sum has overflowed.
    if (row.weight == Scalar(0)) return value;
    const Value weighted_rest = half.ahead == Ahead::implied ? row.x : Value{};
    value += weighted_rest + row.weight * (row.rest - (off_diagonal + row.diagonal * value));
    if (half.turns) value += weighted_rest + row.weight * (row.rest - (off_diagonal + row.diagonal * value));
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index p, const Row& row, const Value& value,
                                         const Value& behind_sum) const {
    // After a turn there is nothing behind these rows.
    if (half.keeps) kept(p) = Value::load(b, row.number) - (half.turns ? Value{} : behind_sum);
    x(p) = value;
    if (half.is_last) value.store(result, row.number);
  }
};

/// The workspace begins with x and `kept`.
template <class Split, class Value, class Memory, class Scalar>
Relaxation<Split, Value> relaxation(const PointMethod<Split>& method, const WorkVectors<Value, Memory>& work,
                                    const SweepCall<Scalar>& call, const HalfSweep& plan) {
  const Split& A = method.split;
  return {A.triangle[plan.behind],
          A.triangle[opposite(plan.behind)],
          A.order,
          method.diagonal,
          work[0],
          work[1],
          call.b,
          call.x,
          call.omega,
          plan};
}

/// With a `depth`, a thread has that many entries in flight, at the price of registers.
template <class Split, class Value, int depth>
struct RelaxRows {
  Relaxation<Split, Value> on;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    Value behind_sums[count] = {};
    Value ahead_sums[count] = {};
    on.behind.template multiply<count, depth>(first, on.x, behind_sums);
    if (on.half.ahead == Ahead::multiply) on.ahead.template multiply<count, depth>(first, on.x, ahead_sums);
    for (int r = 0; r < count; ++r) {
      const auto row = on.load(first + r);
      on.store(first + r, row, on.updated(row, behind_sums[r] + ahead_sums[r]), behind_sums[r]);
    }
  }
};

/// For launches with too few rows to hide a GPU's latency by their number, which leave registers to spare.
template <class Space, class Value>
inline constexpr int depth_for_few_rows = !is_host_space<Space> && sizeof(Value) <= 8 ? 16 : 0;

inline const std::string& relax_label(Side behind) {
  static const std::string labels[] = {"seidel::GaussSeidel::forward", "seidel::GaussSeidel::backward"};
  return labels[behind];
}

template <class Space, class Split, class Value>
void relax_at_once(const Space& space, const Relaxation<Split, Value>& on, const Stage& stage) {
  constexpr int depth = depth_for_few_rows<Space, Value>;
  const std::string& label = relax_label(on.half.behind);
  if (depth > 0 && stage.end - stage.begin <= space.concurrency() / 4) {
    launch_rows(space, label, stage.begin, stage.end, RelaxRows<Split, Value, depth>{on});
  } else {
    launch_rows(space, label, stage.begin, stage.end, RelaxRows<Split, Value, 0>{on});
  }
}

}  // namespace seidel::detail
