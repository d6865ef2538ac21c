// Orthonormal columns: GMRES' Krylov vectors, or a matrix's null vectors.
#pragma once

#include <seidel/reduce/inner_products.hpp>
#include <seidel/solver/detail/vector_updates.hpp>
#include <vector>

namespace seidel::detail {

/// w -= V h, or w = V h, as a step of a pass.
template <class W, class Scalar, bool subtracts>
struct CombineColumns : TermsOver<W> {
  Columns<const Scalar> basis;
  const Scalar* weights;

  KOKKOS_FUNCTION void operator()(Index i, Index /*j*/) const {
    Scalar sum = 0;
    SEIDEL_UNROLL(4)
    for (Index k = 0; k < basis.count; ++k) sum += weights[k] * basis(i, k);
    this->x(i, 0) = subtracts ? this->x(i, 0) - sum : sum;
  }
};

/// Each call works with the first `count` columns.
template <class Space, class Scalar, class Memory>
class Basis {
 public:
  using Vector = Array<Scalar, Memory>;

  Basis(const Space& space, const std::string& label, Index rows, Index columns)
      : space_(space),
        columns_(allocate_view<decltype(columns_)>(space, label, rows, columns)),
        weights_(allocate<Scalar, Memory>(space, label, 2 * columns)) {}

  void set_column(Index j, const Vector& unit) const {
    copy_vector(space_, Kokkos::subview(columns_, Kokkos::ALL, j), unit);
  }

  /// Takes from w its part along the columns. Does not wait.
  void project_out(const Vector& w, Index count) const {
    seidel::inner_products(space_, weights(0, count), first(count), w);
    seidel::reduce(space_, combination<true>(w, weights_.data(), count));
  }

  /// Classical Gram-Schmidt twice, which keeps the basis orthogonal to rounding in four passes over it.
  /// Returns w's coefficients, and then the norm of what is left.
  std::vector<Scalar> orthogonalize(const Vector& w, Index count) const {
    project_out(w, count);
    seidel::inner_products(space_, weights(count, 2 * count), first(count), w);
    const auto [left] =
        seidel::reduce(space_, combination<true>(w, weights_.data() + count, count), op::norm2(w));

    const auto both = to_host(space_, weights(0, 2 * count));
    std::vector<Scalar> h(count + 1, left);
    for (Index k = 0; k < count; ++k) h[k] = both(k) + both(count + k);
    return h;
  }

  /// w = V y.
  void combine(const Vector& w, const std::vector<Scalar>& y) const {
    deep_copy_on(space_, weights(0, static_cast<Index>(y.size())),
                 HostSpan<const Scalar>(y.data(), y.size()));
    fence(space_, "seidel::Basis::combine");
    seidel::reduce(space_, combination<false>(w, weights_.data(), static_cast<Index>(y.size())));
  }

 private:
  auto first(Index count) const {
    return Kokkos::subview(columns_, Kokkos::ALL, Kokkos::make_pair(Index{0}, count));
  }
  auto weights(Index begin, Index end) const {
    return Kokkos::subview(weights_, Kokkos::make_pair(begin, end));
  }

  template <bool subtracts>
  auto combination(const Vector& w, const Scalar* factors, Index count) const {
    using W = Operand<Vector, Scalar>;
    return Update<CombineColumns<W, Scalar, subtracts>>{
        {{W(w)}, columns_of<const Scalar, Space>(columns_).batch(0, count), factors}};
  }

  Space space_;
  Kokkos::View<Scalar**, Kokkos::LayoutLeft, Memory> columns_;
  Vector weights_;
};

}  // namespace seidel::detail
