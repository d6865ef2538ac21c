// Finding the rows that read a ghost.
#pragma once

#include <seidel/prepared/detail/layout.hpp>

namespace seidel::detail {

/// A long row's pieces count, since they may hold ghosts.
template <class SomeSlices>
struct ReadsGhosts {
  SomeSlices triangle;
  Index num_rows, zero_slot;

  KOKKOS_FUNCTION Index operator()(Index p) const {
    for (Index k = triangle.row_begin(p); k < triangle.row_end(p); k += SomeSlices::height) {
      const auto slot = static_cast<Index>(triangle.columns(k));
      if (slot >= num_rows && slot != zero_slot) return 1;
    }
    return 0;
  }
};

template <class Ordinal>
struct ListCounted {
  const Ordinal* before;
  Ordinal* list;
  KOKKOS_FUNCTION void operator()(Index p) const {
    if (before[p + 1] != before[p]) list[before[p]] = static_cast<Ordinal>(p);
  }
};

/// Their positions.
template <class Space, class Ordinal, class Offset, class Device,
          class Memory = typename Device::memory_space>
Array<Ordinal, Memory> find_boundary(const Space& space, const Layout<Ordinal, Offset, Device>& layout) {
  static const std::string label = "seidel::Layout::boundary";
  if (layout.num_cols == layout.num_rows) return {};
  const auto before = allocate<Ordinal, Memory>(space, label, layout.num_rows + 1);
  const Index count = scan_counts(space, label, before,
                                  ReadsGhosts<Slices<Ordinal, Memory, Backend<Space>::slice_height>>{
                                      layout.triangle[upper], layout.num_rows, layout.zero_slot()});
  auto boundary = allocate<Ordinal, Memory>(space, label, count);
  for_each(space, label, layout.num_rows, ListCounted<Ordinal>{before.data(), boundary.data()});
  return boundary;
}

}  // namespace seidel::detail
