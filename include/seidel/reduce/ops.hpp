// Descriptions of reductions and updates, for seidel::reduce and seidel::reduce_segments. They run
// nothing, and do not keep their Views alive.
//
// Each reduction has the member `into(result)`, which sends its result to a View and not to the caller. That
// View has rank 0 for a vector, and rank 1 for a multivector.
#pragma once

#include <cstdint>
#include <seidel/reduce/detail/operations.hpp>
#include <seidel/reduce/detail/squares.hpp>

namespace seidel::detail {

template <class View>
using scalar_of = typename View::non_const_value_type;

template <class View>
using real_of = real_t<scalar_of<View>>;

template <template <class> class Terms, class Reducer, class X>
auto reduction_over(const X& x, const Reducer& reducer = {}) {
  return make_reduction(reducer, Terms<Operand<X>>{{Operand<X>(x)}});
}

template <template <class> class Terms, template <Extreme, class> class Reducer, Extreme extreme, class X>
auto extremum_over(const X& x) {
  static_assert(!is_complex<scalar_of<X>>,
                "Complex numbers have no min or max; seidel::norm_inf takes them.");
  return reduction_over<Terms, Reducer<extreme, scalar_of<X>>>(x);
}

template <class X, class Y>
EntryPairs<Operand<X>, Operand<Y>> entry_pairs(const char* call, const X& x, const Y& y) {
  const EntryPairs<Operand<X>, Operand<Y>> terms{{Operand<X>(x)}, Operand<Y>(y)};
  require_same_shape(call, terms.x, terms.y);
  return terms;
}

/// `Alpha` is a number, or has a row for each column.
template <class X, class Y, class Alpha>
struct Axpy : TermsOver<X, Y> {
  Y y;
  Alpha alpha;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    if constexpr (std::is_invocable_v<Alpha, Index>) {
      y(i, j) += alpha(j) * this->x(i, j);
    } else {
      y(i, j) += alpha * this->x(i, j);
    }
  }
};

/// A View of rank 0 serves every column; one of rank 1 has an entry for each.
template <class Scalar, class Memory, class Alpha>
auto coefficient(const char* call, const Alpha& alpha, [[maybe_unused]] Index columns) {
  if constexpr (!Kokkos::is_view<Alpha>::value) {
    return static_cast<std::conditional_t<std::is_arithmetic_v<Alpha>, real_t<Scalar>, Scalar>>(alpha);
  } else if constexpr (rank_of<Alpha> == 0) {
    static_assert(can_access<typename Memory::execution_space, typename Alpha::memory_space>,
                  "seidel::op::axpy needs its alpha View in memory that the kernel can read.");
    if (alpha.data() == nullptr) fail(call, "the alpha View is not allocated; give it a label");
    return Columns<typename Alpha::const_value_type>{alpha.data(), columns, 1, 0};
  } else {
    static_assert(rank_of<Alpha> == 1,
                  "seidel::op::axpy takes a number, or a View of rank 0 or 1, as alpha.");
    const auto each = columns_of<typename Alpha::const_value_type, typename Memory::execution_space>(alpha);
    if (each.rows != columns)
      fail(call, "alpha has ", each.rows, " entries, but y has ", columns, " columns");
    return each;
  }
}

template <int rank, class Value, class Join, class Transform>
auto users_reduction(const Extents& extents, const Value& identity, const Join& join,
                     const Transform& transform) {
  static_assert(
      std::is_trivially_destructible_v<Value> && std::is_default_constructible_v<Value> &&
          alignof(Value) <= 16,
      "The value of a Seidel reduction must be a plain struct or number, aligned to at most 16 bytes.");
  if (extents.rows < 0 || extents.columns < 0) {
    fail("seidel::transform_reduce", "the size is ", extents.rows, " by ", extents.columns,
         "; it must not be negative");
  }
  return make_reduction(UsersReducer<Value, Join>{identity, join},
                        UsersTerms<Value, Transform, rank>{extents, transform});
}

}  // namespace seidel::detail

namespace seidel::op {

template <class X>
auto sum(const X& x) {
  return detail::reduction_over<detail::Entries, detail::Sum<detail::scalar_of<X>>>(x);
}

/// Conjugates x.
template <class X, class Y>
auto dot(const X& x, const Y& y) {
  return detail::make_reduction(detail::SumOfProducts<detail::scalar_of<X>>{},
                                detail::entry_pairs("seidel::dot", x, y));
}

/// The sum of the moduli; for complex entries, that is not BLAS' |re| + |im|.
template <class X>
auto norm1(const X& x) {
  return detail::reduction_over<detail::Magnitudes, detail::Sum<detail::real_of<X>>>(x);
}

/// Free of overflow and underflow.
template <class X>
auto norm2(const X& x) {
  return detail::reduction_over<detail::Entries, detail::SumOfSquares<detail::real_of<X>>>(x);
}

/// The largest modulus.
template <class X>
auto norm_inf(const X& x) {
  return detail::reduction_over<detail::Magnitudes>(
      x, detail::Extremum<detail::Extreme::greatest, detail::real_of<X>>{0});
}

template <class X>
auto min(const X& x) {
  return detail::extremum_over<detail::Entries, detail::Extremum, detail::Extreme::least>(x);
}

template <class X>
auto max(const X& x) {
  return detail::extremum_over<detail::Entries, detail::Extremum, detail::Extreme::greatest>(x);
}

template <class X>
auto located_min(const X& x) {
  return detail::extremum_over<detail::LocatedEntries, detail::LocatedExtremum, detail::Extreme::least>(x);
}

template <class X>
auto located_max(const X& x) {
  return detail::extremum_over<detail::LocatedEntries, detail::LocatedExtremum, detail::Extreme::greatest>(x);
}

/// Joins transform(0) to transform(size - 1). `join(a, b)` must be associative and commutative, with
/// `identity` as its neutral value. `transform` may be called more than once for an index.
template <class Value, class Join, class Transform>
auto transform_reduce(std::int64_t size, const Value& identity, const Join& join,
                      const Transform& transform) {
  return detail::users_reduction<1>({size, 1}, identity, join, transform);
}

/// The same for each column j of transform(i, j).
template <class Value, class Join, class Transform>
auto transform_reduce(std::int64_t rows, std::int64_t columns, const Value& identity, const Join& join,
                      const Transform& transform) {
  return detail::users_reduction<2>({rows, columns}, identity, join, transform);
}

/// y += alpha * x. `alpha` is a number, or a View on the device: of rank 0, or with an entry for each column.
template <class Y, class Alpha, class X>
auto axpy(const Y& y, const Alpha& alpha, const X& x) {
  const char* const call = "seidel::op::axpy";
  const detail::Operand<X> input(x);
  const detail::Operand<Y, detail::scalar_of<Y>> output(y);
  detail::require_same_shape(call, input, output);
  detail::require_output_for(call, "y", output.columns, "x", input.columns);
  auto factor =
      detail::coefficient<detail::scalar_of<Y>, typename Y::memory_space>(call, alpha, output.columns.count);
  if constexpr (Kokkos::is_view<Alpha>::value) {
    if (detail::overlap(output.columns, factor))
      detail::fail(call, "y and alpha overlap in memory; pass a copy of alpha");
  }
  using Terms = detail::Axpy<detail::Operand<X>, detail::Operand<Y, detail::scalar_of<Y>>, decltype(factor)>;
  return detail::Update<Terms>{{{input}, output, factor}};
}

}  // namespace seidel::op
