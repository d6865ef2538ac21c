// Several reductions and updates in one pass.
#pragma once

#include <seidel/reduce/detail/completion.hpp>
#include <seidel/reduce/detail/delivery.hpp>
#include <seidel/reduce/detail/fixed_tree.hpp>
#include <seidel/reduce/ops.hpp>
#include <tuple>

namespace seidel {
namespace detail {

/// An operation, with its output pointed at its delivery.
template <class Operation, class Delivery>
struct Bound {
  Operation operation;
  Delivery delivery;
};

template <class Operation, class Delivery>
Bound<Operation, Delivery> deliver(Operation operation, Delivery delivery) {
  operation.output = delivery.output();
  return {operation, std::move(delivery)};
}

template <class Space, class Reducer, class Terms>
auto bind_operation(const Space& space, const char* call, const Reduction<Reducer, Terms>& operation) {
  using Result = typename Reduction<Reducer, Terms>::result_type;
  return deliver(operation,
                 ToValues<Space, Result, Terms::rank>(call, space, operation.terms.extents().columns));
}

template <class Space, class Operation, class View>
auto bind_operation(const Space& space, const char* call, const Into<Operation, View>& operation) {
  using Result = typename Operation::result_type;
  const auto view = result_columns<Result, Operation::terms_type::rank - 1>(
      call, operation.result, operation.reduction.terms.extents().columns);
  require_apart(call, view, operation.reduction.terms);
  return deliver(operation.reduction, ToView<Space, Result, typename View::memory_space>(call, space, view));
}

template <class Space, class Terms>
Bound<Update<Terms>, ToNowhere> bind_operation(const Space& /*space*/, const char* /*call*/,
                                               const Update<Terms>& operation) {
  return {operation, {}};
}

template <class Space, class First, class... Rest>
auto run_bound(const Space& space, const char* call, const First& first, const Rest&... rest) {
  static_assert((decltype(first.operation.terms)::template runs_on<Space> && ... &&
                 decltype(rest.operation.terms)::template runs_on<Space>),
                "The execution space of a Seidel reduction must be able to access its vectors.");
  const Extents extents = first.operation.terms.extents();
  for (const Extents& other : {extents, rest.operation.terms.extents()...}) {
    if (other.rows != extents.rows || other.columns != extents.columns) {
      fail(call, "one operation is over ", extents.rows, " by ", extents.columns,
           " entries, but another over ", other.rows, " by ", other.columns);
    }
  }
  constexpr bool waits = decltype(first.delivery)::waits || (decltype(rest.delivery)::waits || ...);
  if constexpr (Backend<Space>::can_signal_host) {
    // One column has one last team, which can tell the host itself.
    const Completion<Space> completion(space, waits && extents.columns == 1 && host_may_overtake(space));
    run_fixed_tree(space, call, extents,
                   in_sequence(first.operation, rest.operation..., completion.operation()));
    if (waits) completion.wait(space, call);
  } else {
    run_fixed_tree(space, call, extents, in_sequence(first.operation, rest.operation...));
    if (waits) fence(space, call);
  }
  return std::tuple_cat(first.delivery.collect(), rest.delivery.collect()...);
}

template <class Space, class... Operations>
auto reduce_as(const Space& space, const char* call, const Operations&... operations) {
  return run_bound(space, call, bind_operation(space, call, operations)...);
}

}  // namespace detail

/// Runs operations from seidel::op in one pass over vectors of one shape; in each row, an operation sees the
/// updates before it. Returns a std::tuple of the results that have no `.into(view)`, and waits only
/// if some result is for the host.
template <class Space, class... Operations>
auto reduce(const Space& space, const Operations&... operations) {
  static_assert(sizeof...(Operations) > 0, "seidel::reduce needs at least one operation from seidel::op.");
  return detail::reduce_as(space, "seidel::reduce", operations...);
}

}  // namespace seidel
