// A method that inverts the diagonal row by row.
#pragma once

#include <seidel/ordering/groups.hpp>
#include <seidel/smoother/detail/diagonal.hpp>
#include <seidel/smoother/detail/method.hpp>

namespace seidel::detail {

template <class Split, class Value>
struct StoreResidual {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  Array<typename Split::ordinal_type, Memory> order;
  Array<Scalar, Memory> diagonal;
  Array<Value, Memory> x;
  Array<Value, Memory> kept;  // b minus one triangle's product, or empty
  Columns<const Scalar> b;
  Columns<Scalar> residual;  // without one, the residual replaces `kept`

  KOKKOS_FUNCTION void operator()(Index p, const Value& product) const {
    if (residual.data == nullptr) {
      kept(p) = kept(p) - (product + diagonal(p) * x(p));
      return;
    }
    const auto row = static_cast<Index>(order(p));
    const Value rest = kept.data() != nullptr ? kept(p) : Value::load(b, row);
    (rest - (product + diagonal(p) * x(p))).store(residual, row);
  }
};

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
    return extract_diagonal(call, space, this->split, A, length(this->order), policy, given,
                            {as_scalars(work[0], A.num_rows), as_scalars(work[1], A.num_rows)});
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

  /// For the positions [begin, end). `kept` stands for b and the triangle that `factors` leaves out.
  template <class Vector>
  void store_residual(const Space& space, const SweepCall<Scalar>& call, Index begin, Index end,
                      const Vector& x, const Multiplicands<Vector>& factors, const Vector& kept) const {
    static const std::string label = "seidel::Smoother::residual";
    if (!call.residual) return;
    multiply_rows(space, label, *this, begin, end, factors,
                  StoreResidual<Split, typename Vector::value_type>{this->split.order, diagonal.values, x,
                                                                    kept, call.b, *call.residual});
  }

  template <class Vector>
  void store_residual(const Space& space, const SweepCall<Scalar>& call, const Vector& x,
                      Index begin = 0) const {
    store_residual(space, call, begin, this->split.num_rows, x, Multiplicands<Vector>{{x, x}}, Vector());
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
