// The graph of groups of rows.
#pragma once

#include <array>
#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/ordering/detail/groups.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>

namespace seidel::detail {

/// Drops most repeats of an edge, at the price of one small table.
class RecentEdges {
 public:
  bool is_new(Index from, Index to) {
    Edge& seen = edges_[to % size];
    if (seen.from == from && seen.to == to) return false;
    seen = {from, to};
    return true;
  }

 private:
  static constexpr std::size_t size = 1024;
  struct Edge {
    Index from = -1, to = -1;
  };
  std::array<Edge, size> edges_;
};

/// The pattern with a row for each of `count` groups, which lists the other groups that it reads, a few of
/// them more than once. group_of[row] is `count` for a row in no group. Such rows, and ghosts, are left out.
template <class Space, class Ordinal, class Offset, class ForEachMember>
HostPattern<Ordinal, Offset> contract(const Space& space, const HostPattern<Ordinal, Offset>& A, Index count,
                                      const Ordinal* group_of, const ForEachMember& for_each_member) {
  const Parts parts = Parts::of(count, length(A.entries));
  const auto row_map = allocate_on_host<Offset>("seidel::contract::row_map", count + 1);
  std::vector<std::vector<Ordinal>> lists(parts.count);
  run_host_tasks(space, "seidel::contract::list", parts.count, [&](Index part) {
    RecentEdges recent;
    std::vector<Ordinal> list;
    for (Index group = parts.begin(part), end = parts.end(part); group < end; ++group) {
      row_map(group) = static_cast<Offset>(list.size());
      for_each_member(group, [&](Index member) {
        A.for_each_neighbor(member, [&](Index row) {
          const auto other = static_cast<Index>(group_of[row]);
          if (recent.is_new(group, other) && other != group && other != count) list.push_back(group_of[row]);
        });
      });
    }
    lists[part] = std::move(list);
  });

  std::vector<Index> before{0};
  for (const auto& list : lists) before.push_back(before.back() + static_cast<Index>(list.size()));
  const auto entries = allocate_on_host<Ordinal>("seidel::contract::entries", before.back());
  row_map(count) = static_cast<Offset>(before.back());
  run_host_tasks(space, "seidel::contract::join", parts.count, [&](Index part) {
    std::copy(lists[part].begin(), lists[part].end(), entries.data() + before[part]);
    for (Index group = parts.begin(part), end = parts.end(part); group < end; ++group)
      row_map(group) += static_cast<Offset>(before[part]);
  });
  return {count, row_map, entries};
}

template <class Space, class Ordinal, class Offset>
HostPattern<Ordinal, Offset> contract(const Space& space, const HostPattern<Ordinal, Offset>& A,
                                      const Groups<Ordinal>& groups) {
  const auto group_of = allocate_on_host<Ordinal>("seidel::contract::group_of", A.num_rows);
  if (groups.offsets.back() < A.num_rows)
    std::fill_n(group_of.data(), A.num_rows, static_cast<Ordinal>(groups.count()));
  const auto for_each_member = [&](Index group, const auto& visit) {
    std::for_each(groups.begin(group), groups.end(group), visit);
  };
  for_each_on_host(space, "seidel::contract::group_of", Parts::of(groups.count(), A.num_rows),
                   [&](Index group) {
                     for_each_member(group, [&](Index row) { group_of(row) = static_cast<Ordinal>(group); });
                   });
  return contract(space, A, groups.count(), group_of.data(), for_each_member);
}

}  // namespace seidel::detail
