// The sequence of half sweeps and stages in one call, for every ordered method.
#pragma once

#include <seidel/ordering/schedule.hpp>
#include <seidel/smoother/detail/method.hpp>

namespace seidel::detail {

/// A half sweep multiplies the triangle behind it, whose rows it has already updated. This says how
/// it gets the product of the triangle ahead, which has not changed since it began.
enum class Ahead {
  zero,      // x is zero
  multiply,  // read that triangle too
  kept,      // the half before, in the other direction, kept b minus that product
  implied    // the half before began from zero, so it left x_i = omega * dinv_i * (b_i - that product)
};

struct HalfSweep {
  Side behind;
  Ahead ahead;
  bool keeps;  // the next half, or the residual, needs this one's product
  bool is_last;
  bool is_first;
  // These rows end this half and begin the next, which `keeps` and `is_last` then describe.
  bool turns = false;
};

/// Only halves that alternate can pass a product on, so k symmetric sweeps read 2k + 1 triangles, or
/// 2k from zero. The residual reads one more.
template <class Scalar>
HalfSweep plan_half(const SweepCall<Scalar>& call, Index half) {
  const auto ahead_of = [&](Index h) {
    if (h == 0) return call.from_zero() ? Ahead::zero : Ahead::multiply;
    if (call.direction != Direction::symmetric) return Ahead::multiply;
    return h == 1 && call.from_zero() ? Ahead::implied : Ahead::kept;
  };
  const bool is_last = half + 1 == call.halves();
  return {call.is_forward(half) ? lower : upper, ahead_of(half),
          is_last ? call.residual.has_value() : ahead_of(half + 1) == Ahead::kept, is_last, half == 0};
}

/// The side whose product a call's last half does not keep.
template <class Scalar>
Side last_ahead(const SweepCall<Scalar>& call) {
  return call.is_forward(call.halves() - 1) ? upper : lower;
}

/// Prepares a row for Ahead::kept.
template <class Split, class Value>
struct KeepRest {
  Array<typename Split::ordinal_type, typename Split::memory_space> order;
  Array<Value, typename Split::memory_space> kept;
  Columns<const typename Split::scalar_type> b;

  KOKKOS_FUNCTION void operator()(Index p, const Value& ahead_sum) const {
    kept(p) = Value::load(b, static_cast<Index>(order(p))) - ahead_sum;
  }
};

enum class Turns { apart, fused };

/// Calls relax(half, stage) for each stage of each half once its long rows are ready.
template <class Space, class Split, class Vector, class Scalar, class RelaxStage>
void run_halves(const Space& space, const Method<Split>& method, const std::vector<Stage>& stages,
                const Vector& x, const SweepCall<Scalar>& call, Turns turns, const RelaxStage& relax) {
  const Index swept = length(method.order);
  const auto count = static_cast<Index>(stages.size());
  // The stage that ends one half begins the next. One launch does both, unless other columns lie beyond it.
  const bool may_turn = turns == Turns::fused && call.direction == Direction::symmetric && count > 1 &&
                        swept == method.split.num_cols;
  bool has_turned = false;
  for (Index h = 0; h < call.halves(); ++h) {
    HalfSweep half = plan_half(call, h);
    if (half.ahead == Ahead::multiply) method.multiply_long_rows(space, opposite(half.behind), 0, swept, x);
    for (Index step = has_turned ? 1 : 0; step < count; ++step) {
      const Stage& stage = stages[half.behind == lower ? step : count - 1 - step];
      has_turned = may_turn && step == count - 1 && !half.is_last && stage.pace == Pace::at_once;
      if (has_turned) {
        const HalfSweep next = plan_half(call, h + 1);
        half = {half.behind, half.ahead, next.keeps, next.is_last, half.is_first, true};
      }
      method.multiply_long_rows(space, half.behind, stage.begin, stage.end, x);
      relax(half, stage);
    }
  }
}

}  // namespace seidel::detail
