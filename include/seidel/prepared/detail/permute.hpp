// Moving a caller's vector to or from the positions in a pass of its own.
#pragma once

#include <seidel/launch/detail/host_loops.hpp>
#include <seidel/launch/detail/memory_hints.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// To the positions if the caller's vector is const, else from them. It goes by row, so that the caller's
/// memory is touched once, and each color's advances as a stream. A thread has several rows in flight.
template <class Space, class Ordinal, class Value, class Element>
struct Permute {
  static constexpr int unroll = sizeof(Value) <= 16 ? 4 : 2;
  static constexpr int lanes = 32;

  const Ordinal* position;
  Index rows;
  PermutedVector<Value> permuted;
  Columns<Element> callers;

  Index threads() const { return divide_up(rows, Index{lanes} * unroll) * lanes; }

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index first = i / lanes * lanes * unroll + i % lanes;
    const Index left = rows - first;
    Ordinal p[unroll] = {};
    Value value[unroll] = {};
    SEIDEL_UNROLL(unroll)
    for (Index k = 0; k < unroll; ++k) {
      if (k * lanes >= left) continue;
      p[k] = load_once<Space>(position + first + k * lanes);
      value[k] = std::is_const_v<Element> ? load_row<Value>(callers, first + k * lanes) : permuted(p[k]);
    }
    SEIDEL_UNROLL(unroll)
    for (Index k = 0; k < unroll; ++k) {
      if (k * lanes >= left) continue;
      if constexpr (std::is_const_v<Element>) {
        permuted(p[k]) = value[k];
      } else {
        store_row(callers, first + k * lanes, value[k]);
      }
    }
  }
};

/// The same for a CPU. It goes along the vector that it writes, a run of rows at a time, so that each thread
/// writes cache lines of its own.
template <class Ordinal, class Value, class Element>
struct PermuteByTarget {
  static constexpr bool gathers = std::is_const_v<Element>;
  static constexpr int run = 32, lead = 8 * run;

  const Ordinal* source;  // by target: the order or the positions
  Index rows;
  PermutedVector<Value> permuted;
  Columns<Element> callers;
  bool prefetches;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index begin = k * run, end = smaller(begin + run, rows);
    if (prefetches && end + lead <= rows) {
      prefetch_run<run>(source + begin, 2 * lead);
      for (Index i = begin + lead; i < end + lead; ++i) {
        prefetch(&permuted(position(i)), 0);
        prefetch(&callers(row(i)), 0);
      }
    }
    for (Index i = begin; i < end; ++i) {
      if constexpr (gathers) {
        permuted(position(i)) = load_row<Value>(callers, row(i));
      } else {
        store_row(callers, row(i), permuted(position(i)));
      }
    }
  }

  KOKKOS_FUNCTION Index position(Index target) const {
    return gathers ? target : static_cast<Index>(source[target]);
  }
  KOKKOS_FUNCTION Index row(Index target) const {
    return gathers ? static_cast<Index>(source[target]) : target;
  }
};

template <class Space, class SomeLayout, class Value, class Element>
void permute(const Space& space, const std::string& label, const SomeLayout& layout,
             const PermutedVector<Value>& permuted, const Columns<Element>& callers) {
  using Ordinal = typename decltype(layout.position)::value_type;
  if constexpr (Backend<Space>::coalesces) {
    const Permute<Space, Ordinal, Value, Element> kernel{layout.position.data(), layout.num_rows, permuted,
                                                         callers};
    for_each(space, label, kernel.threads(), kernel);
  } else {
    const PermuteByTarget<Ordinal, Value, Element> kernel{
        (std::is_const_v<Element> ? layout.order : layout.position).data(), layout.num_rows, permuted,
        callers, layout.num_rows >= Backend<Space>::rows_to_prefetch};
    const Index runs = divide_up(layout.num_rows, kernel.run);
    if (4 * layout.num_rows >= Backend<Space>::entries_for_a_launch || !may_run_alone<Space>())
      return for_each(space, label, runs, kernel);
    for (Index k = 0; k < runs; ++k) kernel(k);
  }
}

template <class Space, class SomeLayout, class Value, class Element>
void gather(const Space& space, const SomeLayout& layout, const PermutedVector<Value>& to,
            const Columns<Element>& from) {
  static const std::string label = "seidel::Smoother::gather";
  permute(space, label, layout, to, from.as_input());
}

template <class Space, class SomeLayout, class Value, class Scalar>
void scatter(const Space& space, const SomeLayout& layout, const Columns<Scalar>& to,
             const PermutedVector<Value>& from) {
  static const std::string label = "seidel::Smoother::scatter";
  permute(space, label, layout, from, to);
}

template <class Order>
struct Jumps {
  Order order;
  KOKKOS_FUNCTION int operator()(Index p) const {
    const Index gap = p == 0 ? 0 : static_cast<Index>(order(p)) - static_cast<Index>(order(p - 1));
    return gap < -3 || gap > 3 ? 1 : 0;
  }
};

/// Whether most rows lie too far from the one stored before them to share a memory transaction with it.
template <class Space, class Order>
bool is_scattered(const Space& space, const Order& order) {
  const auto jumps = sum_integers(space, "seidel::Smoother::count_jumps", length(order), Jumps<Order>{order});
  return static_cast<Index>(jumps) > length(order) / 2;
}

}  // namespace seidel::detail
