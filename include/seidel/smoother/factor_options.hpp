#pragma once

#include <seidel/smoother/options.hpp>

namespace seidel {

/// What to do with a pivot that is zero, or tiny beside its row's scale.
enum class SmallPivot {
  error,
  shift  ///< moves it away from zero by `pivot_shift` times that scale
};

/// The base of the options of Dilu and Ilu0. GaussSeidelOptions describes the members that it has too.
template <class Ordinal, class Device>
struct FactorOptions {
  Ordering ordering = Ordering::automatic;
  SmallPivot small_pivot = SmallPivot::error;
  double pivot_tolerance = 0;  ///< relative to the row's scale; 0 means 256 times the scalar's epsilon
  double pivot_shift = 1;
  Precision precision = Precision::full;
  std::int64_t long_row_threshold = 0;
  std::int64_t block_size = 0, cluster_size = 0;
  ColorOrder color_order = ColorOrder::ascending;
  Labeling<Ordinal, Device> coloring, clustering;
};

template <class Ordinal = int, class Device = DefaultDevice>
struct DiluOptions : FactorOptions<Ordinal, Device> {};

template <class Ordinal = int, class Device = DefaultDevice>
struct Ilu0Options : FactorOptions<Ordinal, Device> {};

}  // namespace seidel
