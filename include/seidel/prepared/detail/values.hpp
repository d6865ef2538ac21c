// One set of values for a layout.
#pragma once

#include <seidel/prepared/detail/panels.hpp>
#include <seidel/prepared/detail/vectors.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

/// By position. An inverse of 0 marks a skipped row. It owns nothing.
template <class Scalar>
struct Diagonal {
  PermutedVector<Scalar> values, inverses;
  bool are_reciprocal = false;  // wherever the inverse is not 0
  bool may_skip = true;
};

template <class Scalar, class Memory>
struct Values {
  bool are_rounded = false;  // to single precision, outside the diagonal

  // By Side. Only one of the two is in use.
  Array<Scalar, Memory> full[2];
  Array<single_t<Scalar>, Memory> singles[2];
  Array<Scalar, Memory> long_rows;

  Array<Scalar, Memory> diagonal_values, diagonal_inverses;
  Diagonal<Scalar> diagonal;     // empty until allocate_diagonal
  Array<Scalar, Memory> blocks;  // on the diagonal, if the format has blocks or nodes
  Array<Scalar, Memory> block_inverses;
  Array<Scalar, Memory> panels;  // their inverses, their triangles, and the verdict
  bool are_panels_accurate = false;

  Values() = default;

  /// They are not initialized.
  template <class Space, class SomeLayout>
  Values(const Space& space, const SomeLayout& layout, bool rounds)
      : are_rounded(rounds),
        long_rows(
            allocate<Scalar, Memory>(space, "seidel::LongRows::values", length(layout.long_rows.columns))) {
    for (const Side side : {lower, upper}) {
      const Index size =
          length(layout.triangle[side].columns) * layout.format.node_size * layout.format.node_size;
      if (rounds && !std::is_same_v<single_t<Scalar>, Scalar>) {
        singles[side] = allocate<single_t<Scalar>, Memory>(space, "seidel::Slices::singles", size);
      } else {
        full[side] = allocate<Scalar, Memory>(space, "seidel::Slices::values", size);
      }
    }
    if (layout.format.node_size > 1 && layout.format.block_size == 1)
      blocks = allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::values",
                                        layout.num_rows * layout.format.node_size);
    if (layout.panel_rows() > 0)
      panels = allocate<Scalar, Memory>(space, "seidel::Panels::values",
                                        2 * layout.panel_rows() * Panel::most_rows + 1);
  }

  template <class Space>
  void allocate_diagonal(const Space& space, Index rows) {
    diagonal_values = allocate<Scalar, Memory>(space, "seidel::Diagonal::values", rows);
    diagonal_inverses = allocate<Scalar, Memory>(space, "seidel::Diagonal::inverses", rows);
    diagonal = {{diagonal_values.data()}, {diagonal_inverses.data()}};
  }

  /// In place of the diagonal.
  template <class Space, class SomeLayout>
  void allocate_blocks(const Space& space, const SomeLayout& layout) {
    const Index size = layout.num_rows * layout.format.block_size;
    blocks = allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::values", size);
    block_inverses = allocate<Scalar, Memory>(space, "seidel::DiagonalBlocks::inverses", size);
  }

  std::size_t bytes() const {
    return bytes_of(full[lower], full[upper], singles[lower], singles[upper], long_rows, diagonal_values,
                    diagonal_inverses, blocks, block_inverses, panels);
  }
};

}  // namespace seidel::detail
