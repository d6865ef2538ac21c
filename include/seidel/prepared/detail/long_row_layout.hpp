// Finding the long rows and cutting them into pieces. The host sees only their own entries.
#pragma once

#include <cmath>
#include <seidel/prepared/detail/long_rows.hpp>

namespace seidel::detail {

/// Balances the two sequential sums: a lane's over its part of one piece, and the row's over its pieces.
inline Index piece_size_for(Index entries) {
  return larger<Index>(1024,
                       ceil_power_of_two(static_cast<Index>(16 * std::sqrt(static_cast<double>(entries)))));
}

/// A long row's position, and its entries in the input.
struct LongRowSpan {
  Index position, begin, end;
};

template <class Csr, class Order>
struct IsLongAt {
  Csr A;
  Order order;
  Index threshold;

  KOKKOS_FUNCTION LongRowSpan span(Index p) const {
    const auto row = static_cast<Index>(order(p));
    return {p, static_cast<Index>(A.row_map(row)), static_cast<Index>(A.row_map(row + 1))};
  }
  KOKKOS_FUNCTION int operator()(Index p) const { return span(p).end - span(p).begin > threshold ? 1 : 0; }
};

template <class Csr, class Order>
struct ListLongRows {
  IsLongAt<Csr, Order> is_long;
  const Index* before;
  LongRowSpan* spans;

  KOKKOS_FUNCTION void operator()(Index p) const {
    if (before[p + 1] > before[p]) spans[before[p]] = is_long.span(p);
  }
};

template <class Space, class Csr, class Order>
Array<LongRowSpan, typename Csr::memory_space> find_long_rows(const Space& space, const Csr& A,
                                                              const Order& order, Index threshold) {
  using Memory = typename Csr::memory_space;
  const IsLongAt<Csr, Order> is_long{A, order, threshold};
  const auto count =
      static_cast<Index>(sum_integers(space, "seidel::LongRows::count", length(order), is_long));
  if (count == 0) return {};
  const auto before = allocate<Index, Memory>(space, "seidel::LongRows::before", length(order) + 1);
  scan_counts(space, "seidel::LongRows::scan", before, is_long);
  auto spans = allocate<LongRowSpan, Memory>(space, "seidel::LongRows::spans", count);
  for_each(space, "seidel::LongRows::list", length(order),
           ListLongRows<Csr, Order>{is_long, before.data(), spans.data()});
  return spans;
}

/// The slots of the long rows' entries, one row after another. Row i's begin at first(i).
template <class Csr, class Positions>
struct ListSlots {
  using Memory = typename Csr::memory_space;

  Csr A;
  Positions position;
  Array<LongRowSpan, Memory> spans;
  Array<Index, Memory> first;
  Array<typename Csr::ordinal_type, Memory> slots;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index i = first_where(0, length(spans), [&](Index j) { return first(j + 1) > k; });
    const auto column = A.entries(spans(i).begin + k - first(i));
    slots(k) = static_cast<Index>(column) < length(position) ? position(column) : column;
  }
};

/// Some rows on the host, with slots for columns.
template <class Ordinal>
struct ListedRows {
  Array<const LongRowSpan, Kokkos::HostSpace> spans;
  std::vector<Index> first{0};
  Array<const Ordinal, Kokkos::HostSpace> slots;
};

template <class Space, class Csr, class Positions, class Ordinal = typename Csr::ordinal_type,
          class Memory = typename Csr::memory_space>
ListedRows<Ordinal> list_rows(const Space& space, const Csr& A, const Positions& position,
                              const Array<LongRowSpan, typename Csr::memory_space>& spans) {
  ListedRows<Ordinal> rows{to_host(space, spans)};
  for (Index i = 0; i < length(spans); ++i)
    rows.first.push_back(rows.first.back() + rows.spans(i).end - rows.spans(i).begin);
  const ListSlots<Csr, Positions> list{
      A, position, spans, to_device<Memory>(space, "seidel::LongRows::first", rows.first),
      allocate<Ordinal, Memory>(space, "seidel::LongRows::slots", rows.first.back())};
  for_each(space, "seidel::LongRows::slots", rows.first.back(), list);
  rows.slots = to_host(space, list.slots);
  return rows;
}

template <class Ordinal, class Offset>
struct LongRowLayout {
  std::vector<LongRow> rows;
  std::vector<Index> piece_begin;
  std::vector<Ordinal> columns;
  std::vector<Offset> sources;

  template <class Space, class Csr, class Order>
  LongRowLayout(const Space& space, const Csr& A, const Order& order, const Order& position,
                const StorageFormat& format) {
    const auto device_spans = find_long_rows(space, A, order, format.long_row_threshold);
    if (length(device_spans) > 0) {
      const auto [spans, first, slots] = list_rows(space, A, position, device_spans);
      columns.reserve(first.back());
      sources.reserve(first.back());
      for (Index i = 0; i < length(spans); ++i)
        rows.push_back(locate_diagonal(spans(i), &slots(first[i]), format.block_of(spans(i).position)));
      for (const Side side : {lower, upper}) {
        for (Index i = 0; i < length(spans); ++i) {
          add_triangle(spans(i), &slots(first[i]), format.block_of(spans(i).position), side, rows[i]);
        }
      }
    }
    piece_begin.push_back(static_cast<Index>(columns.size()));
  }

 private:
  static LongRow locate_diagonal(const LongRowSpan& span, const Ordinal* slots, DiagonalBlock block) {
    LongRow long_row{span.position, span.end, span.begin, {}, {}, {}, {}};
    for (Index k = span.begin; k < span.end; ++k) {
      const auto slot = static_cast<Index>(slots[k - span.begin]);
      if (slot < block.begin || slot >= block.end) continue;
      long_row.diagonal_begin = smaller(long_row.diagonal_begin, k);
      long_row.diagonal_end = k + 1;
    }
    return long_row;
  }

  void add_triangle(const LongRowSpan& span, const Ordinal* slots, DiagonalBlock block, Side side,
                    LongRow& long_row) {
    const auto begin = static_cast<Index>(columns.size());
    for (Index k = span.begin; k < span.end; ++k) {
      const auto slot = static_cast<Index>(slots[k - span.begin]);
      if (side == lower ? slot < block.begin : slot >= block.end) {
        columns.push_back(static_cast<Ordinal>(slot));
        sources.push_back(static_cast<Offset>(k));
      }
    }
    const auto end = static_cast<Index>(columns.size());
    long_row.entries_begin[side] = begin;
    long_row.entries_end[side] = end;
    long_row.pieces_begin[side] = static_cast<Index>(piece_begin.size());
    for (Index k = begin; k < end; k += piece_size_for(end - begin)) piece_begin.push_back(k);
    long_row.pieces_end[side] = static_cast<Index>(piece_begin.size());
  }
};

template <class Memory, class Space, class Ordinal, class Offset>
auto upload_long_rows(const Space& space, const LongRowLayout<Ordinal, Offset>& layout, Index first_slot) {
  return LongRows<Ordinal, Offset, Memory>{
      first_slot, to_device<Memory>(space, "seidel::LongRows::rows", layout.rows),
      to_device<Memory>(space, "seidel::LongRows::piece_begin", layout.piece_begin),
      to_device<Memory>(space, "seidel::LongRows::columns", layout.columns),
      to_device<Memory>(space, "seidel::LongRows::sources", layout.sources)};
}

}  // namespace seidel::detail
