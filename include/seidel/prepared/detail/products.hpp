// Rows that do not wait for each other. Their operation is called as operation(p, product).
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/format.hpp>
#include <seidel/prepared/detail/vectors.hpp>
#include <seidel/support/detail/detect.hpp>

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

/// A short row spends more on an operation's choices than on its entries. So the operation may say when it
/// `is_plain`, and a CPU then hands it a whole slice through `store_plainly`.
template <class Operation>
using IsPlainCall = decltype(std::declval<const Operation&>().is_plain());

template <class SomeTriangle, class Value, class Operation>
struct RowProducts {
  static constexpr bool is_lean = sizeof(Value) <= 8;

  SomeTriangle triangle[2];
  Multiplicands<Value> x;
  Operation operation;

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void run(Index first) const {
    Value sums[count] = {};
    if (x.by_side[lower]) triangle[lower].template multiply<count, 0>(first, x.by_side[lower], sums);
    if (x.by_side[upper]) triangle[upper].template multiply<count, 0>(first, x.by_side[upper], sums);
    if constexpr (count > 1 && is_valid<IsPlainCall, Operation>) {
      if (operation.is_plain()) return operation.template store_plainly<count>(first, sums);
    }
    for (int r = 0; r < count; ++r) operation(first + r, sums[r]);
  }
};

/// For a GPU and too few rows to fill it. A team takes a slice, with several lanes for each row.
template <class Space, class SomeTriangle, class Value, class Operation>
struct LaneProducts {
  static constexpr int height = SomeTriangle::height;
  static constexpr int unroll = Backend<Space>::loads_in_flight;

  RowProducts<SomeTriangle, Value, Operation> rows;
  Index begin, end;
  int lane_bits;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    const int lanes = 1 << lane_bits;
    Value* const sums = take_scratch<Value>(team, scratch, height * lanes);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, height * lanes),
                         [&](int i) { sums[i] = share(team, i % height, i / height); });
    team.team_barrier();
    finish(team, [&](int row, int lane) { return sums[row + lane * height]; });
  }

  /// Without scratch, one thread takes a row's lanes in turn.
  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    finish(team, [&](int row, int lane) { return share(team, row, lane); });
  }

  KOKKOS_FUNCTION Index position(const launch::Team<Space>& team, int row) const {
    return begin - begin % height + Index{team.league_rank()} * height + row;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value share(const launch::Team<Space>& team, int row, int lane) const {
    const Index p = position(team, row);
    Value sum{};
    SEIDEL_UNROLL(2)
    for (int side = lower; side <= upper; ++side) {
      if (rows.x.by_side[side] && p >= begin && p < end)
        rows.triangle[side].template multiply_in_chunks<unroll>(p, lane, lane_bits, rows.x.by_side[side],
                                                                sum);
    }
    return sum;
  }

  template <class Share>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const launch::Team<Space>& team, const Share& share_of) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{height}), [&](int row) {
      Value sum{};
      for (int lane = 0; lane < 1 << lane_bits; ++lane) sum += share_of(row, lane);
      const Index p = position(team, row);
      if (p >= begin && p < end) rows.operation(p, sum);
    });
  }
};

template <class Space, class SomeTriangle, class Value, class Operation>
struct BoundsFor<LaneProducts<Space, SomeTriangle, Value, Operation>> {
  using type = typename Backend<Space>::HalfOccupancy;
};

}  // namespace seidel::detail
