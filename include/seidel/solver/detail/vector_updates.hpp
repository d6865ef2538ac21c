#pragma once

#include <seidel/support/detail/arrays.hpp>
#include <seidel/support/detail/loops.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

template <class Z, class X, class Factor, class Y>
struct AddScaled {
  Z z;
  X x;
  Factor alpha;
  Y y;
  KOKKOS_FUNCTION void operator()(Index i) const { z(i) = x(i) + alpha * y(i); }
};

/// z = x + alpha * y. z may be x or y.
template <class Space, class Z, class X, class Factor, class Y>
void add_scaled(const Space& space, const Z& z, const X& x, Factor alpha, const Y& y) {
  for_each(space, "seidel::add_scaled", length(z), AddScaled<Z, X, Factor, Y>{z, x, alpha, y});
}

template <class Z, class X, class Y>
struct MultiplyEntries {
  Z z;
  X x;
  Y y;
  KOKKOS_FUNCTION void operator()(Index i) const { z(i) = x(i) * y(i); }
};

template <class Space, class Z, class X, class Y>
void multiply_entries(const Space& space, const Z& z, const X& x, const Y& y) {
  for_each(space, "seidel::multiply_entries", length(z), MultiplyEntries<Z, X, Y>{z, x, y});
}

template <class Z, class X, class Y>
struct DivideEntries {
  Z z;
  X x;
  Y y;
  KOKKOS_FUNCTION void operator()(Index i) const { z(i) = divided(x(i), y(i)); }
};

/// z_i = x_i / y_i, for a real y. z may be x.
template <class Space, class Z, class X, class Y>
void divide_entries(const Space& space, const Z& z, const X& x, const Y& y) {
  for_each(space, "seidel::divide_entries", length(z), DivideEntries<Z, X, Y>{z, x, y});
}

template <class Real>
struct AllEqual {
  Real value;
  KOKKOS_FUNCTION Real operator()(Index /*i*/) const { return value; }
};

/// z = x / divisor. z may be x.
template <class Space, class Z, class X, class Real>
void divide(const Space& space, const Z& z, const X& x, Real divisor) {
  divide_entries(space, z, x, AllEqual<Real>{divisor});
}

template <class Z, class X>
struct CopyEntries {
  Z z;
  X x;
  KOKKOS_FUNCTION void operator()(Index i) const { z(i) = x(i); }
};

/// As `copy`, argument-dependent lookup could prefer Kokkos' own, which takes the source first.
template <class Space, class Z, class X>
void copy_vector(const Space& space, const Z& z, const X& x) {
  for_each(space, "seidel::copy", length(z), CopyEntries<Z, X>{z, x});
}

template <class Space, class Z>
void set_all(const Space& space, const Z& z, double value) {
  using Real = real_t<typename Z::value_type>;
  copy_vector(space, z, AllEqual<Real>{static_cast<Real>(value)});
}

template <class Space, class Z>
void set_zero(const Space& space, const Z& z) {
  set_all(space, z, 0);
}

template <class Real>
struct Hashed {
  KOKKOS_FUNCTION Real operator()(Index i) const {
    return (static_cast<Real>(mix(i, 0) % 2048) - Real(1023.5)) / 1024;
  }
};

/// Pseudo-random numbers between -1 and 1, none of them 0, and the same on every backend.
template <class Space, class Z>
void set_random(const Space& space, const Z& z) {
  copy_vector(space, z, Hashed<real_t<typename Z::value_type>>{});
}

}  // namespace seidel::detail
