// The arguments of apply and precondition, and the checks on them.
#pragma once

#include <functional>
#include <optional>
#include <seidel/prepared/detail/products.hpp>
#include <seidel/smoother/options.hpp>
#include <seidel/support/detail/columns.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

enum class Start { from_x, from_zero };

/// In place, b lies by position, and x is one of the workspace's own vectors, so nothing is permuted or
/// copied. `keeping` also asks for the product that a residual could use.
enum class InPlace { no, yes, keeping };

/// Where a sweep has left x. `kept` is empty, or b less the product with the triangle that is not `ahead`.
template <class Value>
struct Swept {
  PermutedVector<Value> x, kept;
  Side ahead = lower;
};

/// The triangles whose products with x are not known.
template <class Value>
Multiplicands<Value> unknown_products(const Swept<Value>& swept) {
  return swept.kept ? Multiplicands<Value>::only(swept.ahead, swept.x) : Multiplicands<Value>::both(swept.x);
}

template <class Scalar>
struct SweepArguments {
  const char* call;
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
  InPlace in_place = InPlace::no;
  /// Set if each step of a polynomial needs new ghosts. It begins to send x, and `halo` then waits for that.
  std::function<void()> send;

  bool permutes() const { return in_place == InPlace::no; }
  bool from_zero() const { return start == Start::from_zero; }
  Index halves() const { return Index{count} * (direction == Direction::symmetric ? 2 : 1); }
  bool is_forward(Index half) const {
    return direction == Direction::symmetric ? half % 2 == 0 : direction == Direction::forward;
  }

  Columns<const Scalar> wait_for_ghosts() const {
    if (halo) return halo().batch(first_column, x.count);
    return {x.data + b.rows * x.row_stride, x.rows - b.rows, x.count, x.row_stride, x.column_stride};
  }

  SweepArguments batch(Index first, Index width) const {
    SweepArguments part = *this;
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

inline void refuse_direction(const char* call, Direction direction, const char* reason) {
  if (direction != Direction::symmetric) {
    fail(call, "this method ", reason,
         ", so it has no forward or backward sweep; leave the direction symmetric");
  }
}

template <class Scalar>
void check_vectors(const SweepArguments<Scalar>& given, Index num_rows, Index num_cols) {
  const char* const x_name = given.from_zero() ? "z" : "x";
  const char* const b_name = given.from_zero() ? "r" : "b";
  if (!given.from_zero() && !given.halo) {
    require_rows(given.call, x_name, given.x, num_cols, "columns");
  } else if (given.x.rows != num_cols) {
    require_rows(given.call, x_name, given.x, num_rows, "rows");
  }
  require_rows(given.call, b_name, given.b, num_rows, "rows");
  require_output_for(given.call, x_name, given.x, b_name, given.b);
  if (!given.residual) return;
  require_rows(given.call, "residual", *given.residual, num_rows, "rows");
  require_output_for(given.call, "residual", *given.residual, b_name, given.b);
  if (overlap(*given.residual, given.x)) fail(given.call, "residual and ", x_name, " overlap in memory");
}

}  // namespace seidel::detail
