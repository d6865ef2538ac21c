// A matrix in Seidel's own numbering and storage: a layout and one set of values.
#pragma once

#include <memory>
#include <seidel/prepared/detail/diagonal_blocks.hpp>
#include <seidel/prepared/detail/layout.hpp>
#include <seidel/prepared/detail/node_triangle.hpp>
#include <seidel/prepared/detail/values.hpp>
#include <seidel/sparse/csr.hpp>

namespace seidel::detail {

template <class Scalar, class Ordinal, class Offset, class Device>
struct StoredMatrix {
  using scalar_type = Scalar;
  using ordinal_type = Ordinal;
  using offset_type = Offset;
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;
  using device_type = Device;
  using Csr = CsrMatrix<Scalar, Ordinal, Offset, memory_space>;
  using Pattern = StoredPattern<Ordinal, Offset, Device>;
  using Layout = detail::Layout<Ordinal, Offset, Device>;
  using Triangle = detail::Triangle<Scalar, Ordinal, execution_space>;
  template <class Value>
  using Pool = VectorPool<Value, execution_space, memory_space>;

  std::shared_ptr<const Layout> layout;
  Values<Scalar, memory_space> values;

  StoredMatrix() = default;

  /// With room for the values, which fill_values then sets.
  StoredMatrix(const execution_space& space, Layout finished, bool rounds)
      : layout(std::make_shared<const Layout>(std::move(finished))), values(space, *layout, rounds) {}

  /// Another set for the same layout, which is not initialized.
  StoredMatrix with_room_for_new_values(const execution_space& space) const {
    StoredMatrix other;
    other.layout = layout;
    other.values = {space, *layout, values.are_rounded};
    if (length(values.diagonal_values) > 0) other.values.allocate_diagonal(space, layout->num_rows);
    if (length(values.block_inverses) > 0) other.values.allocate_blocks(space, *layout);
    return other;
  }

  Triangle triangle(Side side) const {
    const auto& slices = layout->triangle[side];
    return {
        {slices.slice_begin}, slices.columns.data(), values.full[side].data(), values.singles[side].data()};
  }

  NodeTriangle<Triangle> node_triangle(Side side) const {
    return {triangle(side), static_cast<int>(layout->format.node_size)};
  }

  /// All that belongs to neither triangle.
  DiagonalBlocks<Scalar> diagonal_blocks() const {
    const auto size = static_cast<int>(layout->format.block_size);
    return {values.diagonal.values ? values.diagonal.values.slots : values.blocks.data(), size};
  }

  DiagonalBlocks<Scalar> block_inverses() const {
    return {values.block_inverses.data(), static_cast<int>(layout->format.block_size)};
  }

  /// The nodes' diagonal blocks, if their entries off the diagonal belong to the triangles.
  DiagonalBlocks<Scalar> inside_nodes() const {
    const bool has_them = layout->format.block_size == 1 && layout->format.node_size > 1;
    return {has_them ? values.blocks.data() : nullptr, static_cast<int>(layout->format.node_size)};
  }

  LongRowEntries<Scalar, Ordinal> long_rows() const {
    return {layout->long_rows.rows.data(), layout->long_rows.columns.data(), values.long_rows.data()};
  }

  PanelInverses<Scalar> panel_inverses() const {
    return {layout->panels.data(), length(layout->panels), values.panels.data(),
            layout->panel_rows() == 0 ? nullptr : values.panels.data() + length(values.panels) - 1};
  }

  std::size_t bytes() const { return layout->bytes() + values.bytes(); }
};

}  // namespace seidel::detail
