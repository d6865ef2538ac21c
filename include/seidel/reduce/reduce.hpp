// Several reductions and updates in one pass.
#pragma once

#include <seidel/reduce/completion.hpp>
#include <seidel/reduce/delivery.hpp>
#include <seidel/reduce/fixed_tree.hpp>
#include <seidel/reduce/ops.hpp>
#include <tuple>

namespace seidel {
namespace detail {

/// A step, with its output pointed at its delivery.
template <class Step, class Delivery>
struct Bound {
  Step step;
  Delivery delivery;
};

template <class Step, class Delivery>
Bound<Step, Delivery> deliver(Step step, Delivery delivery) {
  step.output = delivery.output();
  return {step, std::move(delivery)};
}

template <class Space, class Reducer, class Terms>
auto bind_step(const Space& space, const char* call, const Reduction<Reducer, Terms>& step) {
  using Result = typename Reduction<Reducer, Terms>::result_type;
  return deliver(step, ToValues<Space, Result, Terms::rank>(call, space, step.terms.extents().columns));
}

template <class Space, class Step, class View>
auto bind_step(const Space& space, const char* call, const Into<Step, View>& step) {
  using Result = typename Step::result_type;
  const auto view = result_columns<Result, Step::terms_type::rank - 1>(
      call, step.result, step.reduction.terms.extents().columns);
  require_apart(call, view, step.reduction.terms);
  return deliver(step.reduction, ToView<Space, Result, typename View::memory_space>(call, space, view));
}

template <class Space, class Terms>
Bound<Update<Terms>, ToNowhere> bind_step(const Space& /*space*/, const char* /*call*/,
                                          const Update<Terms>& step) {
  return {step, {}};
}

template <class Space, class First, class... Rest>
auto run_bound(const Space& space, const char* call, const First& first, const Rest&... rest) {
  static_assert((decltype(first.step.terms)::template runs_on<Space> && ... &&
                 decltype(rest.step.terms)::template runs_on<Space>),
                "The execution space of a Seidel reduction must be able to access its vectors.");
  const Extents extents = first.step.terms.extents();
  for (const Extents& other : {extents, rest.step.terms.extents()...}) {
    if (other.rows != extents.rows || other.columns != extents.columns) {
      fail(call, "one step is over ", extents.rows, " by ", extents.columns, " entries, but another over ",
           other.rows, " by ", other.columns);
    }
  }
  constexpr bool waits = decltype(first.delivery)::waits || (decltype(rest.delivery)::waits || ...);
  if constexpr (can_signal_host<Space>) {
    // One column has one last team, which can tell the host itself.
    const Completion<Space> completion(space, waits && extents.columns == 1 && host_may_overtake(space));
    run_fixed_tree(space, call, extents, in_sequence(first.step, rest.step..., completion.step()));
    if (waits) completion.wait(space, call);
  } else {
    run_fixed_tree(space, call, extents, in_sequence(first.step, rest.step...));
    if (waits) fence(space, call);
  }
  return std::tuple_cat(first.delivery.collect(), rest.delivery.collect()...);
}

template <class Space, class... Steps>
auto reduce_as(const Space& space, const char* call, const Steps&... steps) {
  return run_bound(space, call, bind_step(space, call, steps)...);
}

}  // namespace detail

/// Runs steps from seidel::op in one pass over vectors of one shape; in each row, a step sees the
/// updates before it. Returns a std::tuple of the results that have no `.into(view)`, and waits only
/// if some result is for the host.
template <class Space, class... Steps>
auto reduce(const Space& space, const Steps&... steps) {
  static_assert(sizeof...(Steps) > 0, "seidel::reduce needs at least one step from seidel::op.");
  return detail::reduce_as(space, "seidel::reduce", steps...);
}

}  // namespace seidel
