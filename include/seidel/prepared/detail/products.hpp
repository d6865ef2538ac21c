// Rows that do not wait for each other. Their operation is called as operation(p, product).
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// The vectors that L and U multiply. An empty one leaves its triangle out.
template <class Value>
struct Multiplicands {
  PermutedVector<Value> by_side[2];

  static Multiplicands both(const PermutedVector<Value>& x) { return {{x, x}}; }

  static Multiplicands only(Side side, const PermutedVector<Value>& x) {
    Multiplicands factors;
    factors.by_side[side] = x;
    return factors;
  }
};

template <class SomeTriangle, class Value, class Operation>
struct RowProducts {
  static constexpr bool is_lean = sizeof(Value) <= 8;

  SomeTriangle triangle[2];
  Multiplicands<Value> x;
  Operation operation;

  template <int count>
  KOKKOS_FUNCTION void run(Index first) const {
    Value sums[count] = {};
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side) {
      if (x.by_side[side]) triangle[side].template multiply<count, 0>(first, x.by_side[side], sums);
    }
    for (int r = 0; r < count; ++r) operation(first + r, sums[r]);
  }
};

template <class Ordinal, class Rows>
struct ListedRowProducts {
  const Ordinal* positions;
  Rows rows;
  KOKKOS_FUNCTION void operator()(Index i) const { rows.template run<1>(static_cast<Index>(positions[i])); }
};

}  // namespace seidel::detail
