// A stage in which each CPU thread takes whole tiles, slice by slice.
#pragma once

#include <seidel/prepared/detail/ordered_rows.hpp>
#include <utility>

namespace seidel::detail {

template <class Space, class Rows>
struct TileStage {
  using Operation = decltype(Rows::operation);
  static constexpr int height = Backend<Space>::slice_height;

  Rows rows;
  const Index* tile_begin;  // from the stage's first
  const char* is_level;

  void operator()(const launch::Team<Space>& team) const {
    if (team.team_rank() != 0) return;
    const Index begin = tile_begin[team.league_rank()], end = tile_begin[team.league_rank() + 1];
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

  KOKKOS_FORCEINLINE_FUNCTION void run(Index begin, Index end) const {
    const bool descends = rows.operation.behind() == upper;
    const Index low = begin / height, high = divide_up(end, height);
    for (Index k = 0; k < high - low; ++k) {
      const Index slice = descends ? high - 1 - k : low + k;
      if (is_level[slice] != 0) {
        rows.template run<height>(slice * height, descends);
      } else {
        row_by_row(larger(begin, slice * height), smaller(end, (slice + 1) * height), descends);
      }
    }
  }

  void row_by_row(Index begin, Index end, bool descends) const {
    for (Index k = 0; k < end - begin; ++k)
      rows.template run<1>(descends ? end - 1 - k : begin + k, descends);
  }
};

}  // namespace seidel::detail
