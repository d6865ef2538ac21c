#pragma once

#include <seidel/reduce/fixed_tree.hpp>
#include <seidel/support/columns.hpp>

namespace seidel {
namespace detail {

template <class Scalar>
struct ConjugateProduct {
  Columns<const Scalar> x, y;
  KOKKOS_FUNCTION Scalar operator()(Index i) const { return conjugate(x(i)) * y(i); }
};

}  // namespace detail

/// The sum of conj(x_i) * y_i, with the same bits for every run and thread count. 0 for empty vectors.
template <class Space, class X, class Y>
auto dot(const Space& space, const X& x, const Y& y) {
  using Scalar = typename X::non_const_value_type;
  static_assert(detail::rank_of<X> == 1 && detail::rank_of<Y> == 1, "seidel::dot takes Views of rank 1.");
  static_assert(detail::is_supported_scalar<Scalar>,
                "seidel::dot takes float, double or their Kokkos::complex.");
  if (x.extent(0) != y.extent(0)) {
    detail::fail("seidel::dot", "x has ", x.extent(0), " rows, but y has ", y.extent(0));
  }
  const detail::ConjugateProduct<Scalar> term{detail::columns_of<const Scalar, Space>(x),
                                              detail::columns_of<const Scalar, Space>(y)};
  return detail::reduce_to_host(space, "seidel::dot", term.x.rows, detail::Sum<Scalar>{}, term);
}

}  // namespace seidel
