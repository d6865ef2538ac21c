// Steps in which every row reads the old x: d = momentum * d + gain * dinv * (b - A x), and x += d.
#pragma once

#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

template <class Scalar>
struct StepWeights {
  Scalar gain, momentum;
};

template <class Scalar, class Value>
struct PolynomialStep {
  Diagonal<Scalar> diagonal;
  PermutedVector<Value> old_x;  // empty for zero
  PermutedVector<Value> new_x;
  PermutedVector<Value> d;  // empty if no step has momentum
  Columns<const Scalar> b;
  Columns<Scalar> result;
  StepWeights<Scalar> weights;
  bool is_last;

  KOKKOS_FUNCTION void operator()(Index row, const Value& off_diagonal) const {
    const bool is_zero = !old_x;
    const Scalar weight = weights.gain * diagonal.inverses(row);
    Value x = is_zero ? Value{} : old_x(row);
    Value change{};
    if (weight != Scalar(0)) {
      change =
          weight * (load_row<Value>(b, row) - (is_zero ? Value{} : off_diagonal + diagonal.values(row) * x));
    }
    if (weights.momentum != Scalar(0)) change += weights.momentum * d(row);
    if (d) d(row) = change;
    x += change;
    new_x(row) = x;
    if (is_last) store_row(result, row, x);
  }
};

inline void refuse_direction(const char* call, Direction direction) {
  if (direction != Direction::symmetric) {
    fail(call,
         "this method updates all rows at once, so it has no forward or backward sweep; leave the "
         "direction symmetric");
  }
}

template <class Value>
struct PolynomialWork {
  PermutedVector<Value> x[2];  // the old and the new, in turns
  PermutedVector<Value> d;     // only for momentum
};

/// Takes `steps` steps with the weights_of(k).
template <class Stored, class Scalar, class Value, class WeightsOf>
void apply_polynomial(const StageRunner<Stored>& runner, const std::string& label,
                      const SweepArguments<Scalar>& given, const PolynomialWork<Value>& work, Index steps,
                      const WeightsOf& weights_of) {
  const Index rows = runner.layout.num_rows;
  const Diagonal<Scalar>& diagonal = runner.matrix.values.diagonal;
  load_x(runner.space, runner.layout, work.x[0], given);
  load_ghosts(runner.space, runner.layout, work.x[1], given);
  for (Index k = 0; k < steps; ++k) {
    const auto old_x = k == 0 && given.from_zero() ? PermutedVector<Value>{} : work.x[k % 2];
    runner.run_unordered(label, 0, rows, Multiplicands<Value>::both(old_x),
                         PolynomialStep<Scalar, Value>{diagonal, old_x, work.x[(k + 1) % 2], work.d, given.b,
                                                       given.x, weights_of(k), k + 1 == steps});
  }
  if (given.residual) store_residual(runner, diagonal, 0, rows, *given.residual, given.b, work.x[steps % 2]);
}

}  // namespace seidel::detail
