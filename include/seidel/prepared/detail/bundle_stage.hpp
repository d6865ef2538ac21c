// The kernel for bundles. A lane loads its entries before their operands exist, so that a step from one level
// to the next costs only the trip of those operands.
//
// In a sync-free launch each row posts its new x, and the rows that read it poll for it: one store and one
// load, and no fence. Teams draw their bundles in the order of the pass, so a team waits only for teams that
// have started, and the earliest of them never waits.
#pragma once

#include <seidel/launch/detail/lane_sums.hpp>
#include <seidel/launch/detail/progress.hpp>
#include <seidel/prepared/detail/bundles.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/stored_matrix.hpp>

namespace seidel::detail {

/// What a launch does with the rows of a panel. A row first posts a guess, which leaves out the panel's other
/// rows. The inverse then turns the guesses into the part of the product that was left out.
enum class PanelStep { ignored, guess_only, whole };

template <class Space, class Stored, class Operation>
struct BundleStage {
  using Value = typename Operation::value_type;
  using Scalar = typename Stored::scalar_type;
  using Ordinal = typename Stored::ordinal_type;
  using Update = typename Operation::Update;
  using Lanes = LaneSums<Space, Value, GpuBackend::bundle_team_size>;
  using Entries = Chunk<Scalar, Ordinal, entries_per_lane>;
  static constexpr int height = Stored::Triangle::height;
  /// Whether the sync-free code is compiled. A CPU never chooses bundles, and has it for the tests.
  static constexpr bool may_wait = can_wait<Space> || Backend<Space>::sweeps_tiles;

  struct Pass {
    typename Stored::Triangle behind;
    Operation operation;
  };

  /// The teams from `turn` on take the pass back. The pass before it only posts.
  Pass passes[2];
  int turn;
  const Bundle* bundles;  // from the launch's first
  int bundles_per_team;
  const Index* level_begin;
  LongRowEntries<Scalar, Ordinal> long_rows;
  Ordinal zero_slot;
  PanelInverses<Scalar> inverses;
  PanelStep panel_step;
  PostSets<Value> posts;    // of the stage's rows, or of none if no team may wait
  PostSets<Value> guesses;  // of the rows of all panels
  Tickets tickets;
  bool reads_other_stages;  // or anything else that is not posted

  /// A thread's part of a bundle.
  struct Lane {
    const Lanes& sums;
    Ordinal position;
    int rank, bits;  // of 2^bits lanes for the row
    bool has_row;
    int set, first_set;       // of posts: its own, and those of the pass before the turn
    bool is_second, is_last;  // its pass

    KOKKOS_FUNCTION int lanes() const { return 1 << bits; }
    KOKKOS_FUNCTION bool leads() const { return has_row && rank == 0; }
  };

  template <bool is_deep, class... Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void run_team(const launch::Team<Space>& team, Scratch... scratch) const {
    const Ticket ticket = may_wait ? tickets.draw(team) : Ticket{team.league_rank(), 0};
    const Lanes sums(team, scratch...);
    const bool is_second = may_wait && ticket.number >= turn;
    const Pass& pass = passes[is_second ? 1 : 0];
    const auto take_rows = [&](const Bundle& bundle, Index first, int rows, int lane_bits) {
      const int row = team.team_rank() >> lane_bits, lanes = 1 << lane_bits;
      run<is_deep>(team, pass, bundle,
                   {sums, static_cast<Ordinal>(first + row), team.team_rank() & (lanes - 1), lane_bits,
                    row < rows, ticket.set(pass.operation.behind()), ticket.set(lower), is_second,
                    !may_wait || is_second || turn == team.league_size()});
    };
    if constexpr (is_deep) {
      const bool has_lanes = sums.can_sum() && team.team_size() % Backend<Space>::most_lanes_for_a_row == 0;
      int next = ticket.number * bundles_per_team, done = 0;
      for (const int last = next + bundles_per_team; next < last; team.team_barrier()) {
        // A team of another size than was asked for takes a bundle in parts.
        const Bundle& bundle = bundles[next];
        const int lane_bits = has_lanes ? bundle.lane_bits : 0;
        const int rows = smaller(team.team_size() >> lane_bits, bundle.rows - done);
        take_rows(bundle,
                  bundle.begin + (pass.operation.behind() == upper ? bundle.rows - done - rows : done), rows,
                  lane_bits);
        done = done + rows < bundle.rows ? done + rows : 0;
        next += done == 0 ? 1 : 0;
      }
    } else {
      const Bundle& bundle = bundles[ticket.number];
      take_rows(bundle, bundle.begin, bundle.rows, bundle.lane_bits);
    }
  }

  template <bool is_deep>
  KOKKOS_FORCEINLINE_FUNCTION void run(const launch::Team<Space>& team, const Pass& pass,
                                       const Bundle& bundle, const Lane& lane) const {
    const Operation& operation = pass.operation;
    const Ordinal p = lane.position;
    const auto own = may_wait ? posts.template open<Ordinal>(lane.set) : Posts<Value, Ordinal>{};
    const int levels = is_deep ? bundle.levels : 1;
    const int own_step = !lane.has_row ? -1 : is_deep ? step_of(bundle, operation.behind(), p) : 0;
    const int panel =
        !is_deep || panel_step == PanelStep::ignored || !inverses.are_accurate() ? -1 : bundle.panel;
    Share share = lane.has_row ? share_of(pass, bundle, lane) : Share{};
    auto row = lane.leads() ? operation.load(p) : typename Operation::Row{};
    Entries entries = take(pass, share, lane, panel);
    if (own.count > 0 && bundle.gate >= 0) {
      if (team.team_rank() == 0) own.await(static_cast<Ordinal>(bundle.gate));
      team.team_barrier();
    }
    if (lane.is_second && lane.leads()) row.x = posts.template open<Ordinal>(lane.first_set).await(p);
    const Update update = computed_now(operation.update(row));
    Value* const post = computed_now(own.count > 0 ? own.place(p) : nullptr);

    for (int step = 0; step < levels; ++step) {
      if (step > 0) team.team_barrier();
      Value sum{};
      while (step == own_step) {  // NOLINT(bugprone-infinite-loop): it ends with the share
        add_products(entries, operation, own, sum);
        if (share.next < 0) break;
        entries = take(pass, share, lane, panel);
      }
      sum = lane.sums.sum(sum, lane.lanes());
      if (panel >= 0)
        sum += within_panel(operation, inverses.panels[panel], lane, operation.value(update, sum));
      if (step == own_step && lane.leads() && (panel < 0 || panel_step == PanelStep::whole))
        finish(operation, post, is_deep ? bundle.panel : -1, lane, update, sum);
    }
  }

  /// First those with rows that are done before the launch, then those with the rows of the launch.
  KOKKOS_FORCEINLINE_FUNCTION void add_products(Entries& entries, const Operation& operation,
                                                const Posts<Value, Ordinal>& own, Value& sum) const {
    const auto is_done = [&](Ordinal slot) { return slot != zero_slot && !own.holds(slot); };
    if (!may_wait || reads_other_stages) {
      entries.add_products(operation.x, is_done, sum);
      SEIDEL_UNROLL(entries_per_lane)
      for (Ordinal& slot : entries.column) slot = is_done(slot) ? zero_slot : slot;
    }
    if (own.count > 0) own.add_products(entries, zero_slot, sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Operation& operation, Value* post, int panel,
                                          const Lane& lane, const Update& update, const Value& sum) const {
    const Ordinal p = lane.position;
    const Value value = operation.value(update, sum);
    if (post != nullptr) {
      Posted<Value>::post(post, value);
      posts.template open<Ordinal>(lane.set ^ 1).clear(p);
      if (panel >= 0) guesses_of(inverses.panels[panel], lane.set ^ 1).clear(p);
    }
    if (!lane.is_last) return;
    operation.x(p) = value;
    operation.store(p, update, value, sum);
  }

  /// A row's entries, in its slice or among the long rows'. A lane takes its chunks from the last to the
  /// first, since the first holds the entries whose operands come last.
  struct Share {
    Index begin = 0;
    int size = 0, next = 0;
    bool is_long = false;
  };

  KOKKOS_FUNCTION Share share_of(const Pass& pass, const Bundle& bundle, const Lane& lane) const {
    const Side side = pass.operation.behind();
    const LongRow* const row = long_rows.find(lane.position, bundle.first_long_row, bundle.last_long_row);
    const Index begin = row == nullptr ? pass.behind.row_begin(lane.position) : row->entries_begin[side];
    const auto size =
        static_cast<int>(row == nullptr ? pass.behind.width(lane.position) : row->entries_end[side] - begin);
    return {
        begin, size,
        ((larger(size - 1, 0) >> lane.bits) / entries_per_lane * entries_per_lane << lane.bits) + lane.rank,
        row != nullptr};
  }

  /// The next chunk, without the entries that read the given panel.
  KOKKOS_FORCEINLINE_FUNCTION Entries take(const Pass& pass, Share& share, const Lane& lane,
                                           int panel) const {
    const int spacing = share.is_long ? 1 : height,
              count = (share.size - share.next + lane.lanes() - 1) >> lane.bits;
    const Index k = share.begin + Index{share.next} * spacing;
    const Ordinal* const columns = (share.is_long ? long_rows.columns : pass.behind.columns) + k;
    Entries entries;
    if (share.is_long || pass.behind.singles == nullptr) {
      entries.template load<Space>(columns, (share.is_long ? long_rows.values : pass.behind.values) + k,
                                   count, spacing << lane.bits, zero_slot);
    } else {
      entries.template load<Space>(columns, pass.behind.singles + k, count, spacing << lane.bits, zero_slot);
    }
    share.next -= lane.lanes() * entries_per_lane;
    if (panel >= 0) {
      const Posts<Value, Ordinal> inside = guesses_of(inverses.panels[panel], 0);
      SEIDEL_UNROLL(entries_per_lane)
      for (int j = 0; j < entries_per_lane; ++j)
        entries.column[j] = inside.holds(entries.column[j]) ? zero_slot : entries.column[j];
    }
    return entries;
  }

  /// How many of the bundle's levels come before that of position p.
  KOKKOS_FUNCTION int step_of(const Bundle& bundle, Side behind, Index p) const {
    const Index* const ends = level_begin + bundle.first_level + 1;
    const auto level =
        static_cast<int>(first_where(0, bundle.levels - 1, [&](Index k) { return ends[k] > p; }));
    return behind == lower ? level : bundle.levels - 1 - level;
  }

  KOKKOS_FUNCTION Posts<Value, Ordinal> guesses_of(const Panel& panel, int set) const {
    return {guesses.values + (set * guesses.count + panel.rows_before - panel.begin),
            static_cast<Ordinal>(panel.begin), static_cast<Ordinal>(panel.rows)};
  }

  /// The row's product with the new values of the panel's other rows.
  KOKKOS_FORCEINLINE_FUNCTION Value within_panel(const Operation& operation, const Panel& panel,
                                                 const Lane& lane, const Value& guess) const {
    const Posts<Value, Ordinal> all = guesses_of(panel, lane.set);
    if (lane.leads()) all.post(lane.position, guess);
    Value sum{};
    if (panel_step == PanelStep::guess_only) return sum;
    const Scalar* const factors = inverses.row(panel, lane.position);
    const PanelRow own{operation.behind(), panel, static_cast<Index>(lane.position)};
    const int end = lane.has_row ? own.last_behind() : 0;
    for (int first = own.first_behind() + lane.rank; first < end; first += lane.lanes() * entries_per_lane) {
      Entries entries;
      SEIDEL_UNROLL(entries_per_lane)
      for (int j = 0; j < entries_per_lane; ++j) {
        const int k = first + j * lane.lanes();
        entries.value[j] = k < end ? factors[k] : Scalar(0);
        entries.column[j] = entries.value[j] == Scalar(0) ? zero_slot : all.first + static_cast<Ordinal>(k);
      }
      all.add_products(entries, zero_slot, sum);
    }
    return lane.sums.sum(sum, lane.lanes());
  }
};

/// Only a deep kernel takes panels, chains, bundles of several levels, and teams of any size. The other then
/// needs few enough registers to keep wide levels in flight.
template <class Space, class Stored, class Operation, bool is_deep>
struct BundleKernel {
  BundleStage<Space, Stored, Operation> stage;

  /// Lanes that cannot shuffle take scratch. A deep kernel can do without, and then gives each row one lane.
  template <class... Scratch, std::enable_if_t<sizeof...(Scratch) == 0 ? Backend<Space>::shuffles || is_deep
                                                                       : !Backend<Space>::shuffles,
                                               int> = 0>
  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, Scratch... scratch) const {
    stage.template run_team<is_deep>(team, scratch...);
  }
};

template <class Space, class Stored, class Operation, bool is_deep>
struct BoundsFor<BundleKernel<Space, Stored, Operation, is_deep>> {
  static constexpr int occupancy = is_deep ? 3 : Backend<Space>::wide_bundle_occupancy;
  using type = Kokkos::LaunchBounds<GpuBackend::bundle_team_size,
                                    sizeof(typename Operation::value_type) <= 8 ? occupancy : 1>;
};

}  // namespace seidel::detail
