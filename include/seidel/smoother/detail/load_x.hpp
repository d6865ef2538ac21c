// Bringing the caller's x into a sweep's numbering.
#pragma once

#include <seidel/prepared/detail/permute.hpp>
#include <seidel/smoother/detail/sweep_arguments.hpp>

namespace seidel::detail {

template <class Value, class Scalar, class Ordinal>
struct ClearRow {
  Value* x;
  Columns<Scalar> callers;
  const Ordinal* order;

  KOKKOS_FUNCTION void operator()(Index i) const {
    x[i] = Value{};
    store_row(callers, static_cast<Index>(order[i]), Value{});
  }
};

template <class Value, class Scalar>
struct LoadGhost {
  Value* x;
  Columns<const Scalar> ghosts;
  bool from_zero;
  KOKKOS_FUNCTION void operator()(Index i) const { x[i] = from_zero ? Value{} : load_row<Value>(ghosts, i); }
};

/// Any row can read any x, so x cannot be gathered along the way as b is. From zero, only the rows that are
/// not swept need a value; no sweep will write those, so the caller's x gets its zeros here too.
template <class Space, class SomeLayout, class Value, class Scalar>
void load_rows(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
               const SweepArguments<Scalar>& given) {
  static const std::string label = "seidel::Smoother::clear_rows";
  const Index first = given.from_zero() && given.count > 0 ? layout.num_swept() : 0;
  if (first == layout.num_rows) return;
  if (!given.permutes()) {
    if (given.from_zero()) fill_with(space, label, &x(first), layout.num_rows - first, Value{});
    return;
  }
  if (!given.from_zero()) return gather(space, layout, x, given.x);
  using Ordinal = typename decltype(layout.order)::value_type;
  for_each(space, label, layout.num_rows - first,
           ClearRow<Value, Scalar, Ordinal>{&x(first), given.x, layout.order.data() + first});
}

/// The rows' numbers, at which b is read. Null stands for the positions.
template <class SomeLayout, class Scalar>
auto row_numbers(const SomeLayout& layout, const SweepArguments<Scalar>& given) {
  return given.permutes() ? layout.order.data() : nullptr;
}

template <class Space, class SomeLayout, class Value, class Scalar>
void load_ghosts(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
                 const SweepArguments<Scalar>& given, Start start) {
  static const std::string label = "seidel::Smoother::load_ghosts";
  const bool from_zero = start == Start::from_zero;
  const Columns<const Scalar> ghosts = from_zero ? Columns<const Scalar>{} : given.wait_for_ghosts();
  const Index first = layout.num_rows;
  if (first == layout.num_cols) return;
  for_each(space, label, layout.num_cols - first, LoadGhost<Value, Scalar>{&x(first), ghosts, from_zero});
}

template <class Space, class SomeLayout, class Value, class Scalar>
void load_x(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& x,
            const SweepArguments<Scalar>& given) {
  load_rows(space, layout, x, given);
  load_ghosts(space, layout, x, given, given.start);
}

}  // namespace seidel::detail
