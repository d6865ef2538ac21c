// A layout for products alone. All entries lie in the upper triangle, and their slots are their columns, so a
// product reads the caller's x where it is.
#pragma once

#include <seidel/prepared/detail/lay_out_by_length.hpp>
#include <seidel/prepared/detail/lay_out_nodes.hpp>

namespace seidel::detail {

template <class Stored, class Space>
typename Stored::Layout lay_out_whole_rows(const char* call, const Space& space,
                                           const typename Stored::Csr& A) {
  const Index size = find_node_size(space, A, 0);
  if (size == 1) {
    const auto threshold =
        smaller<Index>(automatic_long_row_threshold(A.num_rows, length(A.entries)), no_source);
    return lay_out_by_length<Stored>(call, space, A, {threshold, whole_rows});
  }
  auto layout = lay_out_by_length<Stored>(call, space, node_pattern(space, A, size), {no_source, whole_rows});
  spread_to_rows(space, layout, size, whole_rows);
  return layout;
}

}  // namespace seidel::detail
