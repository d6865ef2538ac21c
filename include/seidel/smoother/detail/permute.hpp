// Moving a caller's vector to or from the positions in a pass of its own.
#pragma once

#include <seidel/sparse/pack.hpp>
#include <seidel/support/arrays.hpp>
#include <seidel/support/columns.hpp>
#include <seidel/support/intrinsics.hpp>
#include <seidel/support/loops.hpp>

namespace seidel::detail {

/// To the positions if the caller's vector is const, else from them. It goes by row, so that the caller's
/// memory is touched once, and each color's advances as a stream. A thread has several rows in flight.
template <class Positions, class Work, class Element>
struct Permute {
  using Value = typename Work::value_type;
  static constexpr int depth = sizeof(Value) <= 16 ? 4 : 2;
  static constexpr int lanes = 32;

  Positions position;
  Work work;
  Columns<Element> callers;

  KOKKOS_FUNCTION Index warps() const { return divide_up(length(position), Index{lanes} * depth); }

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index first = i / lanes * lanes * depth + i % lanes;
    const Index left = length(position) - first;
    typename Positions::non_const_value_type p[depth] = {};
    Value value[depth] = {};
    SEIDEL_UNROLL(depth)
    for (Index k = 0; k < depth; ++k) {
      if (k * lanes >= left) continue;
      p[k] = load_once(&position(first + k * lanes));
      value[k] = std::is_const_v<Element> ? Value::load(callers, first + k * lanes) : work(p[k]);
    }
    SEIDEL_UNROLL(depth)
    for (Index k = 0; k < depth; ++k) {
      if (k * lanes >= left) continue;
      if constexpr (std::is_const_v<Element>) {
        work(p[k]) = value[k];
      } else {
        value[k].store(callers, first + k * lanes);
      }
    }
  }
};

template <class Space, class Positions, class Work, class Element>
void permute(const Space& space, const std::string& label, const Positions& position, const Work& work,
             const Columns<Element>& callers) {
  const Permute<Positions, Work, Element> kernel{position, work, callers};
  for_each(space, label, kernel.warps() * kernel.lanes, kernel);
}

template <class Space, class Positions, class Work, class Element>
void gather(const Space& space, const Positions& position, const Work& work, const Columns<Element>& from) {
  static const std::string label = "seidel::Smoother::gather";
  permute(space, label, position, work,
          Columns<const Element>{from.data, from.rows, from.count, from.row_stride, from.column_stride});
}

template <class Space, class Positions, class Work, class Scalar>
void scatter(const Space& space, const Positions& position, const Work& work, const Columns<Scalar>& to) {
  static const std::string label = "seidel::Smoother::scatter";
  permute(space, label, position, work, to);
}

/// Whether most rows lie too far from the one stored before them to share a memory transaction with it.
template <class Space, class Order>
bool is_scattered(const Space& space, const Order& order) {
  const auto jumps = sum_integers(
      space, "seidel::Smoother::count_jumps", length(order), KOKKOS_LAMBDA(Index p) {
        const Index gap = p == 0 ? 0 : static_cast<Index>(order(p)) - static_cast<Index>(order(p - 1));
        return gap < -3 || gap > 3 ? 1 : 0;
      });
  return static_cast<Index>(jumps) > length(order) / 2;
}

}  // namespace seidel::detail
