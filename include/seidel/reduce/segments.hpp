#pragma once

#include <seidel/reduce/detail/delivery.hpp>
#include <seidel/reduce/detail/partitions.hpp>
#include <seidel/reduce/ops.hpp>

namespace seidel {
namespace detail {

template <class Terms>
struct TermsOfColumn {
  Terms terms;
  Index j;
  KOKKOS_FUNCTION auto operator()(Index i) const { return terms(i, j); }
};

template <class Value, class Transform, int rank>
inline constexpr bool is_cheap<TermsOfColumn<UsersTerms<Value, Transform, rank>>> = false;

template <class Reducer, class Result>
struct StoreResult {
  Reducer reducer;
  Columns<Result> output;
  KOKKOS_FUNCTION void operator()(Index s, const typename Reducer::value_type& value) const {
    output(s) = reducer.result(value);
  }
};

}  // namespace detail

/// Applies a reduction from seidel::op to each range [offsets(s), offsets(s + 1)) of its rows, and
/// puts that in row s of `result`, which has the rank of the reduction's vectors. Does not wait if the
/// device can write it. Trusts that the offsets never decrease and stay within the rows.
template <class Space, class Result, class Offsets, class Reducer, class Terms>
void reduce_segments(const Space& space, const Result& result, const Offsets& offsets,
                     const detail::Reduction<Reducer, Terms>& reduction) {
  const char* const call = "seidel::reduce_segments";
  using Value = typename detail::Reduction<Reducer, Terms>::result_type;
  static_assert(detail::rank_of<Offsets> == 1 && std::is_integral_v<typename Offsets::value_type>,
                "seidel::reduce_segments takes its offsets as a View of rank 1 that holds integers.");
  static_assert(
      Terms::template runs_on<Space> && detail::can_access<Space, typename Offsets::memory_space>,
      "The execution space of seidel::reduce_segments must be able to access its vectors and offsets.");
  const detail::Extents extents = reduction.terms.extents();
  const auto segments = detail::larger<detail::Index>(detail::length(offsets) - 1, 0);
  const auto output = detail::result_columns<Value, Terms::rank>(call, result, segments, extents.columns);
  if (reduction.terms.reads(output)) detail::fail(call, "the result and the vectors overlap in memory");
  const detail::ToView<Space, Value, typename Result::memory_space> delivery(call, space, output);
  for (detail::Index j = 0; j < extents.columns; ++j) {
    detail::store_segments(
        space, call, offsets, extents.rows, reduction.reducer,
        detail::TermsOfColumn<Terms>{reduction.terms, j},
        detail::StoreResult<Reducer, Value>{reduction.reducer, delivery.output().batch(j, 1)});
  }
  detail::collect(space, call, delivery);
}

}  // namespace seidel
