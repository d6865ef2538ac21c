// From GaussSeidelOptions to the order of the rows and the schedule that keeps it.
#pragma once

#include <seidel/launch/detail/progress.hpp>
#include <seidel/ordering/detail/clusters.hpp>
#include <seidel/ordering/detail/first_fit.hpp>
#include <seidel/ordering/detail/levels.hpp>
#include <seidel/ordering/detail/tile_groups.hpp>
#include <seidel/ordering/detail/tiles.hpp>
#include <seidel/prepared/detail/bundles.hpp>
#include <seidel/prepared/detail/format.hpp>
#include <seidel/smoother/detail/order_options.hpp>
#include <seidel/smoother/options.hpp>
#include <seidel/sparse/bsr.hpp>

namespace seidel::detail {

template <class Memory, class Space, class Ordinal, class Offset, class Coloring>
Groups<Ordinal> color(const char* call, const Space& space, const HostPattern<Ordinal, Offset>& A,
                      const Coloring& coloring) {
  return group_by(coloring ? accept_colors(call, A, run_labeling<Memory>(space, A, coloring))
                           : first_fit_colors<Ordinal>(A));
}

/// Works on the swept rows alone, numbered from 0 in the order of their list.
template <class Stored, class Options>
class OrderChooser {
 public:
  using Ordinal = typename Stored::ordinal_type;
  using Space = typename Stored::execution_space;
  using Pattern = HostPattern<Ordinal, typename Stored::offset_type>;
  using Rows = RowOrder<Ordinal>;

  OrderChooser(const char* call, const Space& space, const Pattern& A, const Options& options,
               Index long_row_threshold)
      : call_(call),
        space_(space),
        whole_(A),
        options_(options),
        threshold_(long_row_threshold),
        dense_length_(options.ordering == Ordering::cluster
                          ? larger<Index>(64, 4 * divide_up(length(A.entries), larger<Index>(A.num_rows, 1)))
                          : automatic_long_row_threshold(A.num_rows, length(A.entries))),
        list_(listed_rows()),
        swept_(list_ ? contract(space, A, equal_groups(*list_, 1)) : A) {}

  Rows choose() const {
    Rows chosen = choose_among_swept();
    if (!list_) return chosen;
    std::vector<char> is_swept(whole_.num_rows, 0);
    std::vector<Ordinal> reported, by_position;
    for (Index p = 0; p < swept_.num_rows; ++p) {
      is_swept[reported.emplace_back((*list_)[chosen.reported(p)])] = 1;
      by_position.push_back((*list_)[chosen.by_position(p)]);
    }
    for (Index row = 0; row < whole_.num_rows; ++row) {
      if (is_swept[row] == 0) by_position.push_back(static_cast<Ordinal>(row));
    }
    chosen.reported = host_array("seidel::GaussSeidel::order", reported);
    chosen.by_position = host_array("seidel::Layout::order", by_position);
    return chosen;
  }

 private:
  using Memory = typename Stored::memory_space;
  static constexpr Index default_cluster_size = 8;

  std::optional<std::vector<Ordinal>> listed_rows() const {
    if (options_.order) return accept_rows(call_, "order", whole_.num_rows, to_host(space_, *options_.order));
    if (!options_.subset) return std::nullopt;
    std::vector<Ordinal> rows =
        accept_rows(call_, "subset", whole_.num_rows, to_host(space_, *options_.subset));
    std::sort(rows.begin(), rows.end());
    return rows;
  }

  Index row_length(Index row) const {
    return whole_.row_length(list_ ? static_cast<Index>((*list_)[row]) : row);
  }

  /// Not by long_row_threshold, which must not change the order. Clusters have no upper limit for it, so
  /// that a matrix whose rows are all long still gets some.
  bool is_dense(Index row) const { return row_length(row) > dense_length_; }

  bool has_row_above(Index entries, const Groups<Ordinal>& groups, Index group) const {
    return std::any_of(groups.begin(group), groups.end(group),
                       [&](Index row) { return row_length(row) > entries; });
  }

  Rows choose_among_swept() const {
    const Index rows = swept_.num_rows;
    if (options_.order || options_.ordering == Ordering::natural) return as_numbered();
    if (options_.ordering == Ordering::cluster) return by_clusters(find_clusters());
    if (options_.block_size > 1)
      return by_clusters(equal_groups(first_integers<Ordinal>(rows), options_.block_size));
    if (options_.ordering == Ordering::automatic && !options_.colors && !options_.coloring && rows > 0)
      return for_backend();
    return by_colors(
        in_order(options_.colors ? given_colors() : color<Memory>(call_, space_, swept_, options_.coloring)));
  }

  Groups<Ordinal> in_order(Groups<Ordinal> colors) const {
    if (options_.color_order == ColorOrder::descending) return colors.reversed();
    return colors;
  }

  Groups<Ordinal> given_colors() const {
    const std::vector<Ordinal> colors = accept_colors(call_, whole_, to_host(space_, *options_.colors));
    if (!list_) return group_by(colors);
    std::vector<Ordinal> swept_colors = *list_;
    for (Ordinal& entry : swept_colors) entry = colors[entry];
    return group_by(without_gaps(swept_colors));
  }

  Groups<Ordinal> find_clusters() const {
    if (options_.clustering) {
      return group_by(accept_labels(call_, "cluster", swept_.num_rows,
                                    run_labeling<Memory>(space_, swept_, options_.clustering)));
    }
    return grow_clusters<Ordinal>(swept_,
                                  options_.cluster_size > 0 ? options_.cluster_size : default_cluster_size,
                                  [&](Index row) { return is_dense(row); });
  }

  Rows for_backend() const {
    if constexpr (Backend<Space>::sweeps_tiles) {
      if (tiles_for_a_color(swept_.num_rows * swept_.node_size, swept_.work()) == 1)
        return single_tile<Ordinal>(space_, swept_);
      // Colors keep all threads busy, but they repay their launches only on a large matrix.
      const bool is_large = swept_.work() > 64 * Backend<Space>::entries_for_a_launch;
      const auto map = find_tiles<Ordinal>(
          space_, swept_, [this](Index row) { return is_dense(row); }, is_large ? 3 : 1.5);
      if (map)
        return with_dense_rows_colored(
            order_by_tiles(space_, swept_, *map, options_.color_order == ColorOrder::descending));
      if (!is_large) return single_tile<Ordinal>(space_, swept_);
    }
    std::vector<Ordinal> dense, others;
    for (Index row = 0; row < swept_.num_rows; ++row)
      (is_dense(row) ? dense : others).push_back(static_cast<Ordinal>(row));
    Groups<Ordinal> colors = in_order(color_alone(others));
    colors.append(color_alone(dense));
    return by_colors(colors);
  }

  /// First-fit colors of some rows, in ascending order, as if there were no others.
  Groups<Ordinal> color_alone(const std::vector<Ordinal>& chosen) const {
    if (chosen.empty()) return {};
    if (static_cast<Index>(chosen.size()) == swept_.num_rows)
      return group_by(first_fit_colors<Ordinal>(swept_));
    const Groups<Ordinal> rows = equal_groups(chosen, 1);
    return rows_by_color(rows, group_by(first_fit_colors<Ordinal>(contract(space_, swept_, rows))));
  }

  Rows with_dense_rows_colored(Rows tiled) const {
    const Index begin = tiled.color_offsets.back();
    const Groups<Ordinal> colors =
        color_alone({tiled.reported.data() + begin, tiled.reported.data() + swept_.num_rows});
    std::copy(colors.members.begin(), colors.members.end(), tiled.reported.data() + begin);
    std::copy(colors.members.begin(), colors.members.end(), tiled.by_position.data() + begin);
    for (Index color = 1; color <= colors.count(); ++color)
      tiled.color_offsets.push_back(begin + colors.offsets[color]);
    append_levels(tiled.schedule, colors);
    return tiled;
  }

  /// On a CPU, levels of single rows would scatter each thread's reads, so it takes levels of whole runs.
  Rows as_numbered() const {
    const Groups<Ordinal> all{first_integers<Ordinal>(swept_.num_rows), single_group(swept_.num_rows)};
    const Groups<Ordinal> levels = find_levels(swept_, all.members);
    if constexpr (Backend<Space>::sweeps_tiles) {
      Rows tiled = in_runs();
      tiled.schedule.num_levels = levels.count();
      return reporting(all, std::move(tiled));
    } else {
      return reporting(all, by_colors(levels));
    }
  }

  Rows in_runs() const {
    if constexpr (!Backend<Space>::has_one_thread) {
      const Groups<Ordinal> runs = find_runs<Ordinal>(swept_);
      const Groups<Ordinal> levels =
          find_levels(contract(space_, swept_, runs), first_integers<Ordinal>(runs.count()));
      if (swept_.work() > levels.count() * Backend<Space>::entries_for_a_launch)
        return tile_groups(space_, swept_, runs, levels);
    }
    return single_tile<Ordinal>(space_, swept_);
  }

  Rows by_clusters(const Groups<Ordinal>& clusters) const {
    const Groups<Ordinal> colors =
        in_order(color<Memory>(call_, space_, contract(space_, swept_, clusters), options_.coloring));
    const Groups<Ordinal> by_color = rows_by_color(clusters, colors);
    Rows rows;
    if constexpr (Backend<Space>::sweeps_tiles) {
      rows = tile_groups(space_, swept_, clusters, colors);
    } else {
      // A long row's pieces need a launch after the rows that it reads, so it cannot lie inside a chain.
      bool takes_levels = swept_.num_rows < Backend<Space>::rows_for_chains * colors.count();
      for (Index c = 0; c < clusters.count() && !takes_levels; ++c)
        takes_levels = clusters.size(c) > 1 && has_row_above(threshold_, clusters, c);
      if (takes_levels) return reporting(by_color, by_colors(find_levels(swept_, by_color.members)));
      rows.by_position = allocate_on_host<Ordinal>("seidel::Layout::order", swept_.num_rows);
      rows.schedule =
          chain_clusters(clusters, colors, Backend<Space>::clusters_in_a_chain, rows.by_position.data());
    }
    rows.schedule.num_levels = count_cluster_levels(clusters, colors);
    return reporting(by_color, std::move(rows));
  }

  Rows by_colors(const Groups<Ordinal>& colors) const {
    const auto order = host_array("seidel::Layout::order", colors.members);
    Rows rows{order, order, colors.offsets, {}};
    append_levels(rows.schedule, colors);
    return rows;
  }

  /// For rows whose schedule gives the same result as a sweep in the order of `by_color`.
  static Rows reporting(const Groups<Ordinal>& by_color, Rows rows) {
    const bool is_same =
        std::equal(by_color.members.begin(), by_color.members.end(), rows.by_position.data());
    rows.reported = is_same ? rows.by_position : host_array("seidel::GaussSeidel::order", by_color.members);
    rows.color_offsets = by_color.offsets;
    return rows;
  }

  void append_levels(Schedule& schedule, const Groups<Ordinal>& levels) const {
    std::vector<Index> offsets = levels.offsets;
    for (Index& offset : offsets) offset += schedule.level_begin.back();
    if constexpr (Backend<Space>::sweeps_tiles) {
      add_levels(schedule, offsets, StageKind::tiles, Backend<Space>::slice_height, [&](Index level) {
        Index entries = 0;
        return std::any_of(levels.begin(level), levels.end(level), [&](Index row) {
          return (entries += row_length(row) * swept_.node_size * swept_.node_size) >=
                 Backend<Space>::entries_for_a_launch;
        });
      });
    } else {
      add_levels_in_bundles<Space>(schedule, offsets, [&](Index level) {
        return has_row_above(larger(threshold_, longest_bundled_row), levels, level);
      });
    }
  }

  const char* call_;
  const Space& space_;
  const Pattern& whole_;
  const Options& options_;
  Index threshold_, dense_length_;
  std::optional<std::vector<Ordinal>> list_;
  Pattern swept_;
};

}  // namespace seidel::detail
