// A method that inverts the diagonal row by row.
#pragma once

#include <seidel/prepared/detail/invert_panels.hpp>
#include <seidel/smoother/detail/diagonal.hpp>
#include <seidel/smoother/detail/method.hpp>

namespace seidel::detail {

template <class Scalar>
struct CopyDiagonal {
  Diagonal<Scalar> to, from;
  KOKKOS_FUNCTION void operator()(Index p) const {
    to.values(p) = from.values(p);
    to.inverses(p) = from.inverses(p);
  }
};

template <class Stored>
struct PointMethod : Method<Stored> {
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Csr = typename Stored::Csr;
  using Pool = typename Stored::template Pool<Scalar>;
  using typename Method<Stored>::Inverses;

  DiagonalPolicy<real_t<Scalar>, Memory> policy;

  template <class Options>
  PointMethod(const char* call, const Space& space, const Csr& A, const Options& options)
      : policy(diagonal_policy<real_t<Scalar>, Memory>(call, options)) {
    if (policy.kind == DiagonalKind::plain) return;
    policy.duplicates = to_device<Memory>(space, "seidel::Diagonal::duplicates",
                                          find_duplicates(host_pattern(space, A), A.num_cols));
  }

  template <class Options>
  static Inverses given_inverses(const Options& options) {
    return options.inverse_diagonal;
  }

  /// In the caller's numbering, for a method in which no row waits for another.
  template <class Options>
  static Stored store(const char* call, const Space& space, const Csr& A, const Options& options) {
    return with_room_for_values(
        space,
        lay_out_as_numbered<Stored>(call, space, A, format_for(call, A, options), options.long_row_threshold),
        options.precision);
  }

  static Stored with_room_for_values(const Space& space, typename Stored::Layout layout,
                                     Precision precision) {
    Stored matrix(space, std::move(layout), precision == Precision::single);
    matrix.values.allocate_diagonal(space, matrix.layout->num_rows);
    return matrix;
  }

  /// It lies in the pool's vectors until it is committed.
  Diagonal<Scalar> new_diagonal(const char* call, const Space& space, const Stored& matrix, const Csr& A,
                                const Inverses& given, const Pool& pool) const {
    return extract_diagonal<Stored>(call, space, *matrix.layout, A, policy, given,
                                    {pool.vector(0), pool.vector(1)});
  }

  static void commit(const char* call, const Space& space, Stored& matrix, const Csr& A,
                     const Diagonal<Scalar>& fresh) {
    const Diagonal<Scalar> kept{matrix.values.diagonal.values, matrix.values.diagonal.inverses,
                                fresh.are_reciprocal, fresh.may_skip};
    for_each(space, "seidel::Diagonal::commit", A.num_rows, CopyDiagonal<Scalar>{kept, fresh});
    fill_values(space, matrix, A);
    fence(space, call);
    matrix.values.diagonal = kept;
    if constexpr (!Backend<Space>::sweeps_tiles) invert_panels(space, matrix);
  }

  void set_values(const char* call, const Space& space, Stored& matrix, const Csr& A, const Inverses& given,
                  const Pool& pool) const {
    commit(call, space, matrix, A, new_diagonal(call, space, matrix, A, given, pool));
  }

  std::size_t bytes() const { return bytes_of(policy.duplicates); }
};

}  // namespace seidel::detail
