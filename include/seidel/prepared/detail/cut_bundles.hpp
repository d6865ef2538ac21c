// Cutting a stage of thin levels into bundles, on the host.
#pragma once

#include <seidel/prepared/detail/bundles.hpp>

namespace seidel::detail {

struct BundleShape {
  int threads, most_lanes;
  /// Above this a lane takes its entries in turns, since more lanes would only queue.
  Index threads_for_a_level;
  Index rows_of_a_deep_level;
};

/// Cuts for the passes that have one side behind them.
template <class SomeLayout>
class BundleCutter {
 public:
  /// `slice_begin` is a host copy of the offsets of that side's slices.
  BundleCutter(const SomeLayout& layout, Side side, const Index* slice_begin,
               const std::vector<Index>& level_begin, const BundleShape& shape)
      : layout_(layout), side_(side), slice_begin_(slice_begin), level_begin_(level_begin), shape_(shape) {}

  /// Appends the bundles of the levels [first, last), in the order of the pass.
  std::vector<BundleLaunch> cut(Index first, Index last, bool is_deep, std::vector<Bundle>& bundles) const {
    std::vector<BundleLaunch> launches;
    // A row of each step from team to team. A team sleeps until the pass is three steps away, since earlier
    // polls would only crowd the cache. All rows of a panel poll the same few lines, so those sleep until the
    // step before.
    std::vector<Index> steps(3, -1);
    for (Index done = 0; done < last - first;) {
      const auto before = static_cast<Index>(bundles.size());
      const Index level = side_ == lower ? first + done : last - 1 - done;
      const int panel = panel_of(level);
      const Index levels = is_deep ? levels_that_fit(level, last - first - done) : 1;
      if (levels > 1) {
        const Index lowest = side_ == lower ? level : level - levels + 1;
        const Index begin = level_begin_[lowest], end = level_begin_[lowest + levels];
        bundles.push_back(bundle(begin, end, lanes_for(width(begin, end)), lowest, levels));
      } else {
        cut_level(level, bundles);
      }
      done += larger<Index>(levels, 1);

      if (panel < 0 || launches.empty() || launches.back().panel != panel)
        steps.push_back(bundles[before].begin);
      const Index count = static_cast<Index>(bundles.size()) - before;
      for (Index k = before; k < before + count; ++k)
        bundles[k].gate = steps[steps.size() - (panel < 0 ? 4 : 2)];
      if (count == 1 && !launches.empty() && launches.back().is_chain && launches.back().panel == panel) {
        ++launches.back().count;
      } else {
        launches.push_back({before, count, is_deep && count == 1, panel});
      }
    }
    return launches;
  }

 private:
  static constexpr Index height = SomeLayout::height;

  int panel_of(Index level) const {
    const std::vector<Panel>& panels = layout_.panels_on_host;
    const Index p = level_begin_[level];
    const auto found = std::partition_point(
        panels.begin(), panels.end(), [p](const Panel& panel) { return panel.begin + panel.rows <= p; });
    return found != panels.end() && found->begin <= p ? static_cast<int>(found - panels.begin()) : -1;
  }

  /// The most entries in a long row at [begin, end).
  Index longest(Index begin, Index end) const {
    const std::vector<LongRow>& rows = layout_.long_rows_on_host;
    const auto among = long_rows_between(rows, begin, end);
    Index most = 0;
    for (Index i = among.first; i < among.second; ++i)
      most = larger(most, rows[i].entries_end[side_] - rows[i].entries_begin[side_]);
    return most;
  }

  /// The same for any row.
  Index width(Index begin, Index end) const {
    Index most = longest(begin, end);
    for (Index slice = begin / height; slice * height < end; ++slice)
      most = larger(most, (slice_begin_[slice + 1] - slice_begin_[slice]) / height);
    return most;
  }

  Index lanes_for(Index entries) const {
    return smaller<Index>(ceil_power_of_two(divide_up(entries, entries_per_lane)), shape_.most_lanes);
  }

  Bundle bundle(Index begin, Index end, Index lanes, Index first_level, Index levels) const {
    const auto among = long_rows_between(layout_.long_rows_on_host, begin, end);
    return {begin,       static_cast<int>(end - begin), ceil_log2(lanes),      -1,
            first_level, static_cast<int>(levels),      panel_of(first_level), among.first,
            among.second};
  }

  /// From `level` on, in the direction of the pass, and outside any panel.
  Index levels_that_fit(Index level, Index most) const {
    Index rows = 0, widest = 0, levels = 0;
    for (; levels < most && panel_of(level) < 0; ++levels, level += side_ == lower ? 1 : -1) {
      rows += level_begin_[level + 1] - level_begin_[level];
      if (rows > shape_.threads) break;
      widest = larger(widest, width(level_begin_[level], level_begin_[level + 1]));
      if (rows * lanes_for(widest) > shape_.threads) break;
    }
    return levels;
  }

  /// Each bundle gets the fewest lanes that hold its rows, and ends where its loads stay aligned.
  void cut_level(Index level, std::vector<Bundle>& bundles) const {
    const Index first = level_begin_[level], last = level_begin_[level + 1];
    const Index least = panel_of(level) < 0 ? 1 : shape_.most_lanes;
    for (Index begin = first; begin < last; begin += bundles.back().rows) {
      for (Index lanes = least;; lanes *= 2) {
        const Index rows = shape_.threads / lanes;
        const Index end = begin + rows >= last ? last : begin + rows - (begin + rows) % smaller(rows, height);
        const bool is_crowded = 2 * lanes * (last - first) > shape_.threads_for_a_level;
        if (lanes_for(is_crowded ? longest(begin, end) : width(begin, end)) > lanes) continue;
        bundles.push_back(bundle(begin, end, lanes, level, 1));
        break;
      }
    }
  }

  const SomeLayout& layout_;
  Side side_;
  const Index* slice_begin_;
  const std::vector<Index>& level_begin_;
  BundleShape shape_;
};

}  // namespace seidel::detail
