// The vectors that a sweep works in, by position, each with all of the split matrix's slots.
#pragma once

#include <seidel/smoother/detail/permute.hpp>
#include <seidel/smoother/detail/sweep_call.hpp>
#include <seidel/sparse/pack.hpp>
#include <seidel/sparse/split_setup.hpp>
#include <vector>

namespace seidel::detail {

template <class Value, class Memory>
using WorkVectors = std::vector<Array<Value, Memory>>;

/// The first slots of a work vector for one column. The result does not keep it alive.
template <class Scalar, class Memory>
Array<Scalar, Memory> as_scalars(const Array<Pack<Scalar, 1>, Memory>& vector, Index slots) {
  return Array<Scalar, Memory>(reinterpret_cast<Scalar*>(vector.data()), slots);
}

template <class Value, class Memory, class Space>
WorkVectors<Value, Memory> allocate_workspace(const Space& space, int vectors, Index slots) {
  WorkVectors<Value, Memory> work;
  while (static_cast<int>(work.size()) < vectors) {
    const auto vector = work.emplace_back(allocate<Value, Memory>(space, "seidel::Smoother::vector", slots));
    for_each(
        space, "seidel::Smoother::clear", slots, KOKKOS_LAMBDA(Index slot) { vector(slot) = Value{}; });
  }

  return work;
}

/// Gives the slots from `first` up to the last ghost their starting values. From zero, the rows among them
/// are ones that no sweep will write, so x gets its zeros here too.
template <class Space, class Split, class Work, class Scalar>
void load_x(const Space& space, const Split& split, Index first, const Work& work,
            const SweepCall<Scalar>& call) {
  using Value = typename Work::value_type;
  static const std::string label = "seidel::Smoother::load_x";
  if (first == 0 && !call.from_zero() && split.num_rows > 0) {
    gather(space, split.position, work, call.x);
    first = split.num_rows;
  }
  if (first == split.num_cols) return;
  const auto order = split.order;
  const Columns<Scalar> x = call.x;
  const bool from_zero = call.from_zero();
  for_each(
      space, label, split.num_cols - first, KOKKOS_LAMBDA(Index i) {
        const Index slot = first + i;
        const bool is_row = slot < length(order);
        const Index row = is_row ? static_cast<Index>(order(slot)) : slot;
        work(slot) = from_zero ? Value{} : Value::load(x, row);
        if (from_zero && is_row) Value{}.store(x, row);
      });
}

/// The slot from which a method that writes the first `written` must load x. Any row can read any x, so x
/// cannot be gathered along the way as b is.
template <class Scalar>
Index first_slot_to_load(const SweepCall<Scalar>& call, Index written) {
  return call.from_zero() && call.count > 0 ? written : 0;
}

}  // namespace seidel::detail
