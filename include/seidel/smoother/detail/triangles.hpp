// The two factors of a symmetric sweep, for a solver that works with them apart.
//
// With E = 1 / (omega * dinv) and K = 2 E - D, a symmetric sweep from zero solves with (E + L) K^-1 (E + U),
// and A = (E + L) + (E + U) - K.
#pragma once

#include <functional>
#include <seidel/smoother/detail/diagonal.hpp>
#include <seidel/sparse/pack.hpp>

namespace seidel::detail {

/// Valid while its smoother is. Vectors are by position, and have all of the split matrix's slots.
template <class Split>
struct Triangles {
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Vector = Array<Pack<Scalar, 1>, Memory>;

  const Split& split;
  const Diagonal<Scalar, Memory>& diagonal;
  Scalar omega;
  std::function<void(const Space&, Side, const Vector& y, const Vector& b)> solve;  // y may be b
  std::function<void(const Space&, Side, const Vector& y, const Vector& x)> multiply;
};

template <class Scalar, class Memory>
struct StoreTriangleProduct {
  Array<Pack<Scalar, 1>, Memory> y, x;
  Array<Scalar, Memory> inverses;
  Scalar omega;

  KOKKOS_FUNCTION void operator()(Index p, const Pack<Scalar, 1>& product) const {
    y(p) = product + reciprocal(omega * inverses(p)) * x(p);
  }
};

}  // namespace seidel::detail
