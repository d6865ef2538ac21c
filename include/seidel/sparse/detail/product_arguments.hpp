// What every product shares: its checked arguments, and the update of y.
#pragma once

#include <seidel/sparse/detail/pack.hpp>
#include <seidel/sparse/spmv_options.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

inline bool transposes(MatrixForm form) {
  return form == MatrixForm::transposed || form == MatrixForm::adjoint;
}

template <class Scalar>
struct UpdateY {
  Columns<Scalar> y;
  Scalar alpha, beta;
  bool conjugates;  // the product

  KOKKOS_FUNCTION bool only_stores_or_adds() const {
    return alpha == Scalar(1) && (beta == Scalar(0) || beta == Scalar(1)) && y.row_stride == 1 &&
           !(is_complex<Scalar> && conjugates);
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index row, Value product) const {
    if (is_complex<Scalar> && conjugates) product = conjugate(product);
    if (alpha != Scalar(1)) product = alpha * product;
    if (beta != Scalar(0)) product += beta * load_row<Value>(y, row);
    store_row(y, row, product);
  }
};

/// A conjugated product is conj(A conj(x)), so no kernel needs to conjugate a matrix.
template <class Scalar>
struct ReadX {
  Columns<const Scalar> x;
  bool conjugates;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value at(Index row) const {
    const auto value = load_row<Value>(x, row);
    return is_complex<Scalar> && conjugates ? conjugate(value) : value;
  }
};

template <class Scalar>
struct ProductArguments {
  ReadX<Scalar> input;
  UpdateY<Scalar> output;

  Index count() const { return input.x.count; }

  ProductArguments batch(Index first, Index width) const {
    ProductArguments part = *this;
    part.input.x = input.x.batch(first, width);
    part.output.y = output.y.batch(first, width);
    return part;
  }
};

inline constexpr const char* spmv_call = "seidel::spmv";

/// For a matrix of those sizes, before its form is applied.
template <class Space, class Y, class X, class Scalar>
ProductArguments<Scalar> accept_product(Index rows, Index columns, const Y& y, const X& x,
                                        const SpmvOptions<Scalar>& options) {
  const auto output = columns_of<Scalar, Space>(y);
  const auto input = columns_of<const Scalar, Space>(x);
  const bool swaps = transposes(options.form);
  require_rows(spmv_call, "y", output, swaps ? columns : rows, swaps ? "columns, and is transposed" : "rows");
  require_rows(spmv_call, "x", input, swaps ? rows : columns, swaps ? "rows, and is transposed" : "columns");
  require_output_for(spmv_call, "y", output, "x", input);
  const bool conjugates = options.form == MatrixForm::conjugated || options.form == MatrixForm::adjoint;
  return {{input, conjugates}, {output, options.alpha, options.beta, conjugates}};
}

}  // namespace seidel::detail
