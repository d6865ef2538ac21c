// What reductions reduce. Terms know their shape, and give term(i, j) for row i of column j.
#pragma once

#include <seidel/reduce/detail/reducers.hpp>
#include <seidel/support/detail/columns.hpp>

namespace seidel::detail {

struct Extents {
  Index rows;
  Index columns;
};

/// A View's columns, which keep in their type what a loop gains from knowing.
template <class View, class Scalar = typename View::const_value_type>
struct Operand {
  using scalar_type = std::remove_const_t<Scalar>;
  static_assert(is_supported_scalar<Scalar>,
                "Seidel's reductions take float, double or their Kokkos::complex.");
  static constexpr int rank = rank_of<View>;
  static constexpr bool has_unit_stride =
      std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft> ||
      (rank == 1 && std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>);
  template <class Space>
  static constexpr bool runs_on = can_access<Space, typename View::memory_space>;

  Columns<Scalar> columns;

  explicit Operand(const View& view) : columns(columns_of<Scalar, typename View::execution_space>(view)) {}

  Extents extents() const { return {columns.rows, columns.count}; }

  KOKKOS_FUNCTION Scalar& operator()(Index i, Index j) const {
    return columns
        .data[(has_unit_stride ? i : i * columns.row_stride) + (rank == 1 ? 0 : j * columns.column_stride)];
  }
};

template <class X, class Y>
void require_same_shape(const char* call, const X& x, const Y& y) {
  static_assert(X::rank == Y::rank, "The vectors of a Seidel reduction must have the same rank.");
  static_assert(std::is_same_v<typename X::scalar_type, typename Y::scalar_type>,
                "The vectors of a Seidel reduction must have the same scalar type.");
  const Extents a = x.extents();
  const Extents b = y.extents();
  if (a.rows != b.rows) fail(call, "x has ", a.rows, " rows, but y has ", b.rows);
  if (a.columns != b.columns) fail(call, "x has ", a.columns, " columns, but y has ", b.columns);
}

/// The shape of terms that read x and y, which may be the same.
template <class X, class Y = X>
struct TermsOver {
  using Scalar = typename X::scalar_type;
  static constexpr int rank = X::rank;
  template <class Space>
  static constexpr bool runs_on = X::template runs_on<Space>&& Y::template runs_on<Space>;

  X x;
  Extents extents() const { return x.extents(); }
  template <class T>
  bool reads(const Columns<T>& other) const {
    return overlap(other, x.columns);
  }
};

template <class X>
struct Entries : TermsOver<X> {
  KOKKOS_FUNCTION typename X::scalar_type operator()(Index i, Index j) const { return this->x(i, j); }
};

template <class X>
struct Magnitudes : TermsOver<X> {
  KOKKOS_FUNCTION real_t<typename X::scalar_type> operator()(Index i, Index j) const {
    return magnitude(this->x(i, j));
  }
};

template <class X>
struct LocatedEntries : TermsOver<X> {
  KOKKOS_FUNCTION Located<typename X::scalar_type> operator()(Index i, Index j) const {
    return {this->x(i, j), i};
  }
};

template <class X, class Y>
struct EntryPairs : TermsOver<X, Y> {
  Y y;
  template <class T>
  bool reads(const Columns<T>& other) const {
    return TermsOver<X, Y>::reads(other) || overlap(other, y.columns);
  }
  KOKKOS_FUNCTION Factors<typename X::scalar_type> operator()(Index i, Index j) const {
    return {this->x(i, j), y(i, j)};
  }
};

template <class Value, class Transform, int rank_>
struct UsersTerms {
  static constexpr int rank = rank_;
  template <class Space>
  static constexpr bool runs_on = true;

  Extents shape;
  Transform transform;

  Extents extents() const { return shape; }
  /// As far as can be seen.
  template <class T>
  bool reads(const Columns<T>& /*other*/) const {
    return false;
  }

  KOKKOS_FUNCTION Value operator()(Index i, [[maybe_unused]] Index j) const {
    if constexpr (rank == 1) {
      return widened(transform(i));
    } else {
      return widened(transform(i, j));
    }
  }

  template <class Term>
  KOKKOS_FUNCTION static Value widened(const Term& term) {
    constexpr bool narrows =
        std::is_arithmetic_v<Term> && std::is_arithmetic_v<Value> &&
        (sizeof(Value) < sizeof(Term) || (std::is_floating_point_v<Term> && std::is_integral_v<Value>));
    static_assert(!narrows,
                  "seidel::transform_reduce adds in the type of its identity, which is narrower than what "
                  "the transform returns; write 0.0 for a double.");
    return term;
  }
};

}  // namespace seidel::detail
