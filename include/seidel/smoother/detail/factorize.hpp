// From a matrix to the values of its incomplete factors.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>
#include <seidel/smoother/detail/diagonal.hpp>
#include <seidel/smoother/detail/elimination.hpp>
#include <seidel/smoother/factor_options.hpp>
#include <seidel/sparse/detail/sort_rows.hpp>

namespace seidel::detail {

enum class Factorization { dilu, ilu0 };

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

/// The rows keep the caller's numbers, and the columns become slots.
template <class Space, class SomeLayout, class Scalar, class Ordinal, class Offset, class Memory>
DerivedPattern<Ordinal, Offset, Memory> sort_by_slot(const Space& space, const SomeLayout& layout,
                                                     const CsrMatrix<Scalar, Ordinal, Offset, Memory>& A) {
  static const std::string label = "seidel::Factors::pattern";
  DerivedPattern<Ordinal, Offset, Memory> sorted{allocate<Offset, Memory>(space, label, length(A.row_map)),
                                                 allocate<Ordinal, Memory>(space, label, length(A.entries)),
                                                 allocate<Offset, Memory>(space, label, length(A.entries))};
  deep_copy_on(space, sorted.row_map, A.row_map);
  for_each(space, label, length(A.entries),
           ListSlot<Ordinal, Offset>{A.entries.data(), layout.position.data(), A.num_rows,
                                     sorted.entries.data(), sorted.sources.data()});
  if (A.num_rows > 0) sort_rows(space, sorted);
  return sorted;
}

template <class Rows, class Scalar>
struct MergeDuplicates {
  Rows rows;
  const Scalar* input;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    Scalar sum = 0;
    if (k == static_cast<Index>(rows.row_map[row]) || rows.slot(k - 1) != rows.slot(k)) {
      for (Index j = k; j < static_cast<Index>(rows.row_map[row + 1]) && rows.slot(j) == rows.slot(k); ++j)
        sum += input[rows.sources[j]];
    }
    rows.value(k) = sum;
  }
};

template <class Stored>
struct ReadDiagonal {
  InputReader<Stored> reader;
  PermutedVector<typename Stored::scalar_type> diagonal;
  KOKKOS_FUNCTION void operator()(Index p) const { diagonal(p) = reader.diagonal(p); }
};

template <class Scalar>
struct IsZeroAt {
  PermutedVector<Scalar> values;
  KOKKOS_FUNCTION bool operator()(Index p) const { return values(p) == Scalar(0); }
};

template <class Real>
struct PivotPolicy {
  Real tolerance, shift;  // a shift of 0 refuses a small pivot

  template <class Options>
  PivotPolicy(const char* call, const Options& options)
      : tolerance(options.pivot_tolerance == 0 ? 256 * std::numeric_limits<Real>::epsilon()
                                               : static_cast<Real>(options.pivot_tolerance)),
        shift(options.small_pivot == SmallPivot::shift ? static_cast<Real>(options.pivot_shift) : 0) {
    if (!is_finite(options.pivot_tolerance) || options.pivot_tolerance < 0 || options.pivot_tolerance >= 1)
      fail(call, "pivot_tolerance is ", options.pivot_tolerance, "; it must be below 1, and positive or 0");
    if (options.small_pivot == SmallPivot::error && options.pivot_shift != 1)
      fail(call, "pivot_shift needs small_pivot = SmallPivot::shift");
    if (options.small_pivot == SmallPivot::shift && (!is_finite(shift) || shift <= 0))
      fail(call, "pivot_shift is ", options.pivot_shift, "; it must be positive and finite");
  }
};

/// Returns A with the values of L and U, and leaves its own diagonal and the pivots' inverses in `spare`.
template <Factorization kind, class Stored, class Space, class Sorted, class Scalar>
typename Stored::Csr factorize(const char* call, const Space& space, const typename Stored::Layout& layout,
                               typename Stored::Csr A, const Sorted& sorted,
                               const PivotPolicy<real_t<Scalar>>& policy, const Diagonal<Scalar>& spare) {
  using Memory = typename Stored::memory_space;
  using Rows = SortedRows<Scalar, typename Stored::ordinal_type, typename Stored::offset_type>;
  static const std::string prepare = "seidel::Factors::prepare", eliminate = "seidel::Factors::eliminate";
  const auto values = allocate<Scalar, Memory>(space, "seidel::Factors::values", length(A.values));
  const auto scales = allocate<real_t<Scalar>, Memory>(space, "seidel::Factors::scales", A.num_rows);
  const Rows rows{layout.order.data(), sorted.row_map.data(), sorted.entries.data(), sorted.sources.data(),
                  values.data()};
  const Pivots<Scalar> pivots{spare.inverses, scales.data(), policy.tolerance, policy.shift};
  const auto read_diagonal = [&] {
    for_each(space, prepare, A.num_rows, ReadDiagonal<Stored>{{layout, A}, spare.values});
  };
  for_each_entry(space, prepare, A.row_map, length(A.values),
                 MergeDuplicates<Rows, Scalar>{rows, A.values.data()});
  read_diagonal();
  for_each(space, prepare, A.num_rows,
           FindPivotScale<Rows, Scalar>{rows, spare.values, scales.data(), A.num_rows});
  for_each_set_of_runs(space, layout, [&](const Runs& runs) {
    if constexpr (kind == Factorization::dilu) {
      for_each(space, eliminate, runs.count,
               EliminateDiagonal<Rows, Scalar>{rows, spare.values, pivots, runs});
    } else {
      launch::Request request;
      request.league_size = runs.count;
      request.tuned_team_size =
          smaller(int{Backend<Space>::subgroup_width}, int{Backend<Space>::cooperating_team_size});
      launch::parallel_for(space, eliminate, request,
                           EliminateRows<Space, Rows, Scalar>{rows, spare.values, pivots, runs});
    }
  });
  if (kind == Factorization::ilu0) read_diagonal();

  const Index p = find_first(space, prepare, A.num_rows, IsZeroAt<Scalar>{spare.inverses});
  if (p < A.num_rows) {
    fail(call, "the pivot of row ", read_element(space, layout.order, p), " (counting from 0) is ",
         policy.shift == 0 ? "zero or tiny; set small_pivot to shift, or try another ordering"
                           : "too large or too small to invert; scale the matrix, or raise pivot_tolerance");
  }
  A.values = values;
  if (const Index k = kind == Factorization::ilu0 ? first_non_finite(space, values) : length(values);
      k < length(values))
    fail(call, "the factors overflow in row ", row_of_entry(space, A, k),
         " (counting from 0); scale the matrix");
  return A;
}

}  // namespace seidel::detail
