// The arguments of apply and precondition, and the checks on them.
#pragma once

#include <functional>
#include <optional>
#include <seidel/smoother/options.hpp>
#include <seidel/support/columns.hpp>
#include <seidel/support/scalar.hpp>

namespace seidel::detail {

enum class Start { from_x, from_zero };

template <class Scalar>
struct SweepCall {
  const char* name;
  Start start;
  Columns<Scalar> x;
  Columns<const Scalar> b;
  std::optional<Columns<Scalar>> residual;
  Direction direction;
  int count;
  Scalar omega;
  /// Set if the ghosts are not in x, but on their way. It waits for them, and may be called again. Until it
  /// has been, x may still be being sent, and must not be written.
  std::function<Columns<const Scalar>()> halo;
  Index first_column = 0;  // of the halo's

  bool from_zero() const { return start == Start::from_zero; }
  Index halves() const { return Index{count} * (direction == Direction::symmetric ? 2 : 1); }
  bool is_forward(Index half) const {
    return direction == Direction::symmetric ? half % 2 == 0 : direction == Direction::forward;
  }

  Columns<const Scalar> wait_for_ghosts() const {
    if (halo) return halo().batch(first_column, x.count);
    return {x.data + b.rows * x.row_stride, x.rows - b.rows, x.count, x.row_stride, x.column_stride};
  }

  SweepCall batch(Index first, Index width) const {
    SweepCall part = *this;
    part.x = x.batch(first, width);
    part.b = b.batch(first, width);
    part.first_column += first;
    if (residual) part.residual = residual->batch(first, width);
    return part;
  }
};

template <class Scalar>
real_t<Scalar> accept_omega(const char* call, double given) {
  const auto omega = static_cast<real_t<Scalar>>(given);
  if (!is_finite(omega) || omega <= 0) fail(call, "omega is ", given, "; it must be positive and finite");
  return omega;
}

inline void check_count(const char* call, int count) {
  if (count < 0) fail(call, "the sweep count is ", count, "; it must not be negative");
}

template <class Scalar>
void check_vectors(const SweepCall<Scalar>& call, Index num_rows, Index num_cols) {
  const char* const x_name = call.from_zero() ? "z" : "x";
  const char* const b_name = call.from_zero() ? "r" : "b";
  if (!call.from_zero() && !call.halo) {
    require_rows(call.name, x_name, call.x, num_cols, "columns");
  } else if (call.x.rows != num_cols) {
    require_rows(call.name, x_name, call.x, num_rows, "rows");
  }
  require_rows(call.name, b_name, call.b, num_rows, "rows");
  require_output_for(call.name, x_name, call.x, b_name, call.b);
  if (!call.residual) return;
  require_rows(call.name, "residual", *call.residual, num_rows, "rows");
  require_output_for(call.name, "residual", *call.residual, b_name, call.b);
  if (overlap(*call.residual, call.x)) fail(call.name, "residual and ", x_name, " overlap in memory");
}

}  // namespace seidel::detail
