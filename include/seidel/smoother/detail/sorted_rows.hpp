// A matrix's rows by position, each in the order of its slots, as a factorization reads them.
#pragma once

#include <seidel/sparse/csr.hpp>
#include <seidel/sparse/detail/sort_rows.hpp>

namespace seidel::detail {

/// The first of several duplicates holds their sum, and the others 0. It owns nothing.
template <class Scalar, class Ordinal, class Offset>
struct SortedRows {
  using ordinal_type = Ordinal;

  /// Consecutive entries of one row.
  struct Part {
    const Ordinal* slots;
    Scalar* values;
    Index count;

    KOKKOS_FUNCTION Part from(Index k) const { return {slots + k, values + k, count - k}; }
    KOKKOS_FUNCTION bool repeats(Index k) const { return k > 0 && slots[k - 1] == slots[k]; }
    KOKKOS_FUNCTION bool has(Index k, Index slot) const {
      return k < count && static_cast<Index>(slots[k]) == slot;
    }

    KOKKOS_FUNCTION Index first_from(Index slot) const {
      return first_where(0, count, [&](Index k) { return static_cast<Index>(slots[k]) >= slot; });
    }

    /// For an answer that is at `start` or, mostly, soon after.
    KOKKOS_FUNCTION Index first_from(Index slot, Index start) const {
      const Index near = smaller(start + 8, count);
      while (start < near && static_cast<Index>(slots[start]) < slot) ++start;
      return start < near ? start : start + from(start).first_from(slot);
    }

    KOKKOS_FUNCTION Scalar at(Index slot) const {
      const Index k = first_from(slot);
      return has(k, slot) ? values[k] : Scalar(0);
    }
  };

  struct Span {
    Offset begin, below_end, above_begin, end;
  };

  const Span* spans;
  const Ordinal* slots;
  const Offset* sources;
  Scalar* values;
  const Scalar* input;

  KOKKOS_FUNCTION Part between(Offset begin, Offset end) const {
    return {slots + begin, values + begin, static_cast<Index>(end - begin)};
  }
  KOKKOS_FUNCTION Part whole(Index p) const { return between(spans[p].begin, spans[p].end); }
  KOKKOS_FUNCTION Part below(Index p) const { return between(spans[p].begin, spans[p].below_end); }
  KOKKOS_FUNCTION Part above(Index p) const { return between(spans[p].above_begin, spans[p].end); }

  /// What entry k of a part held before any elimination.
  KOKKOS_FUNCTION Scalar given(const Part& part, Index k) const {
    Scalar sum = 0;
    for (Index j = k; !part.repeats(k) && part.has(j, static_cast<Index>(part.slots[k])); ++j)
      sum += input[sources[part.slots - slots + j]];
    return sum;
  }
};

template <class Ordinal, class Offset>
struct ListSlot {
  const Ordinal *columns, *position;
  Index num_rows;
  Ordinal* slots;
  Offset* sources;

  KOKKOS_FUNCTION void operator()(Index k) const {
    slots[k] = static_cast<Index>(columns[k]) < num_rows ? position[columns[k]] : columns[k];
    sources[k] = static_cast<Offset>(k);
  }
};

/// Tells whether the row has duplicates.
template <class Rows, class Ordinal, class Offset>
struct FindSpan {
  const Ordinal *order, *slots;
  const Offset* row_map;
  typename Rows::Span* spans;

  KOKKOS_FUNCTION int operator()(Index p) const {
    const Offset begin = row_map[order[p]], end = row_map[order[p] + 1];
    typename Rows::Span span{begin, begin, begin, end};
    int repeats = 0;
    for (Offset k = begin; k < end; ++k) {
      span.below_end += static_cast<Index>(slots[k]) < p ? 1 : 0;
      span.above_begin += static_cast<Index>(slots[k]) <= p ? 1 : 0;
      repeats |= k > begin && slots[k - 1] == slots[k] ? 1 : 0;
    }
    spans[p] = span;
    return repeats;
  }
};

template <class Scalar, class Offset>
struct MoveSortedValues {
  const Offset* sources;
  const Scalar* from;
  Scalar* to;
  bool sorts;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const auto source = static_cast<Index>(sources[k]);
    to[sorts ? k : source] = from[sorts ? source : k];
  }
};

template <class Rows>
struct MergeDuplicates {
  Rows rows;
  KOKKOS_FUNCTION void operator()(Index p) const {
    const auto row = rows.whole(p);
    for (Index k = 0; k < row.count; ++k) row.values[k] = rows.given(row, k);
  }
};

/// All of SortedRows that depends on the pattern alone.
template <class Scalar, class Ordinal, class Offset, class Memory>
class SortedPattern {
 public:
  using Rows = SortedRows<Scalar, Ordinal, Offset>;

  SortedPattern() = default;

  template <class Space, class SomeLayout>
  SortedPattern(const Space& space, const SomeLayout& layout,
                const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A)
      : sorted_{allocate<Offset, Memory>(space, label, length(A.row_map)),
                allocate<Ordinal, Memory>(space, label, length(A.entries)),
                allocate<Offset, Memory>(space, label, length(A.entries))},
        spans_(allocate<typename Rows::Span, Memory>(space, label, A.num_rows)) {
    deep_copy_on(space, sorted_.row_map, A.row_map);
    for_each(space, label, length(A.entries),
             ListSlot<Ordinal, Offset>{A.entries.data(), layout.position.data(), A.num_rows,
                                       sorted_.entries.data(), sorted_.sources.data()});
    if (A.num_rows > 0) sort_rows(space, sorted_);
    has_duplicates_ =
        sum_integers(space, label, A.num_rows,
                     FindSpan<Rows, Ordinal, Offset>{layout.order.data(), sorted_.entries.data(),
                                                     A.row_map.data(), spans_.data()}) > 0;
    sorted_.row_map = {};
  }

  /// Fills `values`, which has room for each entry.
  template <class Space>
  Rows with_values(const Space& space, const Scalar* input, Scalar* values) const {
    const Rows rows{spans_.data(), sorted_.entries.data(), sorted_.sources.data(), values, input};
    if (has_duplicates_) {
      for_each(space, label, length(spans_), MergeDuplicates<Rows>{rows});
    } else {
      for_each(space, label, length(sorted_.sources),
               MoveSortedValues<Scalar, Offset>{rows.sources, input, values, true});
    }
    return rows;
  }

  /// The rows' values, in the places of the input's.
  template <class Space>
  Array<Scalar, Memory> unsorted(const Space& space, const Rows& rows) const {
    auto values = allocate<Scalar, Memory>(space, "seidel::Factors::values", length(sorted_.sources));
    for_each(space, label, length(values),
             MoveSortedValues<Scalar, Offset>{rows.sources, rows.values, values.data(), false});
    return values;
  }

  std::size_t bytes() const { return sorted_.bytes() + bytes_of(spans_); }

 private:
  static constexpr const char* label = "seidel::Factors::sorted_rows";

  DerivedPattern<Ordinal, Offset, Memory> sorted_;
  Array<typename Rows::Span, Memory> spans_;
  bool has_duplicates_ = false;
};

}  // namespace seidel::detail
