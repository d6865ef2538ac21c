// Bringing the caller's x into a sweep's numbering.
#pragma once

#include <seidel/prepared/detail/permute.hpp>
#include <seidel/smoother/detail/sweep_arguments.hpp>

namespace seidel::detail {

/// Any row can read any x, so x cannot be gathered along the way as b is. From zero, only the rows that are
/// not swept need a value; no sweep will write those, so the caller's x gets its zeros here too.
template <class Space, class SomeLayout, class Value, class Scalar>
void load_rows(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
               const SweepArguments<Scalar>& given) {
  static const std::string label = "seidel::Smoother::clear_rows";
  const Index first = given.from_zero() && given.count > 0 ? layout.num_swept() : 0;
  if (first == layout.num_rows) return;
  if (!given.from_zero()) return gather(space, layout, x, given.x);
  const auto* const order = layout.order.data();
  const Columns<Scalar> callers = given.x;
  for_each(
      space, label, layout.num_rows - first, KOKKOS_LAMBDA(Index i) {
        x(first + i) = Value{};
        store_row(callers, static_cast<Index>(order[first + i]), Value{});
      });
}

template <class Space, class SomeLayout, class Value, class Scalar>
void load_ghosts(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
                 const SweepArguments<Scalar>& given) {
  static const std::string label = "seidel::Smoother::load_ghosts";
  const bool from_zero = given.from_zero();
  const Columns<const Scalar> ghosts = from_zero ? Columns<const Scalar>{} : given.wait_for_ghosts();
  const Index first = layout.num_rows;
  if (first == layout.num_cols) return;
  for_each(
      space, label, layout.num_cols - first,
      KOKKOS_LAMBDA(Index i) { x(first + i) = from_zero ? Value{} : load_row<Value>(ghosts, i); });
}

template <class Space, class SomeLayout, class Value, class Scalar>
void load_x(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
            const SweepArguments<Scalar>& given) {
  load_rows(space, layout, x, given);
  load_ghosts(space, layout, x, given);
}

}  // namespace seidel::detail
