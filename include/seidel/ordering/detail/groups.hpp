// Rows in groups: colors, levels, clusters or blocks.
#pragma once

#include <algorithm>
#include <numeric>
#include <seidel/support/detail/integers.hpp>
#include <vector>

namespace seidel::detail {

/// Group g has the members from offsets[g] up to offsets[g + 1].
template <class Ordinal>
struct Groups {
  std::vector<Ordinal> members;
  std::vector<Index> offsets{0};

  Index count() const { return static_cast<Index>(offsets.size()) - 1; }
  Index size(Index group) const { return offsets[group + 1] - offsets[group]; }
  const Ordinal* begin(Index group) const { return members.data() + offsets[group]; }
  const Ordinal* end(Index group) const { return begin(group + 1); }
  void close_group() { offsets.push_back(static_cast<Index>(members.size())); }

  /// The groups from last to first, each as it is.
  Groups reversed() const {
    Groups turned;
    turned.members.reserve(members.size());
    for (Index group = count() - 1; group >= 0; --group) {
      turned.members.insert(turned.members.end(), members.begin() + offsets[group],
                            members.begin() + offsets[group + 1]);
      turned.close_group();
    }
    return turned;
  }

  void append(const Groups& more) {
    const Index before = offsets.back();
    members.insert(members.end(), more.members.begin(), more.members.end());
    for (Index group = 1; group <= more.count(); ++group) offsets.push_back(before + more.offsets[group]);
  }
};

template <class Ordinal>
std::vector<Ordinal> first_integers(Index count) {
  std::vector<Ordinal> integers(count);
  std::iota(integers.begin(), integers.end(), Ordinal{0});
  return integers;
}

/// The offsets of one group of that size, or of none if it would be empty.
inline std::vector<Index> single_group(Index size) {
  return size > 0 ? std::vector<Index>{0, size} : std::vector<Index>{0};
}

/// `size` divides the number of members.
template <class Ordinal>
Groups<Ordinal> equal_groups(std::vector<Ordinal> members, Index size) {
  Groups<Ordinal> groups{std::move(members)};
  for (Index end = size; end <= static_cast<Index>(groups.members.size()); end += size) {
    groups.offsets.push_back(end);
  }
  return groups;
}

/// The rows by label, and within a label by number. `labels` uses every number from 0 to its largest.
template <class Ordinal>
Groups<Ordinal> group_by(const std::vector<Ordinal>& labels) {
  const std::size_t count = labels.empty() ? 0 : *std::max_element(labels.begin(), labels.end()) + 1;
  Groups<Ordinal> groups{std::vector<Ordinal>(labels.size()), std::vector<Index>(count + 1, 0)};
  for (const Ordinal label : labels) ++groups.offsets[label + 1];
  std::partial_sum(groups.offsets.begin(), groups.offsets.end(), groups.offsets.begin());
  std::vector<Index> next = groups.offsets;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    groups.members[next[labels[row]]++] = static_cast<Ordinal>(row);
  }
  return groups;
}

/// Renumbers labels from 0 without gaps, keeping their order.
template <class Ordinal>
std::vector<Ordinal> without_gaps(std::vector<Ordinal> labels) {
  std::vector<Ordinal> used = labels;
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Ordinal& label : labels) {
    label = static_cast<Ordinal>(std::lower_bound(used.begin(), used.end(), label) - used.begin());
  }
  return labels;
}

}  // namespace seidel::detail
