// A stable radix sort of the rows by their labels, on the device.
#pragma once

#include <seidel/ordering/detail/device_labels.hpp>

namespace seidel::detail {

/// A row's place among the labels: from last to first if it `descends`, and dense rows after all others.
struct LabelRank {
  const Label* labels;
  Index count;
  bool descends;

  KOKKOS_FUNCTION Index operator()(Index row) const {
    if (labels[row] == dense_label) return count;
    return descends ? count - 1 - labels[row] : labels[row];
  }
};

/// One digit's pass. A thread counts a run of rows, and places them once `to` is set.
template <class Ordinal>
struct SortDigit {
  LabelRank rank;
  Index rows, run;
  int shift, radix;
  Ordinal* next;        // by digit, then by run
  const Ordinal* from;  // null for the rows as they are numbered
  Ordinal* to;

  KOKKOS_FUNCTION void operator()(Index r) const {
    const Index runs = divide_up(rows, run);
    for (int digit = 0; digit < radix && to == nullptr; ++digit) next[digit * runs + r] = 0;
    for (Index i = r * run; i < smaller((r + 1) * run, rows); ++i) {
      const Ordinal row = from == nullptr ? static_cast<Ordinal>(i) : from[i];
      const Ordinal at = next[(rank(static_cast<Index>(row)) >> shift & (radix - 1)) * runs + r]++;
      if (to != nullptr) to[at] = row;
    }
  }
};

/// Where each rank begins in the sorted order.
template <class Ordinal>
struct FindRank {
  LabelRank rank;
  const Ordinal* order;
  Index rows;
  Index* begins;

  KOKKOS_FUNCTION void operator()(Index wanted) const {
    begins[wanted] =
        first_where(0, rows, [&](Index p) { return rank(static_cast<Index>(order[p])) >= wanted; });
  }
};

/// The rows by rank, and within a rank by number. `offsets` gets where each rank begins, and the last ends.
template <class Ordinal, class Space, class Memory>
Array<Ordinal, Memory> sort_by_label(const Space& space, const DeviceLabels<Memory>& labels,
                                     bool has_dense_rows, bool descends, std::vector<Index>& offsets) {
  static const std::string name = "seidel::sort_by_label";
  const LabelRank rank{labels.of_row.data(), labels.count, descends};
  const Index rows = length(labels.of_row), ranks = labels.count + (has_dense_rows ? 1 : 0);
  const int bits = larger(ceil_log2(ranks), 1);
  const auto digit_bits = static_cast<int>(divide_up(bits, divide_up(bits, 7)));
  const int radix = 1 << digit_bits;
  const Index run = std::clamp<Index>(rows / 32768, 16, 128), runs = divide_up(rows, run);
  const auto both = allocate<Ordinal, Memory>(space, name, 2 * runs * radix + 1);
  const Array<Ordinal, Memory> counts(both.data(), radix * runs),
      next(both.data() + radix * runs, radix * runs + 1);

  Array<Ordinal, Memory> order;
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const auto sorted = allocate<Ordinal, Memory>(space, "seidel::Layout::order", rows);
    for_each(space, name, runs,
             SortDigit<Ordinal>{rank, rows, run, shift, radix, counts.data(), order.data(), nullptr});
    scan_counts(space, name, next, counts);
    for_each(space, name, runs,
             SortDigit<Ordinal>{rank, rows, run, shift, radix, next.data(), order.data(), sorted.data()});
    fence(space, name.c_str());
    order = sorted;
  }

  const auto begins = allocate<Index, Memory>(space, name, ranks + 1);
  for_each(space, name, ranks + 1, FindRank<Ordinal>{rank, order.data(), rows, begins.data()});
  const auto on_host = to_host(space, begins);
  offsets.assign(on_host.data(), on_host.data() + length(on_host));
  return order;
}

}  // namespace seidel::detail
