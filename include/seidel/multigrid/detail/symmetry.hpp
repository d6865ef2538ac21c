// Whether one matrix is the adjoint of another, as far as products with random vectors show.
#pragma once

#include <complex>
#include <seidel/multigrid/detail/level_diagonal.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/sparse/spmv.hpp>

namespace seidel::detail {

template <class Scalar>
struct FillWithHashes {
  Scalar* values;
  std::uint64_t seed;
  KOKKOS_FUNCTION void operator()(Index i) const {
    values[i] = static_cast<real_t<Scalar>>(static_cast<int>(mix(i, seed) >> 48) - 32767.5) / 32768;
  }
};

/// Whether R is P^H times a positive number. It allows for matrices that were saved with six digits.
template <class Space, class Csr>
bool is_scaled_adjoint(const Space& space, const Csr& R, const Csr& P) {
  using Scalar = typename Csr::scalar_type;
  static const std::string label = "seidel::Multigrid::probe";
  const auto new_vector = [&](Index size) {
    return allocate<Scalar, typename Csr::memory_space>(space, label, size);
  };
  const auto fine = new_vector(P.num_rows), coarse = new_vector(P.num_cols);
  const auto prolonged = new_vector(P.num_rows), restricted = new_vector(P.num_cols);
  const auto dot = [&](const auto& x, const auto& y) {
    const Scalar sum = seidel::dot(space, x, y);
    if constexpr (is_complex<Scalar>) {
      return std::complex<double>(sum.real(), sum.imag());
    } else {
      return std::complex<double>(sum);
    }
  };
  for_each(space, label, length(fine), FillWithHashes<Scalar>{fine.data(), 1});
  seidel::spmv(space, restricted, R, fine);
  const double size = seidel::norm2(space, restricted);
  std::complex<double> factor = 1;
  // The first probe is R's own result, so the factor comes from a sum in which nothing cancels.
  for (int probe = 0; probe < 3 && size > 0; ++probe) {
    for_each(space, label, length(coarse), FillWithHashes<Scalar>{coarse.data(), std::uint64_t{2} + probe});
    if (probe == 0) {
      fill_with(space, label, coarse.data(), length(coarse), Scalar(0));
      seidel::reduce(space, op::axpy(coarse, static_cast<real_t<Scalar>>(1 / size), restricted));
    }
    seidel::spmv(space, prolonged, P, coarse);
    const std::complex<double> by_r = dot(restricted, coarse), by_p = dot(fine, prolonged);
    if (probe == 0) factor = by_p == 0.0 ? 0 : (by_r / by_p).real();
    if (factor.real() <= 0 || std::abs(by_r - factor * by_p) > 1e-4 * size) return false;
  }
  return true;
}

/// Hashed vectors, times the S that scales A to a unit diagonal. They lie row by row.
template <class Csr>
struct FillProbes {
  using Real = real_t<typename Csr::scalar_type>;

  Csr A;
  Real* probes;  // three for each row, and then S

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Real size = magnitude(diagonal_of(A, row)), scale = size > 0 ? 1 / math::sqrt(size) : 1;
    const std::uint64_t bits = mix(row, 1);
    for (int p = 0; p < 3; ++p)
      probes[4 * row + p] =
          scale * static_cast<Real>(static_cast<int>(bits >> 16 * p & 0xffff) - 32767.5) / 32768;
    probes[4 * row + 3] = scale;
  }
};

/// For each pair u and v of the probes, u^H A v - conj(v^H A u); and the squared norm of one S A u.
template <class Scalar>
struct Skew {
  Scalar of_pair[3];
  real_t<Scalar> squares;
};

struct AddSkews {
  template <class Scalar>
  KOKKOS_FUNCTION Skew<Scalar> operator()(const Skew<Scalar>& a, const Skew<Scalar>& b) const {
    return {{a.of_pair[0] + b.of_pair[0], a.of_pair[1] + b.of_pair[1], a.of_pair[2] + b.of_pair[2]},
            a.squares + b.squares};
  }
};

template <class Csr>
struct SkewOfRow {
  using Scalar = typename Csr::scalar_type;

  Csr A;
  const real_t<Scalar>* probes;

  KOKKOS_FUNCTION Skew<Scalar> operator()(Index row) const {
    Scalar sums[3] = {};
    for (auto k = A.row_map(row), end = A.row_map(row + 1); k < end; ++k) {
      for (int p = 0; p < 3; ++p) sums[p] += A.values(k) * probes[4 * static_cast<Index>(A.entries(k)) + p];
    }
    const auto* const own = probes + 4 * row;
    const auto size = magnitude(own[3] * sums[0]);
    Skew<Scalar> skew{{}, size * size};
    for (int p = 0, q = 2; p < 3; q = p++) skew.of_pair[p] = own[p] * sums[q] - own[q] * conjugate(sums[p]);
    return skew;
  }
};

/// The scaling keeps a few heavy rows from hiding the others. It allows for values with six digits.
template <class Space, class Csr>
bool is_hermitian(const Space& space, const Csr& A) {
  using Scalar = typename Csr::scalar_type;
  static const std::string label = "seidel::Multigrid::probe";
  const auto probes = allocate<real_t<Scalar>, typename Csr::memory_space>(space, label, 4 * A.num_rows);
  for_each(space, label, A.num_rows, FillProbes<Csr>{A, probes.data()});
  const auto skew = seidel::transform_reduce(space, A.num_rows, Skew<Scalar>{}, AddSkews{},
                                             SkewOfRow<Csr>{A, probes.data()});
  return std::all_of(std::begin(skew.of_pair), std::end(skew.of_pair),
                     [&](const Scalar& left) { return magnitude(left) <= 1e-4 * std::sqrt(skew.squares); });
}

}  // namespace seidel::detail
