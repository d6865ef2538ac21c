// A CPU's tiles, found on the host whatever the backend.
#include <algorithm>
#include <seidel/io/model_problems.hpp>
#include <seidel/ordering/detail/tiles.hpp>
#include "common/device.hpp"

// A CPU that stands in for a GPU has no tiles.
#ifndef SEIDEL_STAND_IN
namespace tiles_test {

using namespace test;
namespace detail = seidel::detail;
using detail::Index;
using Host = Kokkos::DefaultHostExecutionSpace;
using Pattern = detail::HostPattern<int, int>;

Pattern model(const char* name) {
  return detail::host_pattern(Space(), seidel::model_problem(Space(), name));
}

Pattern shuffled(Random& random, const Pattern& A) {
  std::vector<int> order = detail::first_integers<int>(A.num_rows), number = order, row_map{0}, entries;
  std::shuffle(order.begin(), order.end(), random);
  for (int k = 0; k < A.num_rows; ++k) number[order[k]] = k;
  for (const int row : order) {
    for (Index k = A.begin(row); k < A.end(row); ++k) entries.push_back(number[A.column(k)]);
    row_map.push_back(static_cast<int>(entries.size()));
  }
  return {A.num_rows, detail::host_array("row_map", row_map), detail::host_array("entries", entries)};
}

/// Checks that no two tiles of a stage read each other, nor two rows of a slice that is taken at once, and
/// that the positions keep every pair of neighbors as the reported order has it. Returns the fewest tiles in
/// a stage.
Index expect_a_valid_schedule(const Pattern& A, const detail::TileMap<int>& map) {
  const auto rows = detail::order_by_tiles(Host(), A, map, false);
  const detail::Schedule& schedule = rows.schedule;
  std::vector<Index> place(A.num_rows, -1), position = place, tile = place, stage = place;
  for (Index p = 0; p < A.num_rows; ++p) place[rows.reported(p)] = position[rows.by_position(p)] = p;
  EXPECT_EQ(std::count(place.begin(), place.end(), -1) + std::count(position.begin(), position.end(), -1), 0);
  Index fewest = A.num_rows, faults = 0;
  for (const detail::Stage& own : schedule.stages) {
    fewest = std::min(fewest, own.chains_end - own.chains_begin);
    for (Index t = own.chains_begin; t < own.chains_end; ++t) {
      for (Index p = schedule.level_begin[t]; p < schedule.level_begin[t + 1]; ++p) {
        tile[rows.by_position(p)] = t;
        stage[rows.by_position(p)] = own.begin;
      }
    }
  }
  constexpr int height = detail::Backend<Host>::slice_height;
  for (Index i = 0; i < A.num_rows; ++i) {
    A.for_each_neighbor(i, [&](Index j) {
      const bool is_at_once = schedule.slice_kinds[position[i] / height] == detail::SliceKind::at_once;
      faults += (stage[i] == stage[j] && tile[i] != tile[j]) ||
                (place[i] < place[j]) != (position[i] < position[j]) ||
                (is_at_once && position[i] / height == position[j] / height);
    });
  }
  EXPECT_EQ(faults, 0);
  return fewest;
}

const auto no_row = [](Index /*row*/) { return false; };

TEST(Tiles, Keep64ThreadsBusyOnAMillionRows) {
  const Pattern A = model("poisson:100");
  const auto map = detail::find_tiles<int>(Host(), A, no_row, 1);
  ASSERT_TRUE(map);
  EXPECT_GT(map->parallelism(), 60);
  EXPECT_GE(expect_a_valid_schedule(A, *map), 64);
}

TEST(Tiles, ComeFromTheGraphWhereTheNumberingIsPoor) {
  Random random(171);
  const Pattern A = shuffled(random, model("mesh:32"));
  const auto map = detail::find_tiles<int>(Host(), A, no_row, 1);
  ASSERT_TRUE(map);
  EXPECT_GT(map->parallelism(), 12);
  expect_a_valid_schedule(A, *map);
}

TEST(Tiles, AreValidOnUnsymmetricPatternsWithGhostsAndEmptyRows) {
  Random random(172);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const Matrix matrix =
        random_matrix(random, {random_int(random, 1, 8 << trial), trial % 3, trial % 4, {}});
    const Pattern A = detail::host_pattern(Space(), to_csr(matrix));
    expect_a_valid_schedule(A, detail::grow_tiles<int>(Host(), A, no_row, 1 << trial % 4));
    expect_a_valid_schedule(A, detail::cut_slabs<int>(Host(), A, no_row, 1 << trial % 4));
  }
}

}  // namespace tiles_test
#endif
