// A reducer says how terms combine: `identity()`, `add(value, term)` and `join(value, value)`, and what
// the caller gets of it: `result(value)`.
#pragma once

#include <limits>
#include <seidel/reduce/located.hpp>
#include <seidel/support/detail/scalar.hpp>

namespace seidel::detail {

template <class Value>
struct Sum {
  using value_type = Value;
  KOKKOS_FUNCTION Value identity() const { return Value{}; }
  KOKKOS_FUNCTION void add(Value& sum, const Value& term) const { add_in_turn(sum, term); }
  KOKKOS_FUNCTION void join(Value& sum, const Value& other) const { add_in_turn(sum, other); }
  KOKKOS_FUNCTION Value result(const Value& sum) const { return sum; }
};

template <class Scalar>
struct Factors {
  Scalar x, y;
};

/// Terms come unmultiplied, so that a GPU thread can load many before it waits for any.
template <class Scalar>
struct SumOfProducts : Sum<Scalar> {
  KOKKOS_FUNCTION void add(Scalar& sum, const Factors<Scalar>& term) const {
    add_in_turn(sum, conjugate(term.x) * term.y);
  }
};

/// Combines the partial values of another reducer.
template <class Reducer>
struct Joiner {
  using value_type = typename Reducer::value_type;
  const Reducer& reducer;
  KOKKOS_FUNCTION value_type identity() const { return reducer.identity(); }
  KOKKOS_FUNCTION void add(value_type& value, const value_type& partial) const {
    reducer.join(value, partial);
  }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const { reducer.join(value, other); }
};

/// The term that reads an array.
template <class T>
struct Load {
  const T* data;
  KOKKOS_FUNCTION T operator()(Index i) const { return data[i]; }
};

enum class Extreme { least, greatest };

/// A NaN is more extreme than any number.
template <Extreme extreme, class Real>
KOKKOS_FUNCTION bool is_more_extreme(Real a, Real b) {
  if (is_nan(b)) return false;
  return is_nan(a) || (extreme == Extreme::least ? a < b : a > b);
}

template <Extreme extreme, class Real>
inline constexpr Real least_extreme =
    (extreme == Extreme::least ? 1 : -1) * std::numeric_limits<Real>::infinity();

template <Extreme extreme, class Real>
struct Extremum {
  using value_type = Real;
  Real of_nothing = least_extreme<extreme, Real>;

  KOKKOS_FUNCTION Real identity() const { return of_nothing; }
  KOKKOS_FUNCTION void add(Real& best, Real term) const {
    best = is_more_extreme<extreme>(term, best) ? term : best;
  }
  KOKKOS_FUNCTION void join(Real& best, Real other) const { add(best, other); }
  KOKKOS_FUNCTION Real result(Real best) const { return best; }
};

template <Extreme extreme, class Real>
struct LocatedExtremum {
  using value_type = Located<Real>;

  KOKKOS_FUNCTION value_type identity() const { return {least_extreme<extreme, Real>, -1}; }

  KOKKOS_FUNCTION void add(value_type& best, const value_type& term) const {
    if (is_more_extreme<extreme>(best.value, term.value)) return;
    if (best.index < 0 || term.index < best.index || is_more_extreme<extreme>(term.value, best.value))
      best = term;
  }

  KOKKOS_FUNCTION void join(value_type& best, const value_type& other) const {
    if (other.index >= 0) add(best, other);
  }

  KOKKOS_FUNCTION value_type result(const value_type& best) const { return best; }
};

template <class Value, class Join>
struct UsersReducer {
  using value_type = Value;
  Value neutral;
  Join combine;

  KOKKOS_FUNCTION Value identity() const { return neutral; }
  KOKKOS_FUNCTION void add(Value& value, const Value& term) const { value = combine(value, term); }
  KOKKOS_FUNCTION void join(Value& value, const Value& other) const { value = combine(value, other); }
  KOKKOS_FUNCTION Value result(const Value& value) const { return value; }
};

}  // namespace seidel::detail
