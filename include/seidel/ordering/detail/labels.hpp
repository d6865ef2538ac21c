// What the two ways of coloring on a device share.
#pragma once

#include <cstdint>
#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// A color or a level. The three largest values are marks.
using Label = std::uint16_t;
inline constexpr Label unknown_label = 65535;
/// Dense rows would keep one thread, and all that wait for it, busy for too long. They count as no row's
/// neighbors.
inline constexpr Label dense_label = 65534;
/// For a row that stopped waiting, or that has no label left to take.
inline constexpr Label failed_label = 65533;

enum class LabelRule {
  first_fit,  // the least color that no earlier neighbor has
  level       // the least level above those of the earlier neighbors
};

template <class Csr>
struct IsDense {
  decltype(Csr::row_map) row_map;
  Index longest_other;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    return static_cast<Index>(row_map(row + 1) - row_map(row)) > longest_other;
  }
};

template <class Csr>
struct ClearLabel {
  IsDense<Csr> is_dense;
  Label* labels;

  KOKKOS_FUNCTION void operator()(Index row) const {
    labels[row] = is_dense(row) ? Label{dense_label} : Label{unknown_label};
  }
};

}  // namespace seidel::detail
