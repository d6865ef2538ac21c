// The part of a sweep that can be done while its ghosts are on their way.
//
// No row can be updated before them without changing the order. But the first half's product with the
// triangle ahead reads only the old x, and that is one of a symmetric sweep's three triangles.
#pragma once

#include <seidel/prepared/detail/half_sweep.hpp>
#include <seidel/prepared/detail/stage_runner.hpp>
#include <seidel/smoother/detail/load_x.hpp>

namespace seidel::detail {

/// Loads x, and leaves b minus the product ahead in `kept`. Every row takes that product before the wait, and
/// the boundary takes it again afterwards.
template <class Stored, class Value, class Scalar>
void load_x_with_overlap(const StageRunner<Stored>& runner, const PermutedVector<Value>& x,
                         const PermutedVector<Value>& kept, const SweepArguments<Scalar>& given) {
  static const std::string labels[] = {"seidel::GaussSeidel::overlap", "seidel::GaussSeidel::boundary"};
  const auto& layout = runner.layout;
  const Side ahead = given.is_forward(0) ? upper : lower;
  const auto factors = Multiplicands<Value>::only(ahead, x);
  const KeepRest<Scalar, typename Stored::ordinal_type, Value> keep{layout.order.data(), kept, given.b};
  load_rows(runner.space, layout, x, given);
  runner.run_unordered(labels[0], 0, layout.num_swept(), factors, keep);
  load_ghosts(runner.space, layout, x, given);
  if (ahead == upper) runner.run_listed(labels[1], layout.boundary, factors, keep);
}

}  // namespace seidel::detail
