// What becomes of a node's products, for each kind of row operation. node_stage.hpp calls these members:
//
//   stage(p)                                  all that a row needs besides its products
//   block(node), part(node)                   a dense block and a value for each row, for `finish` to work on
//   finish(node, sum, staged, block, part)    sum(k, i) is row i's product with the k-th triangle
//
// If `by_row`, the rows of a node do not read each other, and `finish` takes a position in place of all that.
#pragma once

#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/products.hpp>

namespace seidel::detail {

/// For an operation of products.hpp.
template <class Scalar, class Value, class Operation>
struct UnorderedNodes {
  static constexpr bool by_row = true;
  using Staged = Value;

  DiagonalBlocks<Scalar> inside;  // empty unless the triangles reach into the diagonal blocks
  Multiplicands<Value> x;
  Operation operation;

  KOKKOS_FUNCTION Value stage(Index node, int i) const {
    Value sum{};
    for (int j = 0; j < inside.size && inside.values != nullptr; ++j) {
      const PermutedVector<Value> factor = j < i ? x.by_side[lower] : x.by_side[upper];
      if (j != i && factor) sum += inside.block(node)[i + j * inside.size] * factor(node * inside.size + j);
    }
    return sum;
  }

  KOKKOS_FUNCTION void finish(Index p, const Value& product) const { operation(p, product); }
};

/// For an operation of ordered_rows.hpp. The node's own rows follow one another.
template <class Scalar, class Operation>
struct OrderedNodes {
  static constexpr bool by_row = false;
  using Value = typename Operation::value_type;
  using Staged = typename Operation::Update;

  DiagonalBlocks<Scalar> inside;
  Operation operation;

  KOKKOS_FUNCTION Staged stage(Index node, int i) const {
    return operation.update(operation.load(node * inside.size + i));
  }
  KOKKOS_FUNCTION const Scalar* block(Index node) const { return inside.block(node); }
  KOKKOS_FUNCTION Value* part(Index node) const { return &operation.x(node * inside.size); }
  KOKKOS_FUNCTION bool reads_part() const { return operation.ahead_product() == AheadProduct::with_row; }

  template <class Sum, class StagedAt>
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index node, const Sum& sum, const StagedAt& staged, const Scalar* a,
                                          Value* x) const {
    const int size = inside.size, step = operation.behind() == lower ? 1 : -1;
    const int first = step > 0 ? 0 : size - 1, end = first + step * size;
    for (int i = first; i != end; i += step) {
      Value behind = sum(0, i), ahead{};
      for (int j = first; j != i; j += step) behind += a[i + j * size] * x[j];
      if (reads_part()) {
        ahead = sum(1, i);
        for (int j = i + step; j != end; j += step) ahead += a[i + j * size] * x[j];
      }
      const Staged row = staged(i);
      const Value updated = operation.value(row, behind + ahead);
      operation.x(node * size + i) = x[i] = updated;
      operation.store(node * size + i, row, updated, behind);
    }
  }
};

/// For an operation of block_stage.hpp, whose blocks are the nodes.
template <class Scalar, class Operation>
struct SolvedNodes {
  static constexpr bool by_row = false;
  using Value = typename Operation::value_type;
  using Staged = typename Operation::Row;

  Operation operation;
  PermutedVector<Value> residuals;

  KOKKOS_FUNCTION int size() const { return operation.inverses.size; }
  KOKKOS_FUNCTION Staged stage(Index node, int i) const { return operation.load(node, i); }
  KOKKOS_FUNCTION const Scalar* block(Index node) const { return operation.inverses.block(node); }
  KOKKOS_FUNCTION Value* part(Index node) const { return &residuals(node * size()); }
  KOKKOS_FUNCTION bool reads_part() const { return false; }

  template <class Sum, class StagedAt>
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index node, const Sum& sum, const StagedAt& staged,
                                          const Scalar* inverse, Value* r) const {
    const bool reads_ahead = operation.ahead_product() == AheadProduct::with_row;
    for (int i = 0; i < size(); ++i)
      r[i] = operation.residual(node * size() + i, staged(i), sum(0, i), reads_ahead ? sum(1, i) : Value{});
    for (int i = 0; i < size(); ++i)
      operation.correct(node * size() + i, staged(i), operation.inverses.row_times(inverse, i, r));
  }
};

}  // namespace seidel::detail
