// The operations of one pass over vectors: reductions, updates, and any sequence of them.
//
// An operation is a reducer over its own terms. Its `term<Pass>(i, j)` reads, and for an update also writes;
// `store(j, value)` delivers column j's result.
#pragma once

#include <seidel/reduce/detail/terms.hpp>
#include <seidel/support/detail/detect.hpp>
#include <utility>

namespace seidel::detail {

/// Rows may be read again, but are updated only the first time.
enum class Pass { first, again };

template <class Reducer>
using QuickForm = std::enable_if_t<Reducer::has_quick_form>;

template <class Reduction, class View>
struct Into {
  Reduction reduction;
  View result;
};

template <class Reducer, class Terms>
struct Reduction {
  using value_type = typename Reducer::value_type;
  using result_type = decltype(std::declval<Reducer>().result(std::declval<value_type>()));
  using terms_type = Terms;
  static constexpr bool has_quick_form = is_valid<QuickForm, Reducer>;
  static constexpr bool updates = false;
  static constexpr bool reads_before_updating = false;

  Reducer reducer;
  Terms terms;
  Columns<result_type> output{};  // a row for each column of the terms

  /// Sends the result to a View: of rank 0 for a vector, of rank 1 for a multivector.
  template <class View>
  Into<Reduction, View> into(const View& result) const {
    return {*this, result};
  }

  template <Pass>
  KOKKOS_FUNCTION auto term(Index i, Index j) const {
    return terms(i, j);
  }

  KOKKOS_FUNCTION value_type identity() const { return reducer.identity(); }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const { reducer.join(value, other); }
  KOKKOS_FUNCTION void store(Index j, const value_type& value) const { output(j) = reducer.result(value); }

  template <bool quickly, class Term>
  KOKKOS_FUNCTION void add(value_type& value, const Term& next) const {
    if constexpr (quickly && has_quick_form) {
      reducer.add_quickly(value, next);
    } else {
      reducer.add(value, next);
    }
  }

  KOKKOS_FUNCTION bool trusts([[maybe_unused]] const value_type& value) const {
    if constexpr (has_quick_form) {
      return reducer.trusts(value);
    } else {
      return true;
    }
  }
};

template <class Reducer, class Terms>
Reduction<Reducer, Terms> make_reduction(const Reducer& reducer, const Terms& terms) {
  return {reducer, terms};
}

struct Nothing {};

/// An operation that has no result. `terms(i, j)` does the update.
template <class Terms>
struct Update {
  using value_type = Nothing;
  using terms_type = Terms;
  static constexpr bool has_quick_form = false;
  static constexpr bool updates = true;
  static constexpr bool reads_before_updating = false;

  Terms terms;

  template <Pass pass>
  KOKKOS_FUNCTION Nothing term([[maybe_unused]] Index i, [[maybe_unused]] Index j) const {
    if constexpr (pass == Pass::first) terms(i, j);
    return {};
  }

  KOKKOS_FUNCTION Nothing identity() const { return {}; }
  KOKKOS_FUNCTION void join(Nothing& /*value*/, Nothing /*other*/) const {}
  KOKKOS_FUNCTION void store(Index /*j*/, Nothing /*value*/) const {}
  template <bool quickly>
  KOKKOS_FUNCTION void add(Nothing& /*value*/, Nothing /*next*/) const {}
  KOKKOS_FUNCTION bool trusts(Nothing /*value*/) const { return true; }
};

template <class A, class B>
struct Both {
  A first;
  B second;
};

/// In each row, the second operation sees what the first has written. Only the second may be a sequence.
template <class First, class Second>
struct Sequence {
  using value_type = Both<typename First::value_type, typename Second::value_type>;
  static constexpr bool updates = First::updates || Second::updates;
  static constexpr bool reads_before_updating =
      (!First::updates && Second::updates) || Second::reads_before_updating;
  // A quick form may need a second look at the rows, and by then an update has overwritten them.
  static constexpr bool has_quick_form =
      (First::has_quick_form || Second::has_quick_form) && !reads_before_updating;

  First first;
  Second second;

  template <Pass pass>
  KOKKOS_FUNCTION auto term(Index i, Index j) const {
    const auto a = first.template term<pass>(i, j);
    const auto b = second.template term<pass>(i, j);
    return Both<std::decay_t<decltype(a)>, std::decay_t<decltype(b)>>{a, b};
  }

  KOKKOS_FUNCTION value_type identity() const { return {first.identity(), second.identity()}; }

  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    first.join(value.first, other.first);
    second.join(value.second, other.second);
  }

  KOKKOS_FUNCTION void store(Index j, const value_type& value) const {
    first.store(j, value.first);
    second.store(j, value.second);
  }

  template <bool quickly, class Term>
  KOKKOS_FUNCTION void add(value_type& value, const Term& next) const {
    first.template add<quickly>(value.first, next.first);
    second.template add<quickly>(value.second, next.second);
  }

  KOKKOS_FUNCTION bool trusts(const value_type& value) const {
    return first.trusts(value.first) && second.trusts(value.second);
  }
};

template <class Operation>
inline constexpr bool is_sequence = false;
template <class First, class Second>
inline constexpr bool is_sequence<Sequence<First, Second>> = true;

template <class First, class... Rest>
auto in_sequence(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return Sequence<First, decltype(in_sequence(rest...))>{first, in_sequence(rest...)};
  }
}

}  // namespace seidel::detail
