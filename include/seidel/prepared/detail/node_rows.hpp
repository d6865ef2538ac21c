// What becomes of a node's products, for each kind of row operation. Each row of the node has a `Cell`.
// node_stage.hpp takes all of the node's rows through one of these steps before the next:
//
//   stage(load(node, i))                        returns the cell, from all that the row reads but its
//   products take(node, i, cells, block, first, second)  gets the row's products with the two triangles
//   solve(cells, block)                         is called once, if `is_sequential`
//   store(node, i, cells, block)                writes the row
//
// `block` is a copy of what block(node) points to, or that itself.
#pragma once

#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/products.hpp>

namespace seidel::detail {

/// For an operation of products.hpp. It is done after `take`.
template <class Scalar, class Value, class Operation>
struct UnorderedNodes {
  static constexpr bool has_block = false, is_sequential = false;
  using Cell = Value;

  DiagonalBlocks<Scalar> inside;  // empty unless the triangles reach into the diagonal blocks
  Multiplicands<Value> x;
  Operation operation;

  KOKKOS_FORCEINLINE_FUNCTION Value load(Index node, int i) const {
    Value sum{};
    for (int j = 0; j < inside.size && inside.values != nullptr; ++j) {
      const PermutedVector<Value> factor = j < i ? x.by_side[lower] : x.by_side[upper];
      if (j != i && factor) sum += inside.block(node)[i + j * inside.size] * factor(node * inside.size + j);
    }
    return sum;
  }

  KOKKOS_FUNCTION Cell stage(const Value& loaded) const { return loaded; }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void take(Index node, int i, const Cells& cells, const Scalar* /*block*/,
                                        const Value& first, const Value& second) const {
    operation(node * inside.size + i, cells[i] + first + second);
  }
};

/// For an operation of ordered_rows.hpp. The node's own rows follow one another. Only a CPU takes it.
template <class Scalar, class Operation>
struct OrderedNodes {
  static constexpr bool has_block = true, is_sequential = true;
  using Value = typename Operation::value_type;

  struct Cell {
    typename Operation::Update update;
    Value x, behind, ahead;
  };

  DiagonalBlocks<Scalar> inside;
  Operation operation;

  KOKKOS_FUNCTION const Scalar* block(Index node) const { return inside.block(node); }
  KOKKOS_FORCEINLINE_FUNCTION auto load(Index node, int i) const {
    return operation.load(node * inside.size + i);
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell stage(const typename Operation::Row& row) const {
    return {operation.update(row), row.x, Value{}, Value{}};
  }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void take(Index /*node*/, int i, const Cells& cells, const Scalar* a,
                                        const Value& behind, Value ahead) const {
    if (operation.ahead_product() == AheadProduct::with_row) {
      const bool ascends = operation.behind() == lower;
      for (int j = ascends ? i + 1 : 0; j < (ascends ? inside.size : i); ++j)
        ahead += a[i + j * inside.size] * cells[j].x;
    }
    cells[i].behind = behind;
    cells[i].ahead = ahead;
  }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void solve(const Cells& cells, const Scalar* a) const {
    const int size = inside.size, step = operation.behind() == lower ? 1 : -1,
              first = step > 0 ? 0 : size - 1;
    for (int i = first; i != first + step * size; i += step) {
      Value behind = cells[i].behind;
      for (int j = first; j != i; j += step) behind += a[i + j * size] * cells[j].x;
      cells[i].x = operation.value(cells[i].update, behind + cells[i].ahead);
      cells[i].behind = behind;
    }
  }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void store(Index node, int i, const Cells& cells,
                                         const Scalar* /*block*/) const {
    const Cell& cell = cells[i];
    operation.x(node * inside.size + i) = cell.x;
    operation.store(node * inside.size + i, cell.update, cell.x, cell.behind);
  }
};

/// For an operation of block_stage.hpp, whose blocks are the nodes.
template <class Scalar, class Operation>
struct SolvedNodes {
  static constexpr bool has_block = true, is_sequential = false;
  using Value = typename Operation::value_type;
  using Cell = typename Operation::Row;  // whose `rest` becomes the residual

  Operation operation;

  KOKKOS_FUNCTION int size() const { return operation.inverses.size; }
  KOKKOS_FUNCTION const Scalar* block(Index node) const { return operation.inverses.block(node); }
  KOKKOS_FORCEINLINE_FUNCTION Cell load(Index node, int i) const { return operation.load(node, i); }
  KOKKOS_FUNCTION Cell stage(const Cell& row) const { return row; }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void take(Index node, int i, const Cells& cells, const Scalar* /*inverse*/,
                                        const Value& behind, const Value& ahead) const {
    cells[i].rest = operation.residual(node * size() + i, cells[i], behind, ahead);
  }

  template <class Cells>
  KOKKOS_FORCEINLINE_FUNCTION void store(Index node, int i, const Cells& cells, const Scalar* inverse) const {
    Value change{};
    for (int j = 0; j < size(); ++j) change += inverse[i + j * size()] * cells[j].rest;
    operation.correct(node * size() + i, cells[i], change);
  }
};

}  // namespace seidel::detail
