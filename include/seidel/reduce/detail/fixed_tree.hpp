// A reduction whose order of operations depends on the length, the backend and the operation, and nothing
// else.
//
// Each team folds one block of one column. The last team to finish a column folds the blocks' values,
// in the blocks' order, so one launch does it all and no floating-point atomic is needed.
#pragma once

#include <seidel/reduce/detail/operations.hpp>
#include <seidel/reduce/detail/team_job.hpp>
#include <seidel/reduce/detail/workspace.hpp>
#include <string>

namespace seidel::detail {

/// One column of an operation, as both the reducer and the term of a fold.
template <class Operation, Pass pass, bool quickly>
struct OperationColumn {
  using value_type = typename Operation::value_type;
  const Operation& operation;
  Index j;

  KOKKOS_FUNCTION auto operator()(Index i) const { return operation.template term<pass>(i, j); }
  KOKKOS_FUNCTION value_type identity() const { return operation.identity(); }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    operation.join(value, other);
  }

  template <class Term>
  KOKKOS_FUNCTION void add(value_type& value, const Term& term) const {
    operation.template add<quickly>(value, term);
  }
};

/// A CPU thread's lanes for a sequence, kept operation by operation so that each operation's loop vectorizes
/// alone.
template <class Tree, class Operation>
struct OperationLanes {
  typename Tree::template Group<typename Operation::value_type> group;

  KOKKOS_FUNCTION explicit OperationLanes(const Operation& operation) : group(operation) {}

  template <bool quickly>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Operation& operation, Index j, Index begin, Index end) {
    const OperationColumn<Operation, Pass::first, quickly> column{operation, j};
    group.add(column, column, begin, end);
  }

  KOKKOS_FUNCTION void join_into(const Operation& operation, typename Operation::value_type& total) {
    group.join_into(operation, total);
  }
};

template <class Tree, class First, class Second>
struct OperationLanes<Tree, Sequence<First, Second>> {
  using Operations = Sequence<First, Second>;
  OperationLanes<Tree, First> first;
  OperationLanes<Tree, Second> second;

  KOKKOS_FUNCTION explicit OperationLanes(const Operations& operations)
      : first(operations.first), second(operations.second) {}

  template <bool quickly>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Operations& operations, Index j, Index begin, Index end) {
    first.template add<quickly>(operations.first, j, begin, end);
    second.template add<quickly>(operations.second, j, begin, end);
  }

  KOKKOS_FUNCTION void join_into(const Operations& operations, typename Operations::value_type& total) {
    first.join_into(operations.first, total.first);
    second.join_into(operations.second, total.second);
  }
};

/// How a column's rows are dealt to teams. A CPU's block is contiguous. A GPU's blocks take the chunks in
/// turn, so that all teams move through memory together.
template <class Space>
struct Blocks {
  static constexpr Index chunk = FoldFor<Space>::chunk;
  static constexpr bool interleaves = Backend<Space>::coalesces;
  static_assert(Backend<Space>::reduction_block % chunk == 0);

  Index rows;
  Index size;
  Index count;

  Blocks(Index row_count, Index most) : rows(row_count), size(Backend<Space>::reduction_block) {
    size *= larger<Index>(1, divide_up(rows, size * most));
    count = larger<Index>(1, divide_up(rows, size));
  }

  KOKKOS_FUNCTION Index begin(Index block) const { return block * (interleaves ? Index{chunk} : size); }
  KOKKOS_FUNCTION Index end(Index block) const {
    return interleaves ? rows : smaller(rows, (block + 1) * size);
  }
  KOKKOS_FUNCTION Index stride() const { return interleaves ? count * chunk : Index{chunk}; }
};

template <class Space, class Operation>
struct FoldBlocks {
  using Value = typename Operation::value_type;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Value>;

  Operation operation;
  Blocks<Space> blocks;
  Index first_column;
  int columns;
  Value* partials;  // by column, then by block
  int* arrivals;    // by column

  /// Neighboring teams take the same rows of different columns, which may share cache lines.
  template <class Threads>
  KOKKOS_FUNCTION void operator()(const Threads& threads, Index rank) const {
    const int column = static_cast<int>(rank) % columns;
    const Index block = static_cast<int>(rank) / columns;
    Value value = fold_block(threads, first_column + column, block);
    if (blocks.count > 1) {
      Value* const mine = partials + column * blocks.count;
      if (threads.leads()) mine[block] = value;
      if (!threads.agree(threads.leads() && is_last_to_arrive(arrivals + column, blocks.count))) return;
      value = threads.fold(Joiner<Operation>{operation}, Load<Value>{mine}, 0, blocks.count);
    }
    if (threads.leads()) operation.store(first_column + column, value);
  }

  template <class Threads>
  KOKKOS_FUNCTION Value fold_block(const Threads& threads, Index j, Index block) const {
    constexpr bool tries_quickly = !Blocks<Space>::interleaves && Operation::has_quick_form;
    Value value;
    if constexpr (!Blocks<Space>::interleaves && !Threads::is_team && is_sequence<Operation>) {
      value = fold_in_turns<tries_quickly>(j, blocks.begin(block), blocks.end(block));
    } else {
      value = fold_pass<Pass::first, tries_quickly>(threads, j, block);
    }
    if constexpr (tries_quickly) {
      if (!threads.agree(operation.trusts(value))) value = fold_pass<Pass::again, false>(threads, j, block);
    }
    return value;
  }

  template <Pass pass, bool quickly, class Threads>
  KOKKOS_FUNCTION Value fold_pass(const Threads& threads, Index j, Index block) const {
    const OperationColumn<Operation, pass, quickly> column{operation, j};
    return threads.fold(column, column, blocks.begin(block), blocks.end(block), blocks.stride());
  }

  /// The operations take turns on runs so short that the later ones work while memory serves the first.
  template <bool quickly>
  KOKKOS_FUNCTION Value fold_in_turns(Index j, Index begin, Index end) const {
    constexpr Index run = 128;
    OperationLanes<FoldFor<Space>, Operation> lanes(operation);
    for (; begin + run <= end; begin += run) lanes.template add<quickly>(operation, j, begin, begin + run);
    lanes.template add<quickly>(operation, j, begin, end);
    Value total = operation.identity();
    lanes.join_into(operation, total);
    return total;
  }
};

/// Runs an operation over every column, and does not wait.
template <class Space, class Operation>
void run_fixed_tree(const Space& space, const std::string& label, const Extents& extents,
                    const Operation& operation) {
  using Memory = typename Space::memory_space;
  constexpr std::size_t term_size = sizeof(operation.template term<Pass::first>(0, 0));
  constexpr bool is_light = term_size <= 24 && term_size + sizeof(typename Operation::value_type) <= 48;
  const Blocks<Space> blocks(extents.rows,
                             is_light ? Backend<Space>::most_light_blocks : Backend<Space>::most_blocks);
  constexpr Index max_teams = 65536;  // in one launch, which bounds the workspace
  const Index batch = smaller(extents.columns, max_teams / blocks.count);

  const Workspace<typename Operation::value_type, Memory> partials(
      space, blocks.count > 1 ? batch * blocks.count : 0);
  const Workspace<int, Memory> arrivals(space, blocks.count > 1 ? batch : 0, Contents::zeros);
  for (Index first = 0; first < extents.columns; first += batch) {
    const Index columns = smaller(batch, extents.columns - first);
    launch_job(space, label, blocks.count * columns, extents.rows * columns,
               FoldBlocks<Space, Operation>{operation, blocks, first, static_cast<int>(columns),
                                            partials.data(), arrivals.data()});
  }
}

}  // namespace seidel::detail
