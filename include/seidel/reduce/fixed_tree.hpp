// A reduction whose order of operations depends on the length and the backend, and on nothing else.
#pragma once

#include <seidel/reduce/fold.hpp>
#include <seidel/reduce/workspace.hpp>
#include <string>

namespace seidel::detail {

template <class Reducer, class Term>
struct FoldBlocks {
  Reducer reducer;
  Term term;
  Index size;
  Index block_size;
  typename Reducer::value_type* results;

  KOKKOS_FUNCTION Kokkos::pair<Index, Index> range(Index block) const {
    return {block * block_size, smaller(size, (block + 1) * block_size)};
  }
  KOKKOS_FUNCTION void store(Index block, const typename Reducer::value_type& value) const {
    results[block] = value;
  }
};

/// Reduces term(0) to term(size - 1), and waits for the result.
template <class Space, class Reducer, class Term>
auto reduce_to_host(const Space& space, const std::string& label, Index size, const Reducer& reducer,
                    const Term& term) {
  using Value = typename Reducer::value_type;
  constexpr Index min_block_size = 4096;
  constexpr Index max_blocks = 8192;
  const Index block_size = larger(min_block_size, ceil_power_of_two(divide_up(size, max_blocks)));
  const Index blocks = divide_up(size, block_size);

  const Workspace<std::conditional_t<is_host_space<Space>, Kokkos::HostSpace, PinnedSpace>> held(
      space, sizeof(Value));
  auto* result = held.template as<Value>();
  using FirstPass = FoldBlocks<Reducer, Term>;
  if (blocks <= 1) {
    fold_ranges(space, label, 1, size, FirstPass{reducer, term, size, block_size, result});
  } else {
    const Workspace<typename Space::memory_space> workspace(space, blocks * sizeof(Value));
    auto* partials = workspace.template as<Value>();
    fold_ranges(space, label, blocks, size, FirstPass{reducer, term, size, block_size, partials});
    fold_ranges(space, "seidel::join_blocks", 1, 0,
                FoldBlocks<Joiner<Reducer>, Load<Value>>{{reducer}, {partials}, blocks, blocks, result});
  }
  fence(space, "seidel::reduce_to_host");
  return *result;
}

}  // namespace seidel::detail
