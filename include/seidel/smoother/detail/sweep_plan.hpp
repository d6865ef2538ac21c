// What each stage of each half does in one call, for every ordered method. Nothing changes it afterwards.
#pragma once

#include <optional>
#include <seidel/ordering/detail/schedule.hpp>
#include <seidel/prepared/detail/half_sweep.hpp>
#include <seidel/smoother/detail/sweep_arguments.hpp>
#include <utility>

namespace seidel::detail {

/// The stage that ends one half of a symmetric sweep begins the next, and one launch can do both.
enum class Turns { apart, fused };

/// Only halves that alternate can pass a product on, so k symmetric sweeps read 2k + 1 triangles, or 2k from
/// zero. The residual reads one more.
template <class Scalar>
class SweepPlan {
 public:
  template <class SomeLayout>
  SweepPlan(const SomeLayout& layout, const SweepArguments<Scalar>& given, Turns turns)
      : gathers_apart(layout.gathers_apart && given.permutes() && given.count > 0),
        scatters_apart(layout.scatters_apart && given.permutes() && given.count > 0),
        given_(given),
        // Ghosts and rows that are not swept lie beyond the last stage, and a node's rows read each other.
        may_turn_(turns == Turns::fused && given.direction == Direction::symmetric &&
                  layout.num_swept() == layout.num_cols && layout.format.node_size == 1),
        is_sync_free_(layout.is_sync_free) {}

  const bool gathers_apart, scatters_apart;

  Side behind(Index half) const { return given_.is_forward(half) ? lower : upper; }

  /// The side whose product the last half does not keep.
  Side last_ahead() const { return opposite(behind(given_.halves() - 1)); }

  /// What the rows that are swept leave, if all are.
  template <class SomeLayout, class Value>
  Swept<Value> result(const SomeLayout& layout, const PermutedVector<Value>& x,
                      const PermutedVector<Value>& kept) const {
    const bool has_kept = keeps_at_the_end() && given_.count > 0 && layout.num_swept() == layout.num_rows;
    return {x, has_kept ? kept : PermutedVector<Value>{}, last_ahead()};
  }

  /// Calls run(stage, half_sweep, back) for each launch, in order. `back` is the next half, if the stage goes
  /// on to it.
  template <class Run>
  void for_each_stage(const std::vector<Stage>& stages, const Run& run) const {
    const auto count = static_cast<Index>(stages.size());
    bool turns = false;
    for (Index half = 0; half < given_.halves(); ++half) {
      for (Index k = std::exchange(turns, false) ? 1 : 0; k < count; ++k) {
        const Stage& stage = stages[behind(half) == lower ? k : count - 1 - k];
        const bool is_at_turn = may_turn_ && k + 1 == count && half + 1 < given_.halves();
        // A level updates its rows twice. Bundles pass on nothing but x, which is enough after a half from
        // zero.
        const bool updates_twice = is_at_turn && k > 0 && stage.kind == StageKind::level;
        const bool goes_back = is_at_turn && is_sync_free_ && stage.kind == StageKind::bundles &&
                               ahead(half + 1) == Ahead::implied;
        run(stage, plan(half, stage, updates_twice),
            goes_back ? std::optional(plan(half + 1, stage, false)) : std::nullopt);
        turns = updates_twice || goes_back;
      }
    }
  }

 private:
  bool keeps_at_the_end() const { return given_.residual || given_.in_place == InPlace::keeping; }

  Ahead ahead(Index half) const {
    if (half == 0) return given_.from_zero() ? Ahead::zero : Ahead::multiply;
    if (given_.direction != Direction::symmetric) return Ahead::multiply;
    return half == 1 && given_.from_zero() ? Ahead::implied : Ahead::kept;
  }

  HalfSweep plan(Index half, const Stage& stage, bool turns) const {
    const Index next = half + (turns ? 2 : 1);
    const bool is_last = next == given_.halves();
    HalfSweep sweep;
    sweep.behind = behind(half);
    sweep.takes_ahead_first = ahead(half) == Ahead::multiply && stage.kind == StageKind::bundles;
    sweep.ahead = sweep.takes_ahead_first ? Ahead::kept : ahead(half);
    sweep.keeps = is_last ? keeps_at_the_end() : ahead(next) == Ahead::kept;
    sweep.turns = turns;
    sweep.b_is_gathered = gathers_apart && half == 0 && !sweep.takes_ahead_first;
    sweep.stores_result = is_last && given_.permutes() && !scatters_apart;
    return sweep;
  }

  const SweepArguments<Scalar>& given_;
  bool may_turn_, is_sync_free_;
};

}  // namespace seidel::detail
