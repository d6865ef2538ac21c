// A stage in which each CPU thread takes whole tiles, slice by slice. It is host code.
#pragma once

#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/prepared/detail/long_rows.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <utility>

namespace seidel::detail {

template <class Space, class Rows, class SomeLongRows>
struct TileStage {
  using Operation = decltype(Rows::operation);
  static constexpr int height = Backend<Space>::slice_height;
  static constexpr int slices_to_prefetch = 8;

  Rows rows;
  const Index* tile_begin;  // from the stage's first
  const SliceKind* slice_kinds;
  SomeLongRows long_rows;
  Index num_long_rows, first_piece_slot, num_rows;

  KOKKOS_FUNCTION void operator()([[maybe_unused]] const launch::Team<Space>& team) const {
#ifndef SEIDEL_IN_DEVICE_CODE
    if (team.team_rank() == 0) run_tile(team.league_rank());
#endif
  }

  void run_tile(Index tile) const {
    const Index begin = tile_begin[tile], end = tile_begin[tile + 1];
    if (!try_cases(begin, end, std::make_integer_sequence<int, Operation::num_cases>())) run(begin, end);
  }

  /// A short row spends more on the operation's choices than on its entries, so the common cases are compiled
  /// knowing theirs.
  template <int... cases>
  bool try_cases([[maybe_unused]] Index begin, [[maybe_unused]] Index end,
                 std::integer_sequence<int, cases...> /*all*/) const {
    return (try_case<cases>(begin, end) || ...);
  }

  /// Inlined, the compiler would merge the copies again.
  template <int k>
  [[gnu::noinline]] bool try_case(Index begin, Index end) const {
    if (!rows.operation.template is_case<k>()) return false;
    run(begin, end);
    return true;
  }

  [[gnu::always_inline]] void run(Index begin, Index end) const {
    const bool descends = rows.operation.behind() == upper;
    const Index low = begin / height, high = divide_up(end, height);
    for (Index k = 0; k < high - low; ++k) {
      const Index slice = descends ? high - 1 - k : low + k;
      if (k % slices_to_prefetch == 0 && num_rows >= Backend<Space>::rows_to_prefetch)
        prefetch_beyond(slice, descends ? -1 : 1);
      if (slice_kinds[slice] == SliceKind::at_once) {
        rows.template run<height>(slice * height, descends);
      } else {
        row_by_row(larger(begin, slice * height), smaller(end, (slice + 1) * height), descends);
      }
    }
  }

  /// A sweep reads more arrays at once than a CPU's own prefetching follows. The lead is in rows.
  [[gnu::always_inline]] void prefetch_beyond(Index slice, int direction) const {
    constexpr int count = slices_to_prefetch * height;
    const int lead = direction * 8 * count;
    rows.operation.template prefetch_rows<count>(
        larger<Index>(0, smaller(slice * height + lead, num_rows - count)), lead);
    prefetch(rows.behind.slice_begin + slice, 2 * lead / height);
    if (rows.operation.ahead_product() == AheadProduct::with_row)
      prefetch(rows.ahead.slice_begin + slice, 2 * lead / height);
    prefetch(slice_kinds + slice, 2 * lead / height);
  }

  [[gnu::always_inline]] void row_by_row(Index begin, Index end, bool descends) const {
    const bool has_long_rows = slice_kinds[begin / height] == SliceKind::with_long_rows;
    for (Index k = 0; k < end - begin; ++k) {
      const Index p = descends ? end - 1 - k : begin + k;
      if (has_long_rows) multiply_if_long(p);
      rows.template run<1>(p, descends);
    }
  }

  /// Leaves a side's whole product in the slot of its first piece, and zero in those of the others.
  [[gnu::noinline]] void multiply_if_long(Index p) const {
    using Value = typename Operation::value_type;
    const LongRow* const row = long_rows.find(p, 0, num_long_rows);
    const Operation& operation = rows.operation;
    for (const Side side : {lower, upper}) {
      if (row == nullptr ||
          (side != operation.behind() && operation.ahead_product() != AheadProduct::with_row))
        continue;
      const auto term = [&](Index k) { return long_rows.values[k] * operation.x(long_rows.columns[k]); };
      Value sums[4] = {};
      Index k = row->entries_begin[side];
      for (; k + 4 <= row->entries_end[side]; k += 4) {
        for (int j = 0; j < 4; ++j) sums[j] += term(k + j);
      }
      for (; k < row->entries_end[side]; ++k) sums[0] += term(k);
      Value sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
      for (Index piece = row->pieces_begin[side]; piece < row->pieces_end[side]; ++piece)
        operation.x(first_piece_slot + piece) = std::exchange(sum, Value{});
    }
  }
};

}  // namespace seidel::detail
