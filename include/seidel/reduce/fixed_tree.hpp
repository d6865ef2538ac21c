// A reduction whose order of operations depends on the length, the backend and the step, and nothing else.
//
// Each team folds one block of one column. The last team to finish a column folds the blocks' values,
// in the blocks' order, so one launch does it all and no floating-point atomic is needed.
#pragma once

#include <seidel/reduce/crew.hpp>
#include <seidel/reduce/steps.hpp>
#include <seidel/reduce/workspace.hpp>
#include <string>

namespace seidel::detail {

/// One column of a step, as both the reducer and the term of a fold.
template <class Step, Pass pass, bool quickly>
struct StepColumn {
  using value_type = typename Step::value_type;
  const Step& step;
  Index j;

  KOKKOS_FUNCTION auto operator()(Index i) const { return step.template term<pass>(i, j); }
  KOKKOS_FUNCTION value_type identity() const { return step.identity(); }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const { step.join(value, other); }

  template <class Term>
  KOKKOS_FUNCTION void add(value_type& value, const Term& term) const {
    step.template add<quickly>(value, term);
  }
};

/// A CPU thread's lanes for a sequence, kept step by step so that each step's loop vectorizes alone.
template <class Tree, class Step>
struct StepLanes {
  typename Tree::template Group<typename Step::value_type> group;

  KOKKOS_FUNCTION explicit StepLanes(const Step& step) : group(step) {}

  template <bool quickly>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Step& step, Index j, Index begin, Index end) {
    const StepColumn<Step, Pass::first, quickly> column{step, j};
    group.add(column, column, begin, end);
  }

  KOKKOS_FUNCTION void join_into(const Step& step, typename Step::value_type& total) {
    group.join_into(step, total);
  }
};

template <class Tree, class First, class Second>
struct StepLanes<Tree, Sequence<First, Second>> {
  using Steps = Sequence<First, Second>;
  StepLanes<Tree, First> first;
  StepLanes<Tree, Second> second;

  KOKKOS_FUNCTION explicit StepLanes(const Steps& steps) : first(steps.first), second(steps.second) {}

  template <bool quickly>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Steps& steps, Index j, Index begin, Index end) {
    first.template add<quickly>(steps.first, j, begin, end);
    second.template add<quickly>(steps.second, j, begin, end);
  }

  KOKKOS_FUNCTION void join_into(const Steps& steps, typename Steps::value_type& total) {
    first.join_into(steps.first, total.first);
    second.join_into(steps.second, total.second);
  }
};

/// How a column's rows are dealt to teams. A CPU's block is contiguous. A GPU's blocks take the tiles in
/// turn, so that all teams move through memory together.
template <class Space>
struct Blocks {
  static constexpr Index tile = FoldFor<Space>::tile;
  Index rows;
  Index size;
  Index count;

  Blocks(Index row_count, Index most) : rows(row_count), size(is_host_space<Space> ? 4096 : tile) {
    size *= larger<Index>(1, divide_up(rows, size * most));
    count = larger<Index>(1, divide_up(rows, size));
  }

  KOKKOS_FUNCTION Index begin(Index block) const {
    return block * (is_host_space<Space> ? size : Index{tile});
  }
  KOKKOS_FUNCTION Index end(Index block) const {
    return is_host_space<Space> ? smaller(rows, (block + 1) * size) : rows;
  }
  KOKKOS_FUNCTION Index stride() const { return is_host_space<Space> ? Index{tile} : count * tile; }
};

template <class Space, class Step>
struct FoldBlocks {
  using Value = typename Step::value_type;
  static constexpr std::size_t scratch_size = fold_bytes<Space, Value>;

  Step step;
  Blocks<Space> blocks;
  Index first_column;
  int columns;
  Value* partials;  // by column, then by block
  int* arrivals;    // by column

  /// Neighboring teams take the same rows of different columns, which may share cache lines.
  template <class Crew>
  KOKKOS_FUNCTION void operator()(const Crew& crew, Index rank) const {
    const int column = static_cast<int>(rank) % columns;
    const Index block = static_cast<int>(rank) / columns;
    Value value = fold_block(crew, first_column + column, block);
    if (blocks.count > 1) {
      Value* const mine = partials + column * blocks.count;
      if (crew.leads()) mine[block] = value;
      if (!crew.agree(crew.leads() && is_last_to_arrive(arrivals + column, blocks.count))) return;
      value = crew.fold(Joiner<Step>{step}, Load<Value>{mine}, 0, blocks.count);
    }
    if (crew.leads()) step.store(first_column + column, value);
  }

  template <class Crew>
  KOKKOS_FUNCTION Value fold_block(const Crew& crew, Index j, Index block) const {
    constexpr bool tries_quickly = is_host_space<Space> && Step::has_quick_form;
    Value value;
    if constexpr (is_host_space<Space> && !Crew::is_team && is_sequence<Step>) {
      value = fold_in_turns<tries_quickly>(j, blocks.begin(block), blocks.end(block));
    } else {
      value = fold_pass<Pass::first, tries_quickly>(crew, j, block);
    }
    if constexpr (tries_quickly) {
      if (!crew.agree(step.trusts(value))) value = fold_pass<Pass::again, false>(crew, j, block);
    }
    return value;
  }

  template <Pass pass, bool quickly, class Crew>
  KOKKOS_FUNCTION Value fold_pass(const Crew& crew, Index j, Index block) const {
    const StepColumn<Step, pass, quickly> column{step, j};
    return crew.fold(column, column, blocks.begin(block), blocks.end(block), blocks.stride());
  }

  /// The steps take turns on runs so short that the later ones work while memory serves the first.
  template <bool quickly>
  KOKKOS_FUNCTION Value fold_in_turns(Index j, Index begin, Index end) const {
    constexpr Index run = 128;
    StepLanes<FoldFor<Space>, Step> lanes(step);
    for (; begin + run <= end; begin += run) lanes.template add<quickly>(step, j, begin, begin + run);
    lanes.template add<quickly>(step, j, begin, end);
    Value total = step.identity();
    lanes.join_into(step, total);
    return total;
  }
};

/// Runs a step over every column, and does not wait.
template <class Space, class Step>
void run_fixed_tree(const Space& space, const std::string& label, const Extents& extents, const Step& step) {
  using Memory = typename Space::memory_space;
  // A GPU is fastest when all teams run at once and so end together. A large one has room for 640
  // teams of a step that needs few registers, and for 384 of most others.
  constexpr std::size_t term_size = sizeof(step.template term<Pass::first>(0, 0));
  constexpr bool is_small = term_size <= 24 && term_size + sizeof(typename Step::value_type) <= 48;
  const Blocks<Space> blocks(extents.rows, is_host_space<Space> ? 8192 : (is_small ? 640 : 384));
  constexpr Index max_teams = 65536;  // in one launch, which bounds the workspace
  const Index batch = smaller(extents.columns, max_teams / blocks.count);

  const Workspace<typename Step::value_type, Memory> partials(space,
                                                              blocks.count > 1 ? batch * blocks.count : 0);
  const Workspace<int, Memory> arrivals(space, blocks.count > 1 ? batch : 0, Contents::zeros);
  for (Index first = 0; first < extents.columns; first += batch) {
    const Index columns = smaller(batch, extents.columns - first);
    launch_crews(space, label, blocks.count * columns, extents.rows * columns,
                 FoldBlocks<Space, Step>{step, blocks, first, static_cast<int>(columns), partials.data(),
                                         arrivals.data()});
  }
}

}  // namespace seidel::detail
