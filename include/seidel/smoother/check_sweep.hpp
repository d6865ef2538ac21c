// The checks on the arguments of apply and precondition.
#pragma once

#include <seidel/smoother/options.hpp>
#include <seidel/support/columns.hpp>
#include <seidel/support/scalar.hpp>

namespace seidel::detail {

enum class Start { from_x, from_zero };

template <class Scalar>
void check_sweep_call(const char* call, Index num_rows, Index num_cols, const Columns<Scalar>& x,
                      const Columns<const Scalar>& b, const Sweep& sweep, Start start) {
  const auto omega = static_cast<real_t<Scalar>>(sweep.omega);
  if (!is_finite(omega) || omega <= 0)
    fail(call, "omega is ", sweep.omega, "; it must be positive and finite");
  if (sweep.count < 0) fail(call, "the sweep count is ", sweep.count, "; it must not be negative");

  const bool from_x = start == Start::from_x;
  const char* const x_name = from_x ? "x" : "z";
  const char* const b_name = from_x ? "b" : "r";
  if (from_x) {
    require_rows(call, x_name, x, num_cols, "columns");
  } else if (x.rows != num_cols) {
    require_rows(call, x_name, x, num_rows, "rows");
  }
  require_rows(call, b_name, b, num_rows, "rows");
  require_output_for(call, x_name, x, b_name, b);
}

}  // namespace seidel::detail
