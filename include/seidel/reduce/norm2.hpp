#pragma once

#include <seidel/reduce/fixed_tree.hpp>
#include <seidel/support/columns.hpp>

namespace seidel {
namespace detail {

template <class Scalar>
struct Element {
  Columns<const Scalar> x;
  KOKKOS_FUNCTION Scalar operator()(Index i) const { return x(i); }
};

}  // namespace detail

/// The Euclidean norm, free of overflow and underflow, with the same bits for every run and thread
/// count. 0 for an empty vector; NaN if any entry is.
template <class Space, class X>
auto norm2(const Space& space, const X& x) {
  using Scalar = typename X::non_const_value_type;
  using Squares = detail::SumOfSquares<detail::real_t<Scalar>>;
  static_assert(detail::rank_of<X> == 1, "seidel::norm2 takes a View of rank 1.");
  static_assert(detail::is_supported_scalar<Scalar>,
                "seidel::norm2 takes float, double or their Kokkos::complex.");
  const detail::Element<Scalar> term{detail::columns_of<const Scalar, Space>(x)};
  return Squares::root(detail::reduce_to_host(space, "seidel::norm2", term.x.rows, Squares{}, term));
}

}  // namespace seidel
