// From a matrix to the values of its incomplete factors.
#pragma once

#include <seidel/prepared/detail/input_reader.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/smoother/detail/elimination.hpp>
#include <seidel/smoother/detail/sorted_rows.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace seidel::detail {

enum class Factorization { dilu, ilu0 };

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

/// Returns A with the values of L and U, and leaves its own diagonal and the pivots' inverses in `spare`.
template <Factorization kind, class Stored, class Space, class Sorted, class Scalar>
typename Stored::Csr factorize(const char* call, const Space& space, const typename Stored::Layout& layout,
                               typename Stored::Csr A, const Sorted& sorted,
                               const PivotPolicy<real_t<Scalar>>& policy, const Diagonal<Scalar>& spare) {
  using Rows = typename Sorted::Rows;
  static const std::string label = "seidel::Factors::pivots", eliminate = "seidel::Factors::eliminate";
  const auto values =
      allocate<Scalar, typename Stored::memory_space>(space, "seidel::Factors::values", length(A.values));
  const Rows rows = sorted.with_values(space, A.values.data(), values.data());
  for_each(space, label, A.num_rows, ReadDiagonal<Stored>{{layout, A}, spare.values});
  const double spread =
      seidel::transform_reduce(space, A.num_rows, 1.0, Larger{}, RowSpread<Rows, Scalar>{rows, spare.values});
  const Pivots<Rows, Scalar> pivots{rows, spare.values, spare.inverses, A.num_rows, policy, spread};
  for_each_set_of_runs(space, layout, [&](const Runs& runs) {
    if constexpr (kind == Factorization::dilu) {
      for_each(space, eliminate, runs.count, EliminateDiagonal<Rows, Scalar>{pivots, runs});
    } else {
      using Kernel = EliminateRows<Space, Rows, Scalar>;
      launch::Request request;
      request.league_size = runs.count;
      request.tuned_team_size =
          smaller(int{Backend<Space>::subgroup_width}, int{Backend<Space>::cooperating_team_size});
      request.scratch_per_team = Kernel::scratch_size;
      launch::parallel_for(space, eliminate, request, Kernel{pivots, runs});
    }
  });

  const Index p = find_first(space, label, A.num_rows, IsZeroAt<Scalar>{spare.inverses});
  if (p < A.num_rows) {
    fail(call, "the pivot of row ", read_element(space, layout.order, p), " (counting from 0) is ",
         policy.shift == 0
             ? "zero or tiny; set small_pivot to shift, lower pivot_tolerance, or try another ordering"
             : "too large or too small to invert; scale the matrix, or raise pivot_tolerance");
  }
  if (kind == Factorization::dilu) return A;
  A.values = sorted.unsorted(space, rows);
  if (const Index k = first_non_finite(space, A.values); k < length(A.values))
    fail(call, "the factors overflow in row ", row_of_entry(space, A, k),
         " (counting from 0); scale the matrix");
  return A;
}

}  // namespace seidel::detail
