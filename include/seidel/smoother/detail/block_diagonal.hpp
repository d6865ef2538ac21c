// The diagonal blocks and their inverses, under the l1 and singular-block options.
#pragma once

#include <seidel/prepared/detail/fill_values.hpp>
#include <seidel/smoother/detail/block_inverse.hpp>
#include <seidel/smoother/detail/diagonal.hpp>

namespace seidel::detail {

template <class Scalar, class Memory>
struct InvertedBlocks {
  Array<Scalar, Memory> values, inverses;
};

/// Enlarges each diagonal entry by the l1 sum outside its block.
template <class Stored>
struct BoostBlockRow {
  using Scalar = typename Stored::scalar_type;

  InputReader<Stored> reader;
  DiagonalPolicy<real_t<Scalar>, typename Stored::memory_space> policy;
  L1Sums<Stored> l1_sums;
  DiagonalBlocks<Scalar> blocks;

  KOKKOS_FUNCTION void operator()(Index p) const {
    Scalar& entry = blocks.row(p)[p % blocks.size * blocks.size];
    const real_t<Scalar> size = magnitude(entry);
    entry += (size == 0 ? Scalar(1) : divided(entry, size)) * policy.boost(size, l1_sums.at(reader, p));
  }
};

template <class Scalar>
struct FindZeroRow {
  DiagonalBlocks<Scalar> blocks;
  bool* is_zero;

  KOKKOS_FUNCTION void operator()(Index p) const {
    is_zero[p] = true;
    for (int j = 0; j < blocks.size; ++j)
      is_zero[p] = is_zero[p] && blocks.row(p)[j * blocks.size] == Scalar(0);
  }
};

/// Clears the rows and columns that are left out, but for their diagonal.
template <class Scalar>
struct LeaveOut {
  DiagonalBlocks<Scalar> blocks;
  const bool* is_out;
  Scalar diagonal;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Index first = p - p % blocks.size;
    for (Index j = 0; j < blocks.size; ++j) {
      if (is_out[p] || is_out[first + j])
        blocks.row(p)[j * blocks.size] = first + j == p ? diagonal : Scalar(0);
    }
  }
};

template <class Scalar, class Ordinal>
struct ClearSingular {
  IsSingular<Scalar, Ordinal> is_singular;

  KOKKOS_FUNCTION void operator()(Index block) const {
    if (!is_singular(block)) return;
    const DiagonalBlocks<Scalar>& inverses = is_singular.inverses;
    Scalar* const inverse = inverses.row(static_cast<Index>(is_singular.position[block * inverses.size]));
    for (int k = 0; k < inverses.size * inverses.size; ++k) inverse[k] = 0;
  }
};

template <class Space, class Scalar, class Ordinal>
void refuse_singular_blocks(const char* call, const Space& space,
                            const IsSingular<Scalar, Ordinal>& is_singular, Index count,
                            SingularBlock policy) {
  const Index size = is_singular.blocks.size;
  const Index first = find_first(space, "seidel::DiagonalBlocks::find_singular", count, is_singular);
  if (first == count) return;
  fail(call, "diagonal block ", first, " (rows ", first * size, " to ", (first + 1) * size - 1,
       ", counting from 0) is singular to working precision; ",
       sum_integers(space, "seidel::DiagonalBlocks::count_singular", count, is_singular), " of the ", count,
       " blocks are like that. Choose another block size, or sweep row by row with GaussSeidel. If those "
       "unknowns need not change, set singular_block to ",
       policy == SingularBlock::error ? "skip_zero_rows or skip" : "skip");
}

/// Fills new arrays, so that a failure loses nothing. An l1 kind needs a `spare` vector with all slots.
template <class Stored, class Space, class Scalar = typename Stored::scalar_type,
          class Memory = typename Stored::memory_space>
InvertedBlocks<Scalar, Memory> invert_diagonal_blocks(
    const char* call, const Space& space, const typename Stored::Pattern& pattern,
    const typename Stored::Csr& A, SingularBlock on_singular,
    const DiagonalPolicy<real_t<Scalar>, Memory>& policy = {}, const PermutedVector<Scalar>& spare = {}) {
  using Ordinal = typename Stored::ordinal_type;
  static const std::string label = "seidel::DiagonalBlocks::prepare";
  const auto size = static_cast<int>(pattern.format.block_size);
  const Index rows = A.num_rows;
  const auto extract = [&] {
    auto values = allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::values", rows * size);
    for_each(space, "seidel::DiagonalBlocks::fill", rows,
             FillDiagonalBlocks<Stored>{{pattern, A}, {values.data(), size}, false});
    return values;
  };
  InvertedBlocks<Scalar, Memory> result{
      extract(), allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::inverses", rows * size)};
  const bool is_l1 = policy.kind != DiagonalKind::plain, skips = on_singular != SingularBlock::error;
  const auto changed = is_l1 || skips ? extract() : result.values;
  const DiagonalBlocks<Scalar> blocks{changed.data(), size}, inverses{result.inverses.data(), size};
  if (is_l1) {
    const auto l1_sums = prepared_l1_sums<Stored>(space, pattern, A, policy, spare);
    for_each(space, label, rows, BoostBlockRow<Stored>{{pattern, A}, policy, l1_sums, blocks});
  }
  const auto is_zero = allocate<bool, Memory>(space, label, skips ? rows : 0);
  for_each(space, label, length(is_zero), FindZeroRow<Scalar>{blocks, is_zero.data()});
  for_each(space, label, length(is_zero), LeaveOut<Scalar>{blocks, is_zero.data(), Scalar(1)});

  invert_blocks<Memory>(space, blocks, inverses, rows / size);
  const IsSingular<Scalar, Ordinal> is_singular{blocks, inverses, pattern.position.data()};
  if (on_singular == SingularBlock::skip) {
    for_each(space, label, rows / size, ClearSingular<Scalar, Ordinal>{is_singular});
  } else {
    refuse_singular_blocks(call, space, is_singular, rows / size, on_singular);
  }
  for_each(space, label, length(is_zero), LeaveOut<Scalar>{inverses, is_zero.data(), Scalar(0)});
  fence(space, call);
  return result;
}

template <class Stored, class Space>
Stored with_room_for_blocks(const Space& space, typename Stored::Layout layout, Precision precision) {
  Stored matrix(space, std::move(layout), precision == Precision::single);
  matrix.values.allocate_blocks(space, *matrix.layout);
  return matrix;
}

/// The arrays stay where they are, since a caller's graph may hold their addresses.
template <class Space, class Stored, class Fresh>
void commit_blocks(const char* call, const Space& space, const Stored& matrix, const typename Stored::Csr& A,
                   const Fresh& fresh) {
  deep_copy_on(space, matrix.values.blocks, fresh.values);
  deep_copy_on(space, matrix.values.block_inverses, fresh.inverses);
  fill_values(space, matrix, A);
  fence(space, call);
}

}  // namespace seidel::detail
