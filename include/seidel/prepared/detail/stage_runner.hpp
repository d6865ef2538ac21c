// Runs a row operation on a stored matrix. Every kernel that multiplies its rows is launched from here.
#pragma once

#include <seidel/prepared/detail/block_stage.hpp>
#include <seidel/prepared/detail/chain_stage.hpp>
#include <seidel/prepared/detail/products.hpp>
#include <seidel/prepared/detail/stored_matrix.hpp>
#include <seidel/prepared/detail/sync_free_stage.hpp>
#include <seidel/prepared/detail/tile_stage.hpp>

namespace seidel::detail {

template <class Stored>
class StageRunner {
 public:
  using Space = typename Stored::execution_space;

  StageRunner(const Space& instance, const Stored& stored)
      : space(instance), matrix(stored), layout(*stored.layout) {}

  const Space& space;
  const Stored& matrix;
  const typename Stored::Layout& layout;

  /// Calls operation(p, product) for the positions [begin, end), in any order.
  template <class Value, class Operation>
  void run_unordered(const std::string& label, Index begin, Index end, const Multiplicands<Value>& x,
                     const Operation& operation) const {
    multiply_long_rows(begin, end, x);
    launch_rows(space, label, begin, end, products(x, operation));
  }

  /// The same for the positions of a list.
  template <class Positions, class Value, class Operation>
  void run_listed(const std::string& label, const Positions& positions, const Multiplicands<Value>& x,
                  const Operation& operation) const {
    multiply_long_rows(0, layout.num_rows, x);
    for_each(space, label, length(positions),
             ListedRowProducts<Ordinal, RowProducts<Triangle, Value, Operation>>{positions.data(),
                                                                                 products(x, operation)});
  }

  /// One stage of a pass along the schedule. ordered_rows.hpp describes the operation.
  template <class Operation, class Value>
  void run_stage(const Stage& stage, const Operation& operation,
                 [[maybe_unused]] const SyncFreeBuffers<Value>& buffers) const {
    multiply_long_rows(stage, operation);
    if (stage.kind == StageKind::level) run_level(stage, operation);
    if (stage.kind == StageKind::chains) run_chains(stage, operation);
    if constexpr (Backend<Space>::sweeps_tiles) {
      if (stage.kind == StageKind::tiles) run_tiles(stage, operation);
    }
    if constexpr (can_wait<Space>) {
      if (stage.kind == StageKind::sync_free) run_sync_free(stage, operation, buffers);
    }
  }

  /// Only where threads_may_wait, or where the backend runs each team to its end on one thread.
  template <class Operation, class Value>
  void run_sync_free(const Stage& stage, const Operation& operation,
                     const SyncFreeBuffers<Value>& buffers) const {
    const Side behind = operation.behind();
    const bool takes_ahead = operation.ahead_product() == AheadProduct::first;
    run_unordered(
        Operation::labels().open_sync_free, stage.begin, stage.end,
        takes_ahead ? Multiplicands<Value>::only(opposite(behind), operation.x) : Multiplicands<Value>{},
        OpenSyncFree<Operation>{operation, buffers, stage.begin});
    // Enough levels are in flight for their loads to be done in time. More would only crowd the cache with
    // polls.
    const Index in_flight = smaller(6 * stage.widest_level, stage.end - stage.begin);
    launch_teams(Operation::labels().sync_free, divide_up(in_flight, GpuBackend::sync_free_team_size) + 4,
                 Backend<Space>::sync_free_team_size,
                 SyncFreeStage<Space, Triangle, Operation>{matrix.triangle(behind), operation,
                                                           buffers.posted - stage.begin, buffers.next_row,
                                                           stage.begin, stage.end});
  }

  /// One level of a pass over diagonal blocks. block_stage.hpp describes the operation.
  template <class Operation, class Value>
  void run_blocks(const Stage& stage, const Operation& operation,
                  const PermutedVector<Value>& residuals) const {
    multiply_long_rows(stage, operation);
    const Side behind = operation.behind();
    const BlockStage<Space, Triangle, Operation> kernel{matrix.triangle(behind),
                                                        matrix.triangle(opposite(behind)),
                                                        operation,
                                                        residuals,
                                                        layout.format.block_size,
                                                        stage.begin,
                                                        stage.end};
    launch_teams(Operation::labels().level[behind],
                 divide_up(stage.end - stage.begin, kernel.rows_per_team()),
                 Backend<Space>::cooperating_team_size, kernel, scratch_bytes<Value>(kernel.rows_per_team()));
  }

 private:
  using Ordinal = typename Stored::ordinal_type;
  using Triangle = typename Stored::Triangle;

  template <class Operation>
  void run_level(const Stage& stage, const Operation& operation) const {
    constexpr int unroll = unroll_for_few_rows<Space, typename Operation::value_type>;
    const std::string& label = Operation::labels().level[operation.behind()];
    if (unroll > 0 && stage.end - stage.begin <= space.concurrency() / 4) {
      launch_rows(space, label, stage.begin, stage.end, ordered<unroll>(operation));
    } else {
      launch_rows(space, label, stage.begin, stage.end, ordered<0>(operation));
    }
  }

  template <class Operation>
  void run_chains(const Stage& stage, const Operation& operation) const {
    constexpr int unroll = unroll_for_few_rows<Space, typename Operation::value_type>;
    launch_teams(Operation::labels().chains, stage.chains_end - stage.chains_begin,
                 Backend<Space>::cooperating_team_size,
                 ChainStage<Space, OrderedRows<Triangle, Operation, unroll>>{
                     ordered<unroll>(operation), layout.level_begin.data(),
                     layout.chain_begin.data() + stage.chains_begin});
  }

  template <class Operation>
  void run_tiles(const Stage& stage, const Operation& operation) const {
    launch_teams(
        Operation::labels().tiles, stage.chains_end - stage.chains_begin, 1,
        TileStage<Space, OrderedRows<Triangle, Operation, 0>>{
            ordered<0>(operation), layout.level_begin.data() + stage.chains_begin, layout.is_level.data()});
  }

  template <int unroll, class Operation>
  OrderedRows<Triangle, Operation, unroll> ordered(const Operation& operation) const {
    return {matrix.triangle(operation.behind()), matrix.triangle(opposite(operation.behind())), operation};
  }

  template <class Value, class Operation>
  RowProducts<Triangle, Value, Operation> products(const Multiplicands<Value>& x,
                                                   const Operation& operation) const {
    return {{matrix.triangle(lower), matrix.triangle(upper)}, x, operation};
  }

  template <class Kernel>
  void launch_teams(const std::string& label, Index teams, int team_size, const Kernel& kernel,
                    std::size_t scratch = 0) const {
    launch::Request request;
    request.league_size = teams;
    request.tuned_team_size = team_size;
    request.scratch_per_team = scratch;
    launch::parallel_for(space, label, request, kernel);
  }

  /// Readies the long rows among the positions [begin, end) for a product with x.
  template <class Value>
  void multiply_long_rows(Index begin, Index end, const Multiplicands<Value>& x) const {
    static const std::string label = "seidel::LongRows::multiply";
    using Term = LongEntryTimesX<typename Stored::scalar_type, Ordinal, PermutedVector<Value>>;
    for (const Side side : {lower, upper}) {
      if (!x.by_side[side]) continue;
      sum_pieces(space, label, layout.long_rows, pieces_between(layout.long_rows_on_host, side, begin, end),
                 Term{layout.long_rows.columns.data(), matrix.values.long_rows.data(), x.by_side[side]},
                 x.by_side[side]);
    }
  }

  /// What lies ahead does not change during a pass, so its first stage readies that for all.
  template <class Operation>
  void multiply_long_rows(const Stage& stage, const Operation& operation) const {
    using Factors = Multiplicands<typename Operation::value_type>;
    const Side behind = operation.behind();
    const bool is_first = behind == lower ? stage.begin == 0 : stage.end == layout.num_swept();
    if (is_first && operation.ahead_product() != AheadProduct::skipped)
      multiply_long_rows(0, layout.num_swept(), Factors::only(opposite(behind), operation.x));
    multiply_long_rows(stage.begin, stage.end, Factors::only(behind, operation.x));
  }
};

}  // namespace seidel::detail
