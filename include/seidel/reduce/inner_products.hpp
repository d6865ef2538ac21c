#pragma once

#include <seidel/reduce/reduce.hpp>

namespace seidel {
namespace detail {

/// An operation whose columns are the panels of X^H Y. A panel's rows are read once for all its entries.
template <class X, class Y>
struct InnerProductPanels {
  using Scalar = typename X::scalar_type;
  static constexpr int height = 4;
  static constexpr int width = Y::rank == 1 ? 1 : (sizeof(Scalar) > 8 ? 2 : 4);
  static constexpr bool has_quick_form = false;

  struct value_type {
    Scalar sum[height][width];
  };

  struct Term {
    Scalar x[height], y[width];
  };

  X x;
  Y y;
  Columns<Scalar> output;
  int panels_down;

  KOKKOS_FUNCTION Index first_row(Index panel) const {
    return Index{static_cast<int>(panel) % panels_down} * height;
  }
  KOKKOS_FUNCTION Index first_column(Index panel) const {
    return Index{static_cast<int>(panel) / panels_down} * width;
  }

  /// A panel that overhangs the edge repeats the last column.
  template <Pass>
  KOKKOS_FUNCTION Term term(Index i, Index panel) const {
    Term row;
    for (int a = 0; a < height; ++a)
      row.x[a] = conjugate(x(i, smaller(first_row(panel) + a, output.rows - 1)));
    for (int b = 0; b < width; ++b) row.y[b] = y(i, smaller(first_column(panel) + b, output.count - 1));
    return row;
  }

  KOKKOS_FUNCTION value_type identity() const { return {}; }

  template <bool quickly>
  KOKKOS_FUNCTION void add(value_type& value, const Term& row) const {
    for (int a = 0; a < height; ++a) {
      for (int b = 0; b < width; ++b) add_in_turn(value.sum[a][b], row.x[a] * row.y[b]);
    }
  }

  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    for (int a = 0; a < height; ++a) {
      for (int b = 0; b < width; ++b) add_in_turn(value.sum[a][b], other.sum[a][b]);
    }
  }

  KOKKOS_FUNCTION void store(Index panel, const value_type& value) const {
    for (int a = 0; a < height; ++a) {
      for (int b = 0; b < width; ++b) {
        const Index row = first_row(panel) + a;
        const Index column = first_column(panel) + b;
        if (row < output.rows && column < output.count) output(row, column) = value.sum[a][b];
      }
    }
  }
};

}  // namespace detail

/// result = X^H Y, for a tall, thin multivector X. `result` has the rank of Y: an entry, or a row, for
/// each column of X. Does not wait if the device can write it.
template <class Space, class Result, class X, class Y>
void inner_products(const Space& space, const Result& result, const X& x, const Y& y) {
  const char* const call = "seidel::inner_products";
  using Scalar = detail::scalar_of<X>;
  using Panels = detail::InnerProductPanels<detail::Operand<X>, detail::Operand<Y>>;
  static_assert(detail::rank_of<X> == 2, "seidel::inner_products takes a View of rank 2 as X.");
  const auto left = detail::columns_of<const Scalar, Space>(x);
  const auto right = detail::columns_of<const Scalar, Space>(y);
  if (left.rows != right.rows) detail::fail(call, "X has ", left.rows, " rows, but Y has ", right.rows);
  const auto output =
      detail::result_columns<Scalar, detail::rank_of<Y>>(call, result, left.count, right.count);
  if (detail::overlap(output, left) || detail::overlap(output, right))
    detail::fail(call, "the result overlaps X or Y");
  const detail::ToView<Space, Scalar, typename Result::memory_space> delivery(call, space, output);

  const detail::Index down = detail::divide_up(left.count, Panels::height);
  const detail::Index panels = down * detail::divide_up(right.count, Panels::width);
  detail::run_fixed_tree(
      space, call, {left.rows, panels},
      Panels{detail::Operand<X>(x), detail::Operand<Y>(y), delivery.output(), static_cast<int>(down)});
  detail::collect(space, call, delivery);
}

}  // namespace seidel
