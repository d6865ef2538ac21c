#pragma once

#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>
#include <seidel/support/detail/scalar.hpp>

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

/// z_i = x_i / y_i, for a real y. z may be x.
template <class Space, class Z, class X, class Y>
void divide_entries(const Space& space, const Z& z, const X& x, const Y& y) {
  for_each(
      space, "seidel::divide_entries", length(z), KOKKOS_LAMBDA(Index i) { z(i) = divided(x(i), y(i)); });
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
void set_all(const Space& space, const Z& z, double value) {
  const auto entry = static_cast<real_t<typename Z::value_type>>(value);
  for_each(
      space, "seidel::set_all", length(z), KOKKOS_LAMBDA(Index i) { z(i) = entry; });
}

template <class Space, class Z>
void set_zero(const Space& space, const Z& z) {
  set_all(space, z, 0);
}

/// Pseudo-random numbers between -1 and 1, none of them 0, and the same on every backend.
template <class Space, class Z>
void set_random(const Space& space, const Z& z) {
  using Real = real_t<typename Z::value_type>;
  for_each(
      space, "seidel::set_random", length(z),
      KOKKOS_LAMBDA(Index i) { z(i) = (static_cast<Real>(mix(i, 0) % 2048) - Real(1023.5)) / 1024; });
}

}  // namespace seidel::detail
