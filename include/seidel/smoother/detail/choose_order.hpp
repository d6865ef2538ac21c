// From GaussSeidelOptions to the order of the rows and the schedule that keeps it.
#pragma once

#include <seidel/launch/detail/progress.hpp>
#include <seidel/ordering/detail/clusters.hpp>
#include <seidel/ordering/detail/first_fit.hpp>
#include <seidel/ordering/detail/levels.hpp>
#include <seidel/ordering/detail/tiles.hpp>
#include <seidel/prepared/detail/format.hpp>
#include <seidel/smoother/options.hpp>
#include <seidel/sparse/bsr.hpp>

namespace seidel::detail {

/// The option's or the matrix's; each may be 0 for none.
inline Index agreed_block_size(const char* call, Index option, Index matrix) {
  if (option != 0 && matrix != 0 && option != matrix) {
    fail(call, "block_size is ", option, ", but the matrix has blocks of size ", matrix, "; leave it 0");
  }
  return option != 0 ? option : matrix;
}

template <class Options>
void check_order_options(const char* call, const Options& options, Index rows) {
  const auto refuse = [&](bool is_set, const char* what) {
    if (is_set) fail(call, what);
  };
  const bool is_cluster = options.ordering == Ordering::cluster;
  const bool is_colored = !options.order && options.ordering != Ordering::natural;
  refuse(options.order && (is_cluster || options.ordering == Ordering::multicolor),
         "order is the whole ordering; leave `ordering` automatic, or pass the rows as a subset");
  refuse(options.order && options.subset, "order already says which rows are swept; set it or subset");
  refuse((options.colors || options.coloring) && !is_colored,
         "colors and coloring cannot apply to the natural order or to the caller's");
  refuse(options.color_order != ColorOrder::ascending && !is_colored,
         "color_order cannot apply to the natural order or to the caller's");
  refuse(options.colors && options.coloring, "set colors or coloring, not both");
  refuse(options.colors && (is_cluster || options.block_size > 1),
         "colors are for single rows; color clusters and blocks with `coloring`");
  refuse((options.cluster_size != 0 || options.clustering) && !is_cluster,
         "cluster_size and clustering need ordering = Ordering::cluster");
  refuse(options.cluster_size != 0 && options.clustering,
         "cluster_size cannot apply to the caller's clustering");
  refuse(options.block_size > 1 && (is_cluster || options.order || options.subset),
         "block_size cannot be combined with clusters, an order or a subset");
  if (options.cluster_size < 0)
    fail(call, "cluster_size is ", options.cluster_size, "; use 0 for the default");
  if (options.block_size != 0) check_block_size(call, options.block_size, rows);
}

template <class Memory, class Space, class Ordinal, class Offset, class Coloring>
Groups<Ordinal> color(const char* call, const Space& space, const HostPattern<Ordinal, Offset>& A,
                      const Coloring& coloring) {
  return group_by(coloring ? accept_colors(call, A, run_labeling<Memory>(space, A, coloring))
                           : first_fit_colors<Ordinal>(A));
}

template <class Ordinal>
struct ChosenOrder {
  Groups<Ordinal> by_color;    // the order that the sweep equals
  Schedule<Ordinal> schedule;  // its rows end with those that are not swept
};

/// Works on the swept rows alone, numbered from 0 in the order of their list.
template <class Stored, class Options>
class OrderChooser {
 public:
  using Ordinal = typename Stored::ordinal_type;
  using Space = typename Stored::execution_space;
  using Pattern = HostPattern<Ordinal, typename Stored::offset_type>;

  /// `threads_wait` allows sync-free stages.
  OrderChooser(const char* call, const Space& space, const Pattern& A, const Options& options,
               Index long_row_threshold, bool threads_wait)
      : call_(call),
        space_(space),
        whole_(A),
        options_(options),
        threshold_(long_row_threshold),
        dense_length_(options.ordering == Ordering::cluster
                          ? larger<Index>(64, 4 * divide_up(length(A.entries), larger<Index>(A.num_rows, 1)))
                          : automatic_long_row_threshold(A.num_rows, length(A.entries))),
        threads_wait_(threads_wait),
        list_(listed_rows()),
        swept_(list_ ? contract(A, equal_groups(*list_, 1)) : A) {}

  ChosenOrder<Ordinal> choose() const {
    ChosenOrder<Ordinal> chosen = choose_among_swept();
    if (!list_) return chosen;
    std::vector<char> is_swept(whole_.num_rows, 0);
    for (Ordinal& row : chosen.by_color.members) is_swept[row = (*list_)[row]] = 1;
    for (Ordinal& row : chosen.schedule.rows) row = (*list_)[row];
    for (Index row = 0; row < whole_.num_rows; ++row) {
      if (is_swept[row] == 0) chosen.schedule.rows.push_back(static_cast<Ordinal>(row));
    }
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

  bool has_long_row(const Groups<Ordinal>& groups, Index group) const {
    const auto first = groups.members.begin() + groups.offsets[group];
    return std::any_of(first, first + groups.size(group),
                       [&](Index row) { return row_length(row) > threshold_; });
  }

  ChosenOrder<Ordinal> choose_among_swept() const {
    const Index rows = swept_.num_rows;
    if (options_.order || options_.ordering == Ordering::natural) {
      const Groups<Ordinal> as_numbered{first_integers<Ordinal>(rows), single_group(rows)};
      if constexpr (Backend<Space>::has_one_thread) return on_one_thread(as_numbered);
      return by_levels(as_numbered);
    }
    if (options_.ordering == Ordering::cluster) return by_clusters(find_clusters());
    if (options_.block_size > 1)
      return by_clusters(equal_groups(first_integers<Ordinal>(rows), options_.block_size));
    if (options_.ordering == Ordering::automatic && !options_.colors && !options_.coloring && rows > 0) {
      if (auto chosen = try_for_backend()) return std::move(*chosen);
    }
    const Groups<Ordinal> colors =
        in_order(options_.colors ? given_colors() : color<Memory>(call_, space_, swept_, options_.coloring));
    return {colors, schedule_of(colors)};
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

  /// Nothing where multicolor is the choice.
  std::optional<ChosenOrder<Ordinal>> try_for_backend() const {
    if constexpr (Backend<Space>::sweeps_tiles) {
      return try_tiles();
    } else {
      const Groups<Ordinal> dense_rows = color_alone([&](Index row) { return is_dense(row); });
      if (dense_rows.count() == 0) return std::nullopt;
      Groups<Ordinal> colors = in_order(color_alone([&](Index row) { return !is_dense(row); }));
      colors.append(dense_rows);
      return ChosenOrder<Ordinal>{colors, schedule_of(colors)};
    }
  }

  /// First-fit colors of some rows, as if there were no others.
  template <class IsChosen>
  Groups<Ordinal> color_alone(const IsChosen& is_chosen) const {
    auto rows = cut_tiles<Ordinal>(swept_.num_rows, 1, [&](Index row) { return !is_chosen(row); });
    if (rows.count() == 0) return rows;
    return rows_by_color(rows, group_by(first_fit_colors<Ordinal>(contract(swept_, rows))));
  }

  /// Dense rows would join every tile to every other, so they come last. Nothing if few tiles could run at
  /// once.
  std::optional<ChosenOrder<Ordinal>> try_tiles() const {
    constexpr int height = Backend<Space>::slice_height;
    const Index size = divide_up(tile_size_for(swept_.num_rows, typical_reach(swept_)), height) * height;
    if (swept_.num_rows < 4 * size) return std::nullopt;
    const auto tiles = cut_tiles<Ordinal>(swept_.num_rows, size, [&](Index row) { return is_dense(row); });
    const auto colors = in_order(group_by(first_fit_colors<Ordinal>(contract(swept_, tiles))));
    if (tiles.count() < (swept_.num_rows < 65536 ? 3 : 6) * colors.count()) return std::nullopt;
    ChosenOrder<Ordinal> chosen{rows_by_color(tiles, colors)};
    chosen.schedule = schedule_tiles(space_, swept_, tiles, colors, chosen.by_color, height);

    const Groups<Ordinal> dense_rows = color_alone([&](Index row) { return is_dense(row); });
    chosen.by_color.append(dense_rows);
    for (Index color = 0; color < dense_rows.count(); ++color)
      chosen.schedule.add_stage(dense_rows.members.begin() + dense_rows.offsets[color],
                                dense_rows.members.begin() + dense_rows.offsets[color + 1]);
    for (Index tile = 0; tile < tiles.count(); ++tile) {
      if (has_long_row(tiles, tile)) return by_levels(chosen.by_color);
    }
    return chosen;
  }

  /// Levels would only scatter one thread's reads. It takes tiles in turn, and each long row is one.
  ChosenOrder<Ordinal> on_one_thread(const Groups<Ordinal>& as_numbered) const {
    const auto is_long = [&](Index row) { return row_length(row) > threshold_; };
    Groups<Ordinal> tiles{as_numbered.members};
    for (Index end = 1; end <= swept_.num_rows; ++end) {
      if (end == swept_.num_rows || is_long(end - 1) || is_long(end)) tiles.offsets.push_back(end);
    }
    const Groups<Ordinal> turns = equal_groups(first_integers<Ordinal>(tiles.count()), 1);
    ChosenOrder<Ordinal> chosen{
        as_numbered, schedule_tiles(space_, swept_, tiles, turns, tiles, Backend<Space>::slice_height)};
    chosen.schedule.num_levels = find_levels(swept_, as_numbered.members).count();
    return chosen;
  }

  /// A long row's pieces need a launch after the rows that it reads, so it cannot lie inside a chain.
  ChosenOrder<Ordinal> by_clusters(const Groups<Ordinal>& clusters) const {
    const Groups<Ordinal> colors =
        in_order(color<Memory>(call_, space_, contract(swept_, clusters), options_.coloring));
    for (Index c = 0; c < clusters.count(); ++c) {
      if (clusters.size(c) > 1 && has_long_row(clusters, c))
        return by_levels(rows_by_color(clusters, colors));
    }
    return {rows_by_color(clusters, colors),
            schedule_clusters(clusters, colors, Backend<Space>::clusters_in_a_chain)};
  }

  ChosenOrder<Ordinal> by_levels(const Groups<Ordinal>& by_color) const {
    return {by_color, schedule_of(find_levels(swept_, by_color.members))};
  }

  Schedule<Ordinal> schedule_of(const Groups<Ordinal>& levels) const {
    return schedule_levels(levels, threads_wait_, [&](Index level) { return has_long_row(levels, level); });
  }

  const char* call_;
  const Space& space_;
  const Pattern& whole_;
  const Options& options_;
  Index threshold_, dense_length_;
  bool threads_wait_;
  std::optional<std::vector<Ordinal>> list_;
  Pattern swept_;
};

}  // namespace seidel::detail
