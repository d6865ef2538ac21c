// The diagonal and its inverse, under the l1 and zero-diagonal options.
#pragma once

#include <iomanip>
#include <optional>
#include <seidel/prepared/detail/input_reader.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/smoother/detail/l1_sums.hpp>
#include <seidel/smoother/options.hpp>
#include <seidel/sparse/detail/validate.hpp>

namespace seidel::detail {

template <class Real, class Memory>
struct DiagonalPolicy {
  ZeroDiagonal on_zero;
  Real floor;
  DiagonalKind kind;
  Real eta;
  Array<Duplicate, Memory> duplicates;  // only for the l1 kinds

  /// What is added to the diagonal's magnitude. The plain kind's sum is 0.
  KOKKOS_FUNCTION Real boost(Real size, Real l1_sum) const {
    if (kind != DiagonalKind::l1_truncated) return l1_sum;
    return size < eta * (l1_sum / 2) ? l1_sum / 2 : 0;
  }

  /// 0 if there is no finite inverse.
  template <class Scalar>
  KOKKOS_FUNCTION Scalar invert(const Scalar& diagonal, Real l1_sum) const {
    const Real size = magnitude(diagonal);
    const Real wanted = larger(size + boost(size, l1_sum), floor);
    if (wanted == 0) return Scalar(0);
    const Scalar sign = size == 0 ? Scalar(1) : divided(diagonal, size);
    const Scalar inverse = wanted == size ? reciprocal(diagonal) : conjugate(sign) * (1 / wanted);
    return is_finite(inverse) ? inverse : Scalar(0);
  }
};

template <class Real, class Memory, class Options>
DiagonalPolicy<Real, Memory> diagonal_policy(const char* call, const Options& options) {
  const auto floor = static_cast<Real>(options.diagonal_floor);
  const auto eta = static_cast<Real>(options.l1_eta);
  if (options.inverse_diagonal && options.zero_diagonal != ZeroDiagonal::error) {
    fail(call, "zero_diagonal cannot apply to the caller's inverse_diagonal; set one or the other");
  }
  if (options.inverse_diagonal && options.diagonal != DiagonalKind::plain) {
    fail(call, "an l1 diagonal cannot apply to the caller's inverse_diagonal; set one or the other");
  }
  if (options.zero_diagonal != ZeroDiagonal::floor) {
    if (options.diagonal_floor != 0) fail(call, "diagonal_floor needs zero_diagonal = ZeroDiagonal::floor");
  } else if (!is_finite(floor) || floor <= 0 || !is_finite(1 / floor)) {
    fail(call, "diagonal_floor is ", options.diagonal_floor, "; it must be positive, with a finite inverse");
  }
  if (!is_finite(eta) || eta <= 0)
    fail(call, "l1_eta is ", options.l1_eta, "; it must be positive and finite");
  if (options.diagonal != DiagonalKind::l1_truncated && options.l1_eta != default_l1_eta) {
    fail(call, "l1_eta needs diagonal = DiagonalKind::l1_truncated");
  }
  return {options.zero_diagonal, floor, options.diagonal, eta, {}};
}

template <class Stored, class Space, class Policy>
L1Sums<Stored> prepared_l1_sums(const Space& space, const typename Stored::Pattern& pattern,
                                const typename Stored::Csr& A, const Policy& policy,
                                const PermutedVector<typename Stored::scalar_type>& spare) {
  L1Sums<Stored> sums{{A, policy.duplicates, policy.kind == DiagonalKind::l1 ? 0 : A.num_rows}, spare};
  if (policy.kind != DiagonalKind::plain) sums.prepare(space, pattern);
  return sums;
}

/// Tells whether it found no inverse for a swept row.
template <class Stored>
struct ExtractDiagonal {
  using Scalar = typename Stored::scalar_type;
  using Memory = typename Stored::memory_space;

  InputReader<Stored> reader;
  DiagonalPolicy<real_t<Scalar>, Memory> policy;
  L1Sums<Stored> l1_sums;
  Array<const Scalar, Memory> given_inverses;  // empty for none
  Diagonal<Scalar> diagonal;
  Index swept;

  KOKKOS_FUNCTION int operator()(Index p) const {
    const auto row = static_cast<Index>(reader.pattern.order(p));
    const Scalar value = reader.diagonal(p);
    const real_t<Scalar> l1_sum = policy.kind == DiagonalKind::plain ? 0 : l1_sums.at(reader, p);
    const Scalar inverse = length(given_inverses) > 0 ? given_inverses(row) : policy.invert(value, l1_sum);
    diagonal.values(p) = value;
    diagonal.inverses(p) = inverse;
    return p < swept && inverse == Scalar(0) ? 1 : 0;
  }
};

/// For a row without an inverse, about the size of the diagonal that eliminating its neighbors would leave.
template <class Csr, class Inverses, class Positions>
struct SchurDiagonal {
  Csr A;
  Inverses inverses;
  Positions position;

  KOKKOS_FUNCTION double operator()(Index row) const {
    double sum = 0;
    for (auto k = A.row_map(row); magnitude(inverses(position(row))) == 0 && k < A.row_map(row + 1); ++k) {
      const double size = magnitude(A.values(k));
      if (static_cast<Index>(A.entries(k)) < A.num_rows)
        sum += size * magnitude(inverses(position(A.entries(k)))) * size;
    }
    return sum;
  }
};

template <class Inverses, class Positions>
struct LacksInverse {
  Inverses inverses;
  Positions position;
  Index swept;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    return static_cast<Index>(position(row)) < swept && magnitude(inverses(position(row))) == 0;
  }
};

/// Only the first `swept` positions need an inverse, and `count` of them have none.
template <class Space, class Csr, class Inverses, class Positions>
void refuse_zero_diagonals(const char* call, const Space& space, const Csr& A, const Inverses& inverses,
                           const Positions& position, Index swept, Index count) {
  const LacksInverse<Inverses, Positions> is_zero{inverses, position, swept};
  const Index first = find_first(space, "seidel::Diagonal::find_zero", length(position), is_zero);
  const double largest = seidel::norm_inf(space, Inverses(inverses.data(), swept));
  const double schur = seidel::transform_reduce(
      space, A.num_rows, 0.0, Larger{}, SchurDiagonal<Csr, Inverses, Positions>{A, inverses, position});
  fail(call, "the diagonal of row ", first, " (counting from 0) is missing, zero or too small to invert; ",
       count, " of the ", swept,
       " rows are like that. For a solver, set zero_diagonal to floor with diagonal_floor=",
       std::setprecision(2),
       schur > 0 && is_finite(schur) ? schur
       : largest > 0                 ? 1 / largest
                                     : 1,
       ", or take BlockGaussSeidel with blocks that can be inverted. Set it to skip only if those unknowns "
       "need not change");
}

/// Fills `spare`, so that a failure loses nothing. Its vectors must have all of the layout's slots.
template <class Stored, class Space, class Scalar, class Memory>
Diagonal<Scalar> extract_diagonal(const char* call, const Space& space, const typename Stored::Layout& layout,
                                  const typename Stored::Csr& A,
                                  const DiagonalPolicy<real_t<Scalar>, Memory>& policy,
                                  const std::optional<Array<const Scalar, Memory>>& given,
                                  Diagonal<Scalar> spare) {
  const Index swept = layout.num_swept();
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
  spare.are_reciprocal = !given && policy.kind == DiagonalKind::plain && policy.floor == 0;
  const auto l1_sums = prepared_l1_sums<Stored>(space, layout, A, policy, spare.values);
  const auto skipped = static_cast<Index>(sum_integers(
      space, "seidel::Diagonal::extract", A.num_rows,
      ExtractDiagonal<Stored>{
          {layout, A}, policy, l1_sums, given.value_or(Array<const Scalar, Memory>()), spare, swept}));
  if (skipped > 0 && !given && policy.on_zero == ZeroDiagonal::error) {
    refuse_zero_diagonals(call, space, A, view_of<Memory>(spare.inverses, A.num_rows), layout.position, swept,
                          skipped);
  }
  spare.may_skip = skipped > 0;
  return spare;
}

}  // namespace seidel::detail
