// The diagonal and its inverse, under the zero-diagonal policies.
#pragma once

#include <optional>
#include <seidel/smoother/options.hpp>
#include <seidel/sparse/split_matrix.hpp>
#include <seidel/sparse/validate.hpp>

namespace seidel::detail {

/// By position. An inverse of 0 marks a skipped row.
template <class Scalar, class Memory>
struct Diagonal {
  Array<Scalar, Memory> values;
  Array<Scalar, Memory> inverses;
};

template <class Real>
struct DiagonalPolicy {
  ZeroDiagonal on_zero;
  Real floor;

  /// 0 if there is no finite inverse.
  template <class Scalar>
  KOKKOS_FUNCTION Scalar invert(const Scalar& diagonal) const {
    const Real size = magnitude(diagonal);
    if (size < floor) return size == 0 ? Scalar(1 / floor) : conjugate(divided(diagonal, size)) * (1 / floor);
    if (size == 0) return Scalar(0);
    const Scalar inverse = reciprocal(diagonal);
    return is_finite(inverse) ? inverse : Scalar(0);
  }
};

template <class Real, class Options>
DiagonalPolicy<Real> diagonal_policy(const char* call, const Options& options) {
  const auto floor = static_cast<Real>(options.diagonal_floor);
  if (options.inverse_diagonal && options.zero_diagonal != ZeroDiagonal::error) {
    fail(call, "zero_diagonal cannot apply to the caller's inverse_diagonal; set one or the other");
  }
  if (options.zero_diagonal != ZeroDiagonal::floor) {
    if (options.diagonal_floor != 0) fail(call, "diagonal_floor needs zero_diagonal = ZeroDiagonal::floor");
  } else if (!is_finite(floor) || floor <= 0 || !is_finite(1 / floor)) {
    fail(call, "diagonal_floor is ", options.diagonal_floor, "; it must be positive, with a finite inverse");
  }
  return {options.zero_diagonal, floor};
}

template <class Split, class Matrix>
struct ExtractDiagonal {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  SplitReader<Split, Matrix> reader;
  DiagonalPolicy<real_t<Scalar>> policy;
  Array<const Scalar, Memory> given_inverses;  // empty for none
  Diagonal<Scalar, Memory> diagonal;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Scalar value = reader.diagonal(p);
    diagonal.values(p) = value;
    diagonal.inverses(p) =
        length(given_inverses) > 0 ? given_inverses(reader.split.order(p)) : policy.invert(value);
  }
};

template <class Space, class Inverses, class Positions>
void refuse_zero_diagonals(const char* call, const Space& space, const Inverses& inverses,
                           const Positions& position) {
  const auto is_zero = KOKKOS_LAMBDA(Index row) { return magnitude(inverses(position(row))) == 0; };
  const Index rows = length(position);
  const Index first = find_first(space, "seidel::Diagonal::find_zero", rows, is_zero);
  if (first == rows) return;
  fail(call, "the diagonal of row ", first, " (counting from 0) is missing, zero or too small to invert; ",
       sum_integers(space, "seidel::Diagonal::count_zeros", rows, is_zero), " of the ", rows,
       " rows are like that. Reorder the matrix, or set the zero-diagonal option to skip them");
}

/// Fills new arrays, so that a failure loses nothing.
template <class Space, class Split, class Matrix, class Scalar, class Memory>
Diagonal<Scalar, Memory> extract_diagonal(const char* call, const Space& space, const Split& split,
                                          const Matrix& A, const DiagonalPolicy<real_t<Scalar>>& policy,
                                          const std::optional<Array<const Scalar, Memory>>& given) {
  if (given) {
    if (length(*given) != A.num_rows) {
      fail(call, "inverse_diagonal has ", length(*given), " entries, but the matrix has ", A.num_rows,
           " rows");
    }
    const Index row = first_non_finite(space, *given);
    if (row < A.num_rows) {
      fail(call, "inverse_diagonal holds ", read_element(space, *given, row), " for row ", row,
           "; use 0 to skip a row");
    }
  }
  Diagonal<Scalar, Memory> diagonal{
      allocate<Scalar, Memory>(space, "seidel::Diagonal::values", A.num_rows),
      allocate<Scalar, Memory>(space, "seidel::Diagonal::inverses", A.num_rows)};
  for_each(space, "seidel::Diagonal::extract", A.num_rows,
           ExtractDiagonal<Split, Matrix>{
               {split, A}, policy, given.value_or(Array<const Scalar, Memory>()), diagonal});
  if (!given && policy.on_zero == ZeroDiagonal::error) {
    refuse_zero_diagonals(call, space, diagonal.inverses, split.position);
  }
  return diagonal;
}

}  // namespace seidel::detail
