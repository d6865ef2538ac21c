// A stage of many levels in one launch, for devices whose threads may wait for each other.
//
// Each row posts its new x, and the rows that read it poll for it: a level costs one store and one load, and
// no fence. Teams take rows in the pass's order from a counter, so a row waits only for rows that a running
// thread holds, and the earliest of them never waits.
#pragma once

#include <seidel/launch/detail/progress.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/posted.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// Clears the posts. It also hands over the product ahead, since nothing would hold back a row that is read
/// by an earlier one without reading it.
template <class Operation>
struct OpenSyncFree {
  using Value = typename Operation::value_type;

  Operation operation;
  SyncFreeBuffers<Value> buffers;
  Index begin;

  KOKKOS_FUNCTION void operator()(Index p, const Value& ahead_sum) const {
    if (p == begin) *buffers.next_row = 0;
    Posted<Value>::clear(buffers.posted + (p - begin));
    if (operation.ahead_product() == AheadProduct::first) operation.take_ahead(p, ahead_sum);
  }
};

template <class Space, class SomeTriangle, class Operation>
struct SyncFreeStage {
  using Value = typename Operation::value_type;
  static constexpr int unroll = sizeof(Value) <= 8 ? 16 : 4;
  static constexpr int height = SomeTriangle::height;

  SomeTriangle behind;
  Operation operation;
  Value* posted;  // by position, for those of the stage alone
  Index* next_row;
  Index begin, end;

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index low = slice_edge<Space>(begin);
    const Index high = slice_edge<Space>(end + height - 1);
    while (true) {
      const Index first = take_next(team, next_row);
      if (first >= high - low) return;
      const Index offset = first + team.team_rank();
      const Index p = operation.behind() == lower ? low + offset : high - 1 - offset;
      if (p >= begin && p < end) run(team, p);
    }
  }

  /// A thread that is done stays in the loop with its subgroup, so that its post is not put off until the
  /// threads that need it have left.
  KOKKOS_FUNCTION void run(const launch::Team<Space>& team, Index p) const {
    const auto row = operation.load(p);
    Index next = behind.row_begin(p);
    auto left = static_cast<std::decay_t<decltype(*behind.columns)>>(behind.width(p));
    decltype(behind.template chunk<unroll>(0, 0)) entries;
    Posted<Value> operand[unroll] = {};
    unsigned awaited = 0;
    Value sum{};
    const Subgroup<Space> subgroup(team);
    for (bool is_busy = true; subgroup.any(is_busy);) {
      if (!is_busy) continue;
      if (awaited == 0) {
        // The last chunk, which holds the nearest columns, is a full one.
        const int count = left == 0 ? 0 : static_cast<int>((left - 1) % unroll) + 1;
        entries = behind.template chunk<unroll>(next, count);
        next += Index{count} * height;
        left -= count;
        SEIDEL_UNROLL(unroll)
        for (int j = 0; j < unroll; ++j) {
          const auto slot = static_cast<Index>(entries.column[j]);
          const bool is_in_stage = slot >= begin && slot < end;
          if (j < count && is_in_stage) awaited |= 1U << j;
          operand[j] =
              detail::bit_cast<Posted<Value>>(j < count && !is_in_stage ? operation.x(slot) : Value{});
        }
      }
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if ((awaited >> j & 1) != 0) operand[j] = Posted<Value>::peek(posted + entries.column[j]);
      }
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) {
        if (operand[j].has_arrived()) awaited &= ~(1U << j);
      }
      if (awaited != 0) continue;
      SEIDEL_UNROLL(unroll)
      for (int j = 0; j < unroll; ++j) sum += entries.value[j] * detail::bit_cast<Value>(operand[j]);
      if (left > 0) continue;
      Posted<Value>::post(posted + p, operation.value(row, sum));
      is_busy = false;
    }
    const Value value = operation.value(row, sum);
    operation.x(p) = value;
    operation.store(p, row, value, sum);
  }
};

/// At most 128 registers, which leaves room for four teams on a core.
template <class Space, class SomeTriangle, class Operation>
struct BoundsFor<SyncFreeStage<Space, SomeTriangle, Operation>> {
  using type = Kokkos::LaunchBounds<512, 1>;
};

}  // namespace seidel::detail
