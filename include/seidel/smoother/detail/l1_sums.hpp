// The sums of magnitudes behind the l1 diagonals. Duplicates add up before their magnitude is taken.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>
#include <seidel/sparse/detail/host_pattern.hpp>
#include <vector>

namespace seidel::detail {

/// Links the entries of a row that share a column.
struct Duplicate {
  Index next = 0;  // 0 at the end of a list
  bool is_first = true;
};

/// One for each entry, or none at all if no column is listed twice.
template <class Pattern>
std::vector<Duplicate> find_duplicates(const Pattern& A, Index num_cols) {
  std::vector<Duplicate> duplicates;
  std::vector<Index> last_entry(num_cols, -1);
  for (Index row = 0; row < A.num_rows; ++row) {
    for (Index k = A.begin(row); k < A.end(row); ++k) {
      const Index earlier = std::exchange(last_entry[A.column(k)], k);
      if (earlier < A.begin(row)) continue;
      duplicates.resize(length(A.entries));
      duplicates[earlier].next = k;
      duplicates[k].is_first = false;
    }
  }
  return duplicates;
}

/// |a_ij| for entry k of A, or 0 if it does not count.
template <class Matrix>
struct L1Term {
  Matrix A;
  Array<Duplicate, typename Matrix::memory_space> duplicates;
  Index first_column;

  KOKKOS_FUNCTION real_t<typename Matrix::scalar_type> operator()(Index k) const {
    if (static_cast<Index>(A.entries(k)) < first_column) return 0;
    typename Matrix::scalar_type value = A.values(k);
    if (length(duplicates) > 0) {
      if (!duplicates(k).is_first) return 0;
      for (Index same = duplicates(k).next; same != 0; same = duplicates(same).next) value += A.values(same);
    }
    return magnitude(value);
  }
};

/// Each row's sum of the terms outside its diagonal block.
template <class Stored>
struct L1Sums {
  using Real = real_t<typename Stored::scalar_type>;
  using Memory = typename Stored::memory_space;

  L1Term<typename Stored::Csr> term;
  PermutedVector<typename Stored::scalar_type> slots;  // with the sums of the long rows' pieces

  struct LongEntry {
    L1Term<typename Stored::Csr> term;
    Array<typename Stored::offset_type, Memory> sources;
    KOKKOS_FUNCTION Real operator()(Index k) const { return term(static_cast<Index>(sources(k))); }
  };

  void prepare(const typename Stored::execution_space& space, const typename Stored::Pattern& pattern) const {
    const auto& long_rows = pattern.long_rows;
    sum_pieces(space, "seidel::Diagonal::l1", long_rows, {0, long_rows.pieces()},
               LongEntry{term, long_rows.sources}, slots);
  }

  KOKKOS_FUNCTION Real at(const InputReader<Stored>& reader, Index p) const {
    const auto row = static_cast<Index>(reader.pattern.order(p));
    Real sum = 0;
    if (reader.is_long(row)) {
      reader.for_each_entry(p,
                            [&](Side /*side*/, Index slot, Index /*k*/) { sum += real_part(slots(slot)); });
      return sum;
    }
    const DiagonalBlock block = reader.pattern.format.block_of(row);
    for (Index k = reader.begin(row); k < reader.begin(row + 1); ++k) {
      const auto column = static_cast<Index>(reader.A.entries(k));
      if (column < block.begin || column >= block.end) sum += term(k);
    }
    return sum;
  }
};

}  // namespace seidel::detail
