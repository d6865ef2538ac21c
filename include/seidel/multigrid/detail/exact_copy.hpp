// A second set of values for a layout, in another precision than its smoother's.
#pragma once

#include <seidel/prepared/detail/fill_values.hpp>

namespace seidel::detail {

/// It can only be multiplied by.
template <class Stored, class Space>
Stored exact_copy(const Space& space, const std::shared_ptr<const typename Stored::Layout>& layout,
                  const typename Stored::Csr& A) {
  static const std::string label = "seidel::DiagonalBlocks::fill";
  Stored matrix;
  matrix.layout = layout;
  matrix.values = {space, *layout, false};
  auto& values = matrix.values;
  auto& diagonal = layout->format.block_size == 1 ? values.diagonal_values : values.blocks;
  diagonal = allocate<typename Stored::scalar_type, typename Stored::memory_space>(
      space, "seidel::DiagonalBlocks::values", A.num_rows * layout->format.block_size);
  values.diagonal.values = {values.diagonal_values.data()};
  for_each(space, label, A.num_rows,
           FillDiagonalBlocks<Stored>{{*layout, A}, matrix.diagonal_blocks(), false});
  fill_values(space, matrix, A);
  return matrix;
}

}  // namespace seidel::detail
