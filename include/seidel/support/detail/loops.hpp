// Elementwise loops. They have no teams, so they need no launch plan.
#pragma once

#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/kokkos_bridge.hpp>
#include <seidel/support/detail/openmp_threads.hpp>
#include <string>

namespace seidel::detail {

template <class Space>
auto range(const Space& space, Index begin, Index end) {
  using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;
  return Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, LightWeight>(space, begin, end);
}

template <class Space, class Body>
void for_each(const Space& space, const std::string& label, Index size, const Body& body) {
  const AllThreads threads(space, label, LoopKind::plain);
  Kokkos::parallel_for(label, range(space, 0, size), body);
}

template <class Value>
struct Fill {
  Value* data;
  Value value;
  KOKKOS_FUNCTION void operator()(Index i) const { data[i] = value; }
};

template <class Space, class Value>
void fill_with(const Space& space, const std::string& label, Value* data, Index size, const Value& value) {
  for_each(space, label, size, Fill<Value>{data, value});
}

template <class Predicate>
struct FindFirst {
  Predicate matches;
  KOKKOS_FUNCTION void operator()(Index i, Index& first) const {
    if (i < first && matches(i)) first = i;
  }
};

/// The least i in [0, size) that matches, or size.
template <class Space, class Predicate>
Index find_first(const Space& space, const std::string& label, Index size, const Predicate& matches) {
  const AllThreads threads(space, label);
  Index first = size;
  Kokkos::parallel_reduce(label, range(space, 0, size), FindFirst<Predicate>{matches},
                          Kokkos::Min<Index>(first));
  return smaller(first, size);
}

template <class Term>
struct FindLargest {
  Term term;
  KOKKOS_FUNCTION void operator()(Index i, Index& largest) const {
    largest = larger<Index>(largest, term(i));
  }
};

/// The largest term(i), for a size above 0.
template <class Space, class Term>
Index largest_integer(const Space& space, const std::string& label, Index size, const Term& term) {
  const AllThreads threads(space, label);
  Index largest = 0;
  Kokkos::parallel_reduce(label, range(space, 0, size), FindLargest<Term>{term}, Kokkos::Max<Index>(largest));
  return largest;
}

template <class Term>
struct SumIntegers {
  Term term;
  KOKKOS_FUNCTION void operator()(Index i, std::uint64_t& sum) const { sum += term(i); }
};

/// The sum of term(i) modulo 2^64, which is the same in any order.
template <class Space, class Term>
std::uint64_t sum_integers(const Space& space, const std::string& label, Index size, const Term& term) {
  const AllThreads threads(space, label);
  std::uint64_t sum = 0;
  Kokkos::parallel_reduce(label, range(space, 0, size), SumIntegers<Term>{term}, sum);
  return sum;
}

template <class Offsets, class Count>
struct ScanCounts {
  Offsets offsets;
  Count count;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum, bool is_final) const {
    if (is_final) offsets(i) = static_cast<typename Offsets::value_type>(sum);
    if (i + 1 < static_cast<Index>(offsets.extent(0))) sum += count(i);
  }
};

/// Sets offsets(i) to the sum of count(j) over j < i, and returns the last of them.
template <class Space, class Offsets, class Count>
Index scan_counts(const Space& space, const std::string& label, const Offsets& offsets, const Count& count) {
  const AllThreads threads(space, label);
  Index total = 0;
  Kokkos::parallel_scan(label,
                        Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, offsets.extent(0)),
                        ScanCounts<Offsets, Count>{offsets, count}, total);
  return total;
}

}  // namespace seidel::detail
