// Tiles for a matrix whose numbering keeps neighbors close. The rows are cut into slabs, and where there
// would be too few of those, each is cut across into strips.
#pragma once

#include <seidel/ordering/detail/contract.hpp>
#include <seidel/ordering/detail/tile_map.hpp>

namespace seidel::detail {

/// How far from the diagonal a row reaches, at the given tenth of a sample sorted by that.
template <class Pattern>
Index sampled_reach(const Pattern& A, Index tenth) {
  std::vector<Index> reaches;
  for (Index sample = 0; sample < 250; ++sample) {
    const auto row = static_cast<Index>(mix(sample, 0) % A.num_rows);
    Index& reach = reaches.emplace_back(0);
    if (A.row_length(row) > 4096) continue;
    A.for_each_neighbor(row, [&](Index other) { reach = larger(reach, larger(other - row, row - other)); });
  }
  const auto chosen = reaches.begin() + 25 * tenth;
  std::nth_element(reaches.begin(), chosen, reaches.end());
  return *chosen;
}

/// Writes the rows [begin, end) breadth first. Returns the most that waited at once, which is the width of
/// the front.
template <class Ordinal, class Pattern>
Index breadth_first(const Pattern& A, Index begin, Index end, Ordinal* rows) {
  std::vector<char> is_listed(end - begin, 0);
  Index listed = 0, widest = 0;
  const auto list = [&](Index row) {
    if (row < begin || row >= end || is_listed[row - begin] != 0) return;
    is_listed[row - begin] = 1;
    rows[listed++] = static_cast<Ordinal>(row);
  };
  for (Index next = 0, seed = begin; next < end - begin; ++next) {
    for (; next == listed && seed < end; ++seed) list(seed);
    A.for_each_neighbor(rows[next], list);
    widest = larger(widest, listed - next);
  }
  return widest;
}

/// Groups the vertices of a graph into slabs or strips, about `wanted` for each color. `parities` gets the
/// color that each should have, from the parities of its slab and of its strip.
template <class Ordinal, class Pattern>
Groups<Ordinal> cut_into_strips(const Pattern& graph, Index wanted, std::vector<Ordinal>& parities) {
  const Index reach = sampled_reach(graph, 9) + 1;
  const Index most_slabs =
      floor_power_of_two(static_cast<int>(std::clamp<Index>(4 * graph.num_rows / (5 * reach), 1, 4096)));
  const bool has_strips = most_slabs < 2 * wanted;
  const Parts slabs{graph.num_rows, has_strips ? smaller(most_slabs, wanted) : 2 * wanted};
  Groups<Ordinal> tiles{first_integers<Ordinal>(graph.num_rows)};
  for (Index slab = 0; slab < slabs.count; ++slab) {
    Parts strips{slabs.end(slab) - slabs.begin(slab), 1};
    if (has_strips) {
      const Index front =
          breadth_first(graph, slabs.begin(slab), slabs.end(slab), tiles.members.data() + slabs.begin(slab));
      strips.count = std::clamp<Index>(strips.items / larger<Index>(front, 1), 1, 4 * wanted / slabs.count);
    }
    for (Index strip = 0; strip < strips.count; ++strip) {
      tiles.offsets.push_back(slabs.begin(slab) + strips.end(strip));
      parities.push_back(static_cast<Ordinal>(2 * (slab % 2) + strip % 2));
    }
  }
  return tiles;
}

/// It works on segments: short runs of rows, whose graph is small enough for one thread.
template <class Ordinal, class Space, class Pattern, class IsDense>
TileMap<Ordinal> cut_slabs(const Space& space, const Pattern& A, const IsDense& is_dense, Index wanted) {
  const Index size = std::clamp<Index>(A.num_rows / 8192, 8, 128), segments = divide_up(A.num_rows, size);
  const auto label = allocate_on_host<Ordinal>("seidel::Tiles::tile_of", A.num_rows);
  const auto relabel = [&](const auto& label_of) {
    for_each_on_host(space, "seidel::Tiles::label", Parts::of(segments, A.num_rows), [&](Index segment) {
      for (Index row = segment * size, end = smaller(row + size, A.num_rows); row < end; ++row)
        label(row) = static_cast<Ordinal>(label_of(segment, row));
    });
  };
  std::vector<Index> members(segments);
  relabel([&](Index segment, Index row) {
    members[segment] += is_dense(row) ? 0 : 1;
    return is_dense(row) ? segments : segment;
  });
  const Pattern graph = contract(space, A, segments, label.data(), [&](Index segment, const auto& visit) {
    for (Index row = segment * size, end = smaller(row + size, A.num_rows); row < end; ++row) {
      if (static_cast<Index>(label(row)) == segment) visit(row);
    }
  });

  std::vector<Ordinal> parities;
  const Groups<Ordinal> tiles = cut_into_strips(graph, wanted, parities);
  std::vector<Index> tile_of(segments + 1, tiles.count()), sizes(tiles.count());
  for (Index tile = 0; tile < tiles.count(); ++tile)
    std::for_each(tiles.begin(tile), tiles.end(tile), [&](Index segment) { tile_of[segment] = tile; });
  TileContacts contacts(tiles.count());
  for (Index segment = 0; segment < segments; ++segment) {
    sizes[tile_of[segment]] += members[segment];
    graph.for_each_neighbor(segment, [&](Index other) { contacts.add(tile_of[segment], tile_of[other]); });
  }
  relabel([&](Index /*segment*/, Index row) { return tile_of[label(row)]; });
  return {label, sizes, contacts.color(parities)};
}

}  // namespace seidel::detail
