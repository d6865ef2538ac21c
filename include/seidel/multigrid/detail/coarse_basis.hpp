// Several near-null vectors can be almost parallel on one aggregate, as a rotation about a distant axis is to
// a translation. So each aggregate's unknowns are changed to a basis in which they are orthonormal.
#pragma once

#include <seidel/multigrid/detail/prolongator.hpp>

namespace seidel::detail {

/// The inner products, and then their Cholesky factor, are in double whatever the scalar.
template <class Scalar>
using wide_t = std::conditional_t<is_complex<Scalar>, Kokkos::complex<double>, double>;

/// One inner product of two vectors on one aggregate, whose members are among the nodes that read it.
template <class Csr>
struct FindInnerProduct {
  using Wide = wide_t<typename Csr::scalar_type>;

  NodeMatrix<Csr> readers;  // the pattern of P's transpose
  const node_t<Csr>* aggregates;
  const typename Csr::scalar_type* vectors;
  Wide* products;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index count = readers.height, size = readers.width;
    const Index aggregate = thread / count / count, a = thread / count % count, b = thread % count;
    Wide sum = 0;
    for (Index k = readers.begin(aggregate); k < readers.end(aggregate) && a <= b; ++k) {
      const Index node = readers.column(k);
      for (Index row = node * size; row < (node + 1) * size && aggregates[node] == aggregate; ++row)
        sum += conjugate(Wide(vectors[row * count + a])) * Wide(vectors[row * count + b]);
    }
    products[thread] = sum;
  }
};

/// Leaves U, with U^H U for the products. A vector that depends on those before it gets a row of zeros.
template <class Scalar>
struct FactorInnerProducts {
  using Wide = wide_t<Scalar>;
  static constexpr double least_pivot = sizeof(real_t<Scalar>) == 4 ? 1e-9 : 1e-13;

  Index count;
  Wide* products;
  Scalar* coarse_vectors;

  KOKKOS_FUNCTION void operator()(Index aggregate) const {
    Wide* const U = products + aggregate * count * count;
    for (Index a = 0; a < count; ++a) {
      const double length_squared = real_part(U[a * count + a]);
      for (Index b = a; b < count; ++b) {
        for (Index m = 0; m < a; ++m) U[a * count + b] -= conjugate(U[m * count + a]) * U[m * count + b];
      }
      const double pivot = real_part(U[a * count + a]);
      const double scale = pivot > least_pivot * length_squared ? 1 / math::sqrt(pivot) : 0;
      for (Index b = 0; b < count; ++b)
        coarse_vectors[(aggregate * count + a) * count + b] = Scalar(U[a * count + b] *= scale);
    }
  }
};

/// Multiplies a block of P by the inverse of its aggregate's U.
template <class Csr>
struct ChangeBasis {
  using Scalar = typename Csr::scalar_type;

  NodeMatrix<Csr> P;
  const Scalar* factors;
  Scalar* values;

  KOKKOS_FUNCTION void operator()(Index node, Index k) const {
    const Index count = P.width;
    const Scalar* const U = factors + P.column(k) * count * count;
    for (Index b = 0; b < count; ++b) {
      const real_t<Scalar> pivot = real_part(U[b * count + b]), inverse = pivot > 0 ? 1 / pivot : 0;
      for (Index i = 0; i < P.height; ++i) {
        Scalar* const row = values + P.place(node, k, i);
        Scalar rest = row[b];
        for (Index m = 0; m < b; ++m) rest -= row[m] * U[m * count + b];
        row[b] = rest * inverse;
      }
    }
  }
};

/// Changes P, and returns the coarse level's near-null vectors row by row.
template <class Space, class Csr, class Pattern>
auto orthonormalize(const Space& space, const Prolongator<Csr>& smoothed, const Pattern& transposed,
                    const Aggregates<Csr>& aggregates) {
  using Scalar = typename Csr::scalar_type;
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::coarse_basis";
  const NodeMatrix<Csr>& P = smoothed.P;
  const Index size = aggregates.count * P.width * P.width;
  const auto products = allocate<wide_t<Scalar>, Memory>(space, label, size);
  auto factors = allocate<Scalar, Memory>(space, label, size);
  const NodeMatrix<Csr> readers{{0, 0, transposed.row_map, transposed.entries, {}}, P.width, P.height};
  for_each(
      space, label, size,
      FindInnerProduct<Csr>{readers, aggregates.of_node.data(), smoothed.vectors.data(), products.data()});
  for_each(space, label, aggregates.count,
           FactorInnerProducts<Scalar>{P.width, products.data(), factors.data()});
  for_each_entry(space, label, P.blocks.row_map, P.num_blocks(),
                 ChangeBasis<Csr>{P, factors.data(), smoothed.values});
  fence(space, label.c_str());
  return factors;
}

}  // namespace seidel::detail
