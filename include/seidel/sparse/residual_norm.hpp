#pragma once

#include <seidel/reduce/reduce.hpp>
#include <seidel/sparse/spmv.hpp>

namespace seidel {
namespace detail {

/// A sink that leaves, for each partition of the rows, two sums of the squares of b - A x: that of the
/// rows which end in the partition, and that of the row which goes on past it.
template <class Scalar>
struct SquareResiduals {
  using Squares = SumOfSquares<real_t<Scalar>>;
  using State = typename Squares::value_type;

  Columns<const Scalar> b;
  State* sums;

  KOKKOS_FUNCTION State open() const { return Squares{}.identity(); }
  KOKKOS_FUNCTION void put(State& state, Index row, const Scalar& product) const {
    Squares{}.add(state, b(row) - product);
  }

  KOKKOS_FUNCTION void put_crossing(Index owner, Index row, const Scalar& product) const {
    State state = open();
    put(state, row, product);
    sums[2 * owner + 1] = state;
  }

  template <class Threads>
  KOKKOS_FUNCTION void close(const Threads& threads, const State& state, Index partition,
                             bool has_crossing) const {
    const State total = threads.join_threads(Squares{}, state);
    if (!threads.leads()) return;
    sums[2 * partition] = total;
    if (!has_crossing) sums[2 * partition + 1] = open();
  }
};

/// Reduces what SquareResiduals has left.
template <class Real>
struct JoinSquares {
  using Squares = SumOfSquares<Real>;
  using value_type = typename Squares::value_type;

  KOKKOS_FUNCTION value_type identity() const { return Squares{}.identity(); }
  KOKKOS_FUNCTION void add(value_type& sums, const value_type& more) const { Squares{}.join(sums, more); }
  KOKKOS_FUNCTION void join(value_type& sums, const value_type& more) const { Squares{}.join(sums, more); }
  KOKKOS_FUNCTION Real result(const value_type& sums) const { return Squares{}.result(sums); }
};

/// `route(reduction)` says where the norms go.
template <class Space, class Matrix, class X, class B, class Route>
auto residual_norm(const Space& space, const Matrix& matrix, const X& x_view, const B& b_view,
                   const Route& route) {
  const char* const call = "seidel::residual_norm";
  const auto A = accept_matrix<Space>(call, matrix);
  using Scalar = typename csr_t<Matrix>::scalar_type;
  using Sink = SquareResiduals<Scalar>;
  using State = typename Sink::State;
  const auto x = columns_of<const Scalar, Space>(x_view);
  const auto b = columns_of<const Scalar, Space>(b_view);
  require_rows(call, "x", x, A.num_cols, "columns");
  require_rows(call, "b", b, A.num_rows, "rows");
  static_assert(rank_of<X> == rank_of<B>, "seidel::residual_norm takes an x and a b of the same rank.");
  if (x.count != b.count) fail(call, "x has ", x.count, " columns, but b has ", b.count);

  const Partitions partitions(A.num_rows, length(A.entries));
  const Workspace<State, typename Space::memory_space> workspace(space, 2 * partitions.count * x.count);
  const Columns<State> sums{workspace.data(), 2 * partitions.count, x.count, 1, 2 * partitions.count};
  for (Index j = 0; j < x.count; ++j) {
    reduce_partitions(space, call, A.row_map, partitions, Sum<Scalar>{},
                      EntryTimesX<csr_t<Matrix>>{A.entries.data(), A.values.data(), {x.batch(j, 1), false}},
                      Sink{b.batch(j, 1), sums.batch(j, 1).data});
  }
  const UsersTerms<State, Columns<State>, rank_of<X>> terms{{sums.rows, sums.count}, sums};
  return reduce_as(space, call, route(make_reduction(JoinSquares<real_t<Scalar>>{}, terms)));
}

}  // namespace detail

/// The Euclidean norm of b - A x, which is never stored: a value for vectors, a std::vector for
/// multivectors. Like spmv, it trusts the contents of A's row map and entries.
template <class Space, class Matrix, class X, class B>
auto residual_norm(const Space& space, const Matrix& A, const X& x, const B& b) {
  return std::get<0>(detail::residual_norm(space, A, x, b, [](const auto& norms) { return norms; }));
}

/// The same into a View. Does not wait if the device can write it.
template <class Space, class Result, class Matrix, class X, class B>
void residual_norm(const Space& space, const Result& result, const Matrix& A, const X& x, const B& b) {
  detail::residual_norm(space, A, x, b, [&](const auto& norms) { return norms.into(result); });
}

}  // namespace seidel
