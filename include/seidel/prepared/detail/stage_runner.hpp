// Runs a row operation on a stored matrix. Every kernel that multiplies its rows is launched from here.
#pragma once

#include <seidel/prepared/detail/block_stage.hpp>
#include <seidel/prepared/detail/chain_stage.hpp>
#include <seidel/prepared/detail/launch_bundles.hpp>
#include <seidel/prepared/detail/launch_nodes.hpp>
#include <seidel/prepared/detail/products.hpp>
#include <seidel/prepared/detail/stored_matrix.hpp>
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
    if (const Index size = layout.format.node_size; size > 1) {
      return launch_nodes(space, label, matrix, {StageKind::level, begin / size, end / size, 0, 0}, lower,
                          stored_sides(x).by_side[lower], x.by_side[upper],
                          UnorderedNodes<Scalar, Value, Operation>{matrix.inside_nodes(), x, operation});
    }
    run_unordered_rows(label, begin, end, x, operation);
  }

  /// One stage of a pass along the schedule. ordered_rows.hpp describes the operation. A sync-free stage of
  /// bundles can go on to the pass `back` in the same launch, and then stores only the results of that.
  template <class Operation, class Value>
  void run_stage(const Stage& stage, const Operation& operation,
                 [[maybe_unused]] const BundleBuffers<Value>& buffers,
                 [[maybe_unused]] const std::optional<Operation>& back = std::nullopt) const {
    if constexpr (Backend<Space>::sweeps_tiles) {
      if (layout.format.node_size > 1)
        return run_nodes(stage, OrderedNodes<Scalar, Operation>{matrix.inside_nodes(), operation});
    }
    if (stage.kind == StageKind::level) return run_level(stage, operation);
    if constexpr (Backend<Space>::sweeps_tiles) {
      run_tiles(stage, operation);
    } else if (stage.kind == StageKind::chains) {
      run_chains(stage, operation);
    } else {
      run_bundles(stage, operation, buffers, back);
    }
  }

  template <class Operation, class Value>
  void run_bundles(const Stage& stage, const Operation& operation, const BundleBuffers<Value>& buffers,
                   const std::optional<Operation>& back) const {
    if (operation.ahead_product() == AheadProduct::first) {
      run_unordered_rows(Operation::labels().ahead, stage.begin, stage.end,
                         Multiplicands<Value>::only(opposite(operation.behind()), operation.x),
                         TakeAhead<Operation>{operation});
    }
    launch_bundles(space, matrix, stage, operation, back, buffers);
  }

  /// One level of a pass over diagonal blocks. block_stage.hpp describes the operation.
  template <class Operation, class Value>
  void run_blocks(const Stage& stage, const Operation& operation,
                  const PermutedVector<Value>& residuals) const {
    if (layout.format.node_size > 1) return run_nodes(stage, SolvedNodes<Scalar, Operation>{operation});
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
  using Scalar = typename Stored::scalar_type;
  using Triangle = typename Stored::Triangle;

  template <class Value>
  Multiplicands<Value> stored_sides(Multiplicands<Value> x) const {
    if (layout.format.is_one_sided) x.by_side[lower] = {};
    return x;
  }

  template <class Value, class Operation>
  void run_unordered_rows(const std::string& label, Index begin, Index end, const Multiplicands<Value>& given,
                          const Operation& operation) const {
    const Multiplicands<Value> x = stored_sides(given);
    if (!layout.format.is_whole()) multiply_long_rows(begin, end, given);
    if constexpr (!Backend<Space>::sweeps_tiles && sizeof(Value) <= 8) {
      if (const int lanes = lanes_for(end - begin, x); lanes > 0) {
        constexpr int height = Triangle::height;
        return launch_teams(label, divide_up(end, height) - begin / height, height * lanes,
                            LaneProducts<Space, Triangle, Value, Operation>{products(x, operation), begin,
                                                                            end, ceil_log2(lanes)},
                            scratch_bytes<Value>(height * lanes));
      }
    }
    launch_rows(space, label, begin, end, products(x, operation));
  }

  template <class Rows>
  void run_nodes(const Stage& stage, const Rows& rows) const {
    const auto& operation = rows.operation;
    const bool reads_both = operation.ahead_product() == AheadProduct::with_row;
    const auto& labels = operation.labels();
    launch_nodes(space, stage.kind == StageKind::tiles ? labels.tiles : labels.level[operation.behind()],
                 matrix, stage, operation.behind(), operation.x,
                 reads_both ? operation.x : decltype(operation.x){}, rows);
  }

  template <class Operation>
  void run_level(const Stage& stage, const Operation& operation) const {
    constexpr int unroll = unroll_for_few_rows<Space, typename Operation::value_type>;
    const std::string& label = Operation::labels().level[operation.behind()];
    multiply_long_rows(stage, operation);
    if (unroll > 0 && stage.end - stage.begin <= space.concurrency() / 4)
      return launch_rows(space, label, stage.begin, stage.end, ordered<unroll>(operation));
    launch_rows(space, label, stage.begin, stage.end, ordered<0>(operation));
  }

  template <class Operation>
  void run_chains(const Stage& stage, const Operation& operation) const {
    constexpr int unroll = unroll_for_few_rows<Space, typename Operation::value_type>;
    multiply_long_rows(stage, operation);
    launch_teams(Operation::labels().chains, stage.chains_end - stage.chains_begin,
                 Backend<Space>::cooperating_team_size,
                 ChainStage<Space, OrderedRows<Triangle, Operation, unroll>>{
                     ordered<unroll>(operation), layout.level_begin.data(),
                     layout.chain_begin.data() + stage.chains_begin});
  }

  template <class Operation>
  void run_tiles(const Stage& stage, const Operation& operation) const {
    const TileStage<Space, OrderedRows<Triangle, Operation, 0>, decltype(matrix.long_rows())> kernel{
        ordered<0>(operation),
        layout.level_begin.data() + stage.chains_begin,
        layout.slice_kinds.data(),
        matrix.long_rows(),
        length(layout.long_rows.rows),
        layout.long_rows.first_slot,
        layout.num_rows};
    const Index tiles = stage.chains_end - stage.chains_begin;
    if (tiles == 1 && may_run_alone<Space>()) return kernel.run_tile(0);
    launch_teams(Operation::labels().tiles, tiles, 1, kernel);
  }

  /// As many as leave each about one chunk of a mean row, as far as all can run at once. It is 0 if the rows
  /// are short, or so many that they fill the device by themselves.
  template <class Value>
  int lanes_for(Index rows, const Multiplicands<Value>& x) const {
    constexpr Index threads = Backend<Space>::threads_in_lanes;
    if (rows == 0 || rows > threads) return 0;
    Index entries = 0;
    for (const Side side : {lower, upper})
      entries += x.by_side[side] ? length(layout.triangle[side].columns) : 0;
    const Index chunks = ceil_power_of_two(entries / layout.num_rows / Backend<Space>::loads_in_flight);
    return chunks == 1 ? 0
                       : floor_power_of_two(static_cast<int>(std::min<Index>({chunks, threads / rows, 16})));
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
    using Term = LongEntryTimesX<Scalar, Ordinal, PermutedVector<Value>>;
    for (const Side side : {lower, upper}) {
      if (!x.by_side[side]) continue;
      sum_pieces(space, label, layout.long_rows, pieces_between(layout.long_rows_on_host, side, begin, end),
                 Term{layout.long_rows.columns.data(), matrix.values.long_rows.data(), x.by_side[side]},
                 x.by_side[side]);
    }
  }

  template <class Operation>
  void multiply_long_rows(const Stage& stage, const Operation& operation) const {
    using Factors = Multiplicands<typename Operation::value_type>;
    const bool reads_both = operation.ahead_product() == AheadProduct::with_row;
    multiply_long_rows(
        stage.begin, stage.end,
        reads_both ? Factors::both(operation.x) : Factors::only(operation.behind(), operation.x));
  }
};

}  // namespace seidel::detail
