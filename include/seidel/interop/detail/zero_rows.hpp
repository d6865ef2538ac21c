// A multigrid hierarchy's coarse levels can have rows of zeros, as when an aggregate has fewer unknowns than
// there are rigid motions. The libraries' own smoothers let those pass, and so do the adapters.
#pragma once

#include <limits>
#include <seidel/multigrid/detail/level_diagonal.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/smoother/factor_options.hpp>

namespace seidel::detail {

struct DiagonalSurvey {
  Index zero_rows, other_zeros;  // on the diagonal
  double least;                  // of the magnitudes that are not 0

  bool has_only_zero_rows() const { return zero_rows > 0 && other_zeros == 0; }
};

struct JoinSurveys {
  KOKKOS_FUNCTION DiagonalSurvey operator()(const DiagonalSurvey& a, const DiagonalSurvey& b) const {
    return {a.zero_rows + b.zero_rows, a.other_zeros + b.other_zeros, smaller(a.least, b.least)};
  }
};

template <class Csr>
struct SurveyRow {
  Csr A;
  double most = std::numeric_limits<double>::max();

  KOKKOS_FUNCTION DiagonalSurvey operator()(Index row) const {
    const double size = magnitude(diagonal_of(A, row));
    if (size != 0) return {0, 0, size};
    for (auto k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      if (magnitude(A.values(k)) != 0) return {0, 1, most};
    }
    return {1, 0, most};
  }
};

template <class Space, class Csr>
DiagonalSurvey survey_diagonal(const Space& space, const Csr& A) {
  const SurveyRow<Csr> row{A};
  return seidel::transform_reduce(space, A.num_rows, DiagonalSurvey{0, 0, row.most}, JoinSurveys{}, row);
}

template <class Options>
using ZeroDiagonalMember = decltype(Options::zero_diagonal);
template <class Options>
using SingularBlockMember = decltype(Options::singular_block);
template <class Options>
using SmallPivotMember = decltype(Options::small_pivot);

/// A floor stays.
template <class Options>
void let_zero_rows_pass(Options& options) {
  if constexpr (is_valid<SmallPivotMember, Options>) options.small_pivot = SmallPivot::shift;
  if constexpr (is_valid<SingularBlockMember, Options>) {
    if (options.block_size > 1 || !is_valid<ZeroDiagonalMember, Options>) {
      options.singular_block = SingularBlock::skip_zero_rows;
      return;
    }
  }
  if constexpr (is_valid<ZeroDiagonalMember, Options>) {
    if (options.zero_diagonal == ZeroDiagonal::error && !options.inverse_diagonal)
      options.zero_diagonal = ZeroDiagonal::skip;
  }
}

/// A floor that changes only exact zeros. It is 0 if there are none.
template <class Real>
double floor_for_zeros(const DiagonalSurvey& survey) {
  if (survey.zero_rows + survey.other_zeros == 0) return 0;
  return std::clamp<double>(survey.least, std::numeric_limits<Real>::min(),
                            std::numeric_limits<Real>::epsilon());
}

template <class Options>
void set_floor([[maybe_unused]] Options& options, [[maybe_unused]] double floor) {
  if constexpr (is_valid<ZeroDiagonalMember, Options>) {
    options.zero_diagonal = ZeroDiagonal::floor;
    options.diagonal_floor = floor;
  }
}

}  // namespace seidel::detail
