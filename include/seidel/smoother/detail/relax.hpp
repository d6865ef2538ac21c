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
  // nvcc 12.9's sweep is 2% slower with these two the other way around.
  bool b_is_kept = false;  // `kept` holds b, by position
  bool scatters = false;   // to `result`

  /// All that a row's update reads, but for its products.
  struct Row {
    Index number;  // only if the row reads b or writes the result
    Scalar inverse, diagonal;
    Value x, rest;
  };

  KOKKOS_FORCEINLINE_FUNCTION bool rest_is_b() const {
    return half.ahead == Ahead::zero || half.ahead == Ahead::multiply;
  }

  KOKKOS_FORCEINLINE_FUNCTION Row load(Index p) const {
    const bool reads_b = rest_is_b() ? !b_is_kept : half.keeps;
    Row row{reads_b || scatters ? static_cast<Index>(load_once(&order(p))) : 0,
            load_once(&diagonal.inverses(p)),
            diagonal.are_reciprocal ? Scalar(0) : load_once(&diagonal.values(p)),
            half.ahead == Ahead::zero ? Value{} : x(p), Value{}};

    if (half.ahead == Ahead::kept || b_is_kept) {
      row.rest = kept(p);
    } else if (rest_is_b()) {
      row.rest = Value::load(b, row.number);
    }
    return row;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value updated(const Row& row, const Value& off_diagonal) const {
    const Scalar weight = omega * row.inverse;
    // A skipped row stays as it is even if its sum has overflowed.
    if (diagonal.may_skip && weight == Scalar(0)) return row.x;
    const Scalar stays = Scalar(1) - (diagonal.are_reciprocal ? omega : weight * row.diagonal);
    const Value pull = weight * (row.rest - off_diagonal);
    const bool is_implied = half.ahead == Ahead::implied;
    Value value = pull;
    if (half.ahead != Ahead::zero) value += (is_implied ? stays + Scalar(1) : stays) * row.x;
    if (half.turns) value = stays * value + (is_implied ? pull + row.x : pull);
    return value;
  }

  /// Stores what the next half, or the caller, needs besides x.
  KOKKOS_FORCEINLINE_FUNCTION void pass_on(Index p, const Row& row, const Value& value,
                                           const Value& behind_sum) const {
    // After a turn there is nothing behind these rows.
    if (half.keeps)
      kept(p) = (rest_is_b() ? row.rest : Value::load(b, row.number)) - (half.turns ? Value{} : behind_sum);

    if (scatters) value.store(result, row.number);
  }

  /// Updates `count` rows of one slice that do not read each other.
  template <int count, int depth>
  KOKKOS_FORCEINLINE_FUNCTION void relax(Index first, bool descends = false) const {
    Value behind_sums[count] = {};
    behind.template multiply<count, depth>(first, x, behind_sums, descends);
    // A loop for each step lets a CPU take the rows in vector registers.
    Value values[count];
    for (int r = 0; r < count; ++r) values[r] = behind_sums[r];
    if (half.ahead == Ahead::multiply) ahead.template multiply<count, depth>(first, x, values, descends);
    Row rows[count];
    for (int r = 0; r < count; ++r) rows[r] = load(first + r);
    for (int r = 0; r < count; ++r) values[r] = updated(rows[r], values[r]);
    for (int r = 0; r < count; ++r) x(first + r) = values[r];
    for (int r = 0; r < count; ++r) pass_on(first + r, rows[r], values[r], behind_sums[r]);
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
          plan,
          /*b_is_kept*/ false,
          plan.is_last};
}

/// With a `depth`, a thread has that many entries in flight, at the price of registers.
template <class Split, class Value, int depth>
struct RelaxRows {
  static constexpr bool is_lean = depth == 0 && sizeof(Value) <= 8;
  Relaxation<Split, Value> on;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    on.template relax<count, depth>(first);
  }
};

/// For launches with too few rows to hide a GPU's latency by their number, which leave registers to spare.
template <class Space, class Value>
inline constexpr int depth_for_few_rows = !is_host_space<Space> && sizeof(Value) <= 8 ? 8 : 0;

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
