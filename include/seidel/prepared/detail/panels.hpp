// A panel is a run of very thin levels whose own triangles are also stored inverted, as dense arrays. A GPU
// takes it in two steps, however many levels it has.
#pragma once

#include <seidel/prepared/detail/format.hpp>
#include <vector>

namespace seidel::detail {

struct Panel {
  static constexpr int most_rows = 512, least_levels = 4;

  Index begin = 0;  // a position
  int rows = 0;
  int rows_before = 0;  // those of the earlier panels
};

inline Index rows_in(const std::vector<Panel>& panels) {
  return panels.empty() ? 0 : panels.back().rows_before + panels.back().rows;
}

/// Appends the panels among the levels [first, last), as long as all panels together have at most `budget`
/// rows.
inline void find_panels(const std::vector<Index>& level_begin, Index first, Index last, Index budget,
                        std::vector<Panel>& panels) {
  for (Index level = first; level < last && rows_in(panels) < budget;) {
    const Index begin = level_begin[level], room = smaller<Index>(Panel::most_rows, budget - rows_in(panels));
    const Index* const level_end = level_begin.data() + 1;
    const Index end = std::upper_bound(level_end + level, level_end + last, begin + room) - level_end;
    const bool is_panel = end - level >= Panel::least_levels;
    if (is_panel)
      panels.push_back(
          {begin, static_cast<int>(level_begin[end] - begin), static_cast<int>(rows_in(panels))});
    level = is_panel ? end : level + 1;
  }
}

struct PanelRow {
  Side side;
  Panel panel;
  Index position;

  /// The panel's rows that lie behind this one.
  KOKKOS_FUNCTION int first_behind() const {
    return side == lower ? 0 : static_cast<int>(position - panel.begin) + 1;
  }
  KOKKOS_FUNCTION int last_behind() const {
    return side == lower ? static_cast<int>(position - panel.begin) : panel.rows;
  }
};

/// A dense square for each panel, with a triangle for each side. It owns nothing.
template <class Scalar>
struct PanelInverses {
  const Panel* panels;
  Index num_panels;
  Scalar* values;
  Scalar* verdict;  // not 0 if they are accurate; it lies on the device, for a graph that outlives the values

  KOKKOS_FUNCTION bool are_accurate() const { return *verdict != Scalar(0); }

  KOKKOS_FUNCTION Scalar* row(const Panel& panel, Index p) const {
    return values + (panel.rows_before + p - panel.begin) * Panel::most_rows;
  }

  /// The ith of the sides of all rows.
  KOKKOS_FUNCTION PanelRow locate(Index i) const {
    const Panel& panel =
        panels[first_where(0, num_panels, [&](Index k) { return panels[k].rows_before > i / 2; }) - 1];
    return {i % 2 == 0 ? lower : upper, panel, panel.begin + i / 2 - panel.rows_before};
  }
};

}  // namespace seidel::detail
