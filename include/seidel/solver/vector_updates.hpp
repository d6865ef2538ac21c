#pragma once

#include <seidel/support/arrays.hpp>
#include <seidel/support/loops.hpp>
#include <seidel/support/scalar.hpp>

namespace seidel::detail {

/// z = x + alpha * y. z may be x or y.
template <class Space, class Z, class X, class Factor, class Y>
void add_scaled(const Space& space, const Z& z, const X& x, Factor alpha, const Y& y) {
  for_each(
      space, "seidel::add_scaled", length(z), KOKKOS_LAMBDA(Index i) { z(i) = x(i) + alpha * y(i); });
}

template <class Space, class Z, class X, class Y>
void multiply_entries(const Space& space, const Z& z, const X& x, const Y& y) {
  for_each(
      space, "seidel::multiply_entries", length(z), KOKKOS_LAMBDA(Index i) { z(i) = x(i) * y(i); });
}

/// z = x / divisor. z may be x.
template <class Space, class Z, class X, class Real>
void divide(const Space& space, const Z& z, const X& x, Real divisor) {
  for_each(
      space, "seidel::divide", length(z), KOKKOS_LAMBDA(Index i) { z(i) = divided(x(i), divisor); });
}

/// As `copy`, argument-dependent lookup could prefer Kokkos' own, which takes the source first.
template <class Space, class Z, class X>
void copy_vector(const Space& space, const Z& z, const X& x) {
  for_each(
      space, "seidel::copy", length(z), KOKKOS_LAMBDA(Index i) { z(i) = x(i); });
}

template <class Space, class Z>
void set_zero(const Space& space, const Z& z) {
  for_each(
      space, "seidel::set_zero", length(z), KOKKOS_LAMBDA(Index i) { z(i) = 0; });
}

}  // namespace seidel::detail
