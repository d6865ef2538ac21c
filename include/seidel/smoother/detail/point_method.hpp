// A method that inverts the diagonal row by row.
#pragma once

#include <seidel/ordering/groups.hpp>
#include <seidel/smoother/detail/diagonal.hpp>
#include <seidel/smoother/detail/residual.hpp>

namespace seidel::detail {

template <class Split>
struct PointMethod : Method<Split> {
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Csr = typename Split::Csr;
  using typename Method<Split>::Inverses;
  using typename Method<Split>::NarrowWork;

  DiagonalPolicy<real_t<Scalar>, Memory> policy;
  Diagonal<Scalar, Memory> diagonal;

  template <class Options>
  PointMethod(const char* call, const Space& space, const Csr& A, const Options& options)
      : policy(diagonal_policy<real_t<Scalar>, Memory>(call, options)),
        diagonal{allocate<Scalar, Memory>(space, "seidel::Diagonal::values", A.num_rows),
                 allocate<Scalar, Memory>(space, "seidel::Diagonal::inverses", A.num_rows)} {
    if (policy.kind == DiagonalKind::plain) return;
    policy.duplicates = to_device<Memory>(space, "seidel::Diagonal::duplicates",
                                          find_duplicates(host_pattern(space, A), A.num_cols));
  }

  template <class Options>
  static Inverses given_inverses(const Options& options) {
    return options.inverse_diagonal;
  }

  /// It lies in the first two vectors of the workspace, until it is committed.
  Diagonal<Scalar, Memory> new_diagonal(const char* call, const Space& space, const Csr& A,
                                        const Inverses& given, const NarrowWork& work) const {
    const Index slots = this->split.slots();
    return extract_diagonal(call, space, this->split, A, length(this->order), policy, given,
                            {as_scalars(work[0], slots), as_scalars(work[1], slots)});
  }

  void commit(const char* call, const Space& space, const Csr& A, const Diagonal<Scalar, Memory>& fresh) {
    const Diagonal<Scalar, Memory> kept{diagonal.values, diagonal.inverses, fresh.are_reciprocal,
                                        fresh.may_skip};
    for_each(
        space, "seidel::Diagonal::commit", A.num_rows, KOKKOS_LAMBDA(Index p) {
          kept.values(p) = fresh.values(p);
          kept.inverses(p) = fresh.inverses(p);
        });
    fill_split_matrix(space, this->split, A);
    fence(space, call);
    diagonal = kept;
  }

  void set_values(const char* call, const Space& space, const Csr& A, const Inverses& given,
                  const NarrowWork& work) {
    commit(call, space, A, new_diagonal(call, space, A, given, work));
  }

  std::size_t bytes() const {
    return Method<Split>::bytes() + bytes_of(diagonal.values, diagonal.inverses, policy.duplicates);
  }
};

template <class Split, class Ordinal = typename Split::ordinal_type,
          class Memory = typename Split::memory_space>
Array<Ordinal, Memory> identity_order(const typename Split::execution_space& space, Index rows) {
  auto order = allocate<Ordinal, Memory>(space, "seidel::SplitMatrix::order", rows);
  for_each(
      space, "seidel::identity_order", rows,
      KOKKOS_LAMBDA(Index row) { order(row) = static_cast<Ordinal>(row); });
  return order;
}

/// One that keeps the caller's numbering, since no row waits for another.
template <class Split>
struct UnorderedMethod : PointMethod<Split> {
  template <class Options>
  UnorderedMethod(const char* call, const typename Split::execution_space& space,
                  const typename Split::Csr& A, const Options& options)
      : PointMethod<Split>(call, space, A, options) {
    this->split = allocate_split_matrix<Split>(call, space, A, identity_order<Split>(space, A.num_rows),
                                               format_for(call, A, options), this->long_rows);
    this->order = this->split.order;
    this->color_offsets = single_group(A.num_rows);
    this->depth = smaller<Index>(A.num_rows, 1);
  }
};

}  // namespace seidel::detail
