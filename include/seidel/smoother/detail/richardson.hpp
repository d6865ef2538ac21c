// Steps in which every row reads the old x: d = momentum * d + gain * dinv * (b - A x), and x += d.
#pragma once

#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

template <class Scalar>
struct StepWeights {
  Scalar gain, momentum;
};

template <class Split, class Value>
struct RichardsonStep {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  Diagonal<Scalar, Memory> diagonal;
  Array<Value, Memory> old_x;  // empty for zero
  Array<Value, Memory> new_x;
  Array<Value, Memory> d;  // empty if no step has momentum
  Columns<const Scalar> b;
  Columns<Scalar> result;
  StepWeights<Scalar> weights;
  bool is_last;

  KOKKOS_FUNCTION void operator()(Index row, const Value& off_diagonal) const {
    const bool is_zero = old_x.data() == nullptr;
    const Scalar weight = weights.gain * diagonal.inverses(row);
    Value x = is_zero ? Value{} : old_x(row);
    Value step{};
    if (weight != Scalar(0)) {
      step = weight * (Value::load(b, row) - (is_zero ? Value{} : off_diagonal + diagonal.values(row) * x));
    }
    if (weights.momentum != Scalar(0)) step += weights.momentum * d(row);
    if (d.data() != nullptr) d(row) = step;
    x += step;
    new_x(row) = x;
    if (is_last) x.store(result, row);
  }
};

inline void refuse_direction(const char* call, Direction direction) {
  if (direction != Direction::symmetric) {
    fail(call,
         "this method updates all rows at once, so it has no forward or backward sweep; leave the "
         "direction symmetric");
  }
}

/// Takes `steps` steps with the weights_of(k). The workspace has two vectors, and a third for momentum.
template <class Space, class Split, class Scalar, class Value, class Memory, class WeightsOf>
void run_richardson(const Space& space, const std::string& label, const PointMethod<Split>& method,
                    const SweepCall<Scalar>& call, const WorkVectors<Value, Memory>& work, Index steps,
                    const WeightsOf& weights_of) {
  using Vector = Array<Value, Memory>;
  const Index rows = method.split.num_rows;
  load_x(space, method.split, work[0], call);
  load_ghosts(space, method.split, work[1], call);
  for (Index k = 0; k < steps; ++k) {
    const Vector old_x = k == 0 && call.from_zero() ? Vector() : work[k % 2];
    multiply_rows(space, label, method, 0, rows, Multiplicands<Vector>{{old_x, old_x}},
                  RichardsonStep<Split, Value>{method.diagonal, old_x, work[(k + 1) % 2],
                                               work.size() > 2 ? work[2] : Vector(), call.b, call.x,
                                               weights_of(k), k + 1 == steps});
  }
  store_residual(space, method, method.diagonal, call, 0, rows, work[steps % 2]);
}

}  // namespace seidel::detail
