// The transpose of a matrix, with the same order of entries on every run.
#pragma once

#include <seidel/sparse/detail/point_matrix.hpp>
#include <seidel/sparse/detail/sort_rows.hpp>

namespace seidel::detail {

/// Counts the entries of each column, and places them once there is somewhere to.
template <class Ordinal, class Offset>
struct DealToColumns {
  const Ordinal* columns;
  Offset* next;
  Ordinal* rows;
  Offset* sources;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    const Offset place = Kokkos::atomic_fetch_add(next + columns[k], Offset{1});
    if (rows == nullptr) return;
    rows[place] = static_cast<Ordinal>(row);
    sources[place] = static_cast<Offset>(k);
  }
};

/// For a valid pattern.
template <class Space, class Scalar, class Ordinal, class Offset, class Memory>
DerivedPattern<Ordinal, Offset, Memory> transposed_pattern(
    const char* call, const Space& space, const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  static const std::string label = "seidel::transpose";
  require_fit<Ordinal>(call, A.num_rows, "rows", "Ordinal");
  const Index entries = length(A.entries);
  DerivedPattern<Ordinal, Offset, Memory> T{allocate<Offset, Memory>(space, label, A.num_cols + 1),
                                            allocate<Ordinal, Memory>(space, label, entries),
                                            allocate<Offset, Memory>(space, label, entries)};
  const auto next = allocate<Offset, Memory>(space, label, A.num_cols + 1);
  const auto deal = [&](Ordinal* rows) {
    for_each_entry(space, label, A.row_map, entries,
                   DealToColumns<Ordinal, Offset>{A.entries.data(), next.data(), rows, T.sources.data()});
  };
  fill_with(space, label, next.data(), A.num_cols, Offset{0});
  deal(nullptr);
  scan_counts(space, label, T.row_map, next);
  deep_copy_on(space, next, T.row_map);
  deal(T.entries.data());
  sort_rows(space, T);
  return T;
}

/// Each entry is a block of that size, and is transposed too.
template <class Scalar, class Offset>
struct TakeTransposed {
  const Scalar* from;
  const Offset* sources;
  Scalar* to;
  Index size;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Scalar* const block = from + static_cast<Index>(sources[k]) * size * size;
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < size; ++j) to[(k * size + i) * size + j] = block[j * size + i];
    }
  }
};

template <class Space, class Scalar, class Offset, class Memory>
Array<Scalar, Memory> transposed_values(const Space& space, const Scalar* values,
                                        const Array<Offset, Memory>& sources, Index block_size = 1) {
  static const std::string label = "seidel::transpose::values";
  auto to = allocate<Scalar, Memory>(space, label, length(sources) * block_size * block_size);
  for_each(space, label, length(sources),
           TakeTransposed<Scalar, Offset>{values, sources.data(), to.data(), block_size});
  fence(space, label.c_str());
  return to;
}

/// Checks the pattern first.
template <class Space, class Scalar, class Ordinal, class Offset, class Memory>
CsrMatrix<Scalar, Ordinal, Offset, Memory> transpose(const char* call, const Space& space,
                                                     const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  check_pattern(call, space, A);
  const auto T = transposed_pattern(call, space, A);
  return {A.num_cols, A.num_rows, T.row_map, T.entries, transposed_values(space, A.values.data(), T.sources)};
}

template <class Space, class Scalar, class Ordinal, class Offset, class Memory>
BsrMatrix<Scalar, Ordinal, Offset, Memory> transpose(const char* call, const Space& space,
                                                     const BsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  check_pattern(concat(call, " (counting blocks)").c_str(), space, block_pattern(A));
  const auto T = transposed_pattern(call, space, block_pattern(A));
  return {A.num_block_cols, A.num_block_rows,
          A.block_size,     T.row_map,
          T.entries,        transposed_values(space, A.values.data(), T.sources, A.block_size)};
}

}  // namespace seidel::detail
