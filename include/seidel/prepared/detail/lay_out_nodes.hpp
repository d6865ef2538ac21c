// Building a layout of nodes: first as one of the nodes' own pattern, which then spreads to their rows.
#pragma once

#include <seidel/prepared/detail/lay_out.hpp>
#include <seidel/sparse/detail/dense_blocks.hpp>

namespace seidel::detail {

/// Whether A can be stored in nodes of that size. Those have no long rows.
template <class Space, class Csr>
bool fits_nodes(const Space& space, const Csr& A, Index size, Index given_threshold) {
  if (size < 2 || size > largest_node) return false;
  const Index most_blocks = given_threshold > 0
                                ? given_threshold / size
                                : automatic_long_row_threshold(A.num_rows, length(A.entries) / size);
  return has_dense_blocks(space, A, size, smaller<Index>(most_blocks, no_source));
}

/// The largest size that fits, or 1.
template <class Space, class Csr>
Index find_node_size(const Space& space, const Csr& A, Index given_threshold) {
  Index size = largest_node;
  while (size > 1 && !fits_nodes(space, A, size, given_threshold)) --size;
  return size;
}

template <class Ordinal>
struct SpreadNumbers {
  const Ordinal* of_nodes;
  Ordinal* of_rows;
  Index size;

  KOKKOS_FUNCTION void operator()(Index i) const {
    of_rows[i] = static_cast<Ordinal>(static_cast<Index>(of_nodes[i / size]) * size + i % size);
  }
};

struct SpreadDiagonalSources {
  const std::uint8_t* of_nodes;
  std::uint8_t* of_rows;
  Index size;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Index block = of_nodes[p / size];
    of_rows[p] =
        static_cast<std::uint8_t>((block + 1) * size <= no_source ? block * size + p % size : no_source);
  }
};

/// Afterwards only the slices and the schedule count nodes. `block_size` is that of StorageFormat.
template <class Space, class Ordinal, class Offset, class Device>
void spread_to_rows(const Space& space, Layout<Ordinal, Offset, Device>& layout, Index size,
                    Index block_size) {
  using Memory = typename Device::memory_space;
  static const std::string label = "seidel::Layout::spread";
  const auto nodes = layout;
  const auto spread = [&](const auto& numbers) {
    auto of_rows = allocate<Ordinal, Memory>(space, "seidel::Layout::order", length(numbers) * size);
    for_each(space, label, length(of_rows), SpreadNumbers<Ordinal>{numbers.data(), of_rows.data(), size});
    return of_rows;
  };
  layout.num_rows *= size;
  layout.num_cols *= size;
  layout.format = {std::numeric_limits<Index>::max(), block_size, 0, size, layout.format.is_one_sided};
  layout.long_rows.first_slot *= size;
  layout.order = spread(nodes.order);
  layout.position = spread(nodes.position);
  layout.sweep_order =
      nodes.sweep_order.data() == nodes.order.data() ? layout.order : spread(nodes.sweep_order);
  for (Index& offset : layout.color_offsets) offset *= size;
  const Index sources = length(nodes.diagonal_sources) * size;
  layout.diagonal_sources =
      allocate<std::uint8_t, Memory>(space, "seidel::Layout::diagonal_sources", sources);
  for_each(space, label, sources,
           SpreadDiagonalSources{nodes.diagonal_sources.data(), layout.diagonal_sources.data(), size});
  fence(space, label.c_str());
}

/// For a method in which no row waits for another. A format with diagonal blocks takes only those as nodes.
template <class Stored, class Space>
typename Stored::Layout lay_out_as_numbered(const char* call, const Space& space,
                                            const typename Stored::Csr& A, const StorageFormat& format,
                                            Index given_threshold) {
  const auto lay = [&](const typename Stored::Csr& some, const StorageFormat& its_format) {
    auto layout = lay_out<Stored>(
        call, space, some,
        identity_order<typename Stored::ordinal_type, typename Stored::memory_space>(space, some.num_rows),
        its_format);
    layout.keeps_numbering = true;
    return layout;
  };
  const Index size = format.block_size == 1 ? find_node_size(space, A, given_threshold)
                     : fits_nodes(space, A, format.block_size, given_threshold) ? format.block_size
                                                                                : 1;
  if (size == 1) return lay(A, format);
  const auto nodes = node_pattern(space, A, size);
  auto layout = lay(nodes, {no_source, 1, 0, 1, format.is_one_sided});
  spread_to_rows(space, layout, size, format.block_size);
  return layout;
}

}  // namespace seidel::detail
