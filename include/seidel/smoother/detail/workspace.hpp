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

/// Any row can read any x, so x cannot be gathered along the way as b is. From zero, only the positions past
/// the first `swept` need a value; no sweep will write those, so the caller's x gets its zeros here too.
template <class Space, class Split, class Work, class Scalar>
void load_rows(const Space& space, const Split& split, Index swept, const Work& work,
               const SweepCall<Scalar>& call) {
  using Value = typename Work::value_type;
  static const std::string label = "seidel::Smoother::clear_rows";
  const Index first = call.from_zero() && call.count > 0 ? swept : 0;
  if (first == split.num_rows) return;
  if (!call.from_zero()) return gather(space, split.position, work, call.x);
  const auto order = split.order;
  const Columns<Scalar> x = call.x;
  for_each(
      space, label, split.num_rows - first, KOKKOS_LAMBDA(Index i) {
        work(first + i) = Value{};
        Value{}.store(x, static_cast<Index>(order(first + i)));
      });
}

template <class Space, class Split, class Work, class Scalar>
void load_ghosts(const Space& space, const Split& split, const Work& work, const SweepCall<Scalar>& call) {
  using Value = typename Work::value_type;
  static const std::string label = "seidel::Smoother::load_ghosts";
  const bool from_zero = call.from_zero();
  const Columns<const Scalar> ghosts = from_zero ? Columns<const Scalar>{} : call.wait_for_ghosts();
  const Index first = split.num_rows;
  if (first == split.num_cols) return;
  for_each(
      space, label, split.num_cols - first,
      KOKKOS_LAMBDA(Index i) { work(first + i) = from_zero ? Value{} : Value::load(ghosts, i); });
}

/// For a method that sweeps every row.
template <class Space, class Split, class Work, class Scalar>
void load_x(const Space& space, const Split& split, const Work& work, const SweepCall<Scalar>& call) {
  load_rows(space, split, split.num_rows, work, call);
  load_ghosts(space, split, work, call);
}

}  // namespace seidel::detail
