#pragma once

#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

template <class Scalar>
struct PackColumns {
  Scalar* to;
  Columns<const Scalar> from;
  KOKKOS_FUNCTION void operator()(Index k) const { to[k] = from(k % from.rows, k / from.rows); }
};

/// Copies one column after another into `storage`, which grows if it is too small.
template <class Space, class Scalar, class Storage>
Columns<const Scalar> pack_columns(const Space& space, const std::string& label,
                                   const Columns<const Scalar>& from, Storage& storage) {
  const Index size = from.rows * from.count;
  if (length(storage) < size) storage = allocate<Scalar, typename Storage::memory_space>(space, label, size);
  Scalar* const to = storage.data();
  for_each(space, label, size, PackColumns<Scalar>{to, from});
  return {to, from.rows, from.count, 1, from.rows};
}

}  // namespace seidel::detail
