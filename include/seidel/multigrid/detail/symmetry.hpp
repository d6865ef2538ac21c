// Whether one matrix is the adjoint of another, as far as products with random vectors show.
#pragma once

#include <complex>
#include <seidel/multigrid/detail/magnitudes.hpp>
#include <seidel/reduce/vectors.hpp>
#include <seidel/sparse/detail/entries.hpp>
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

template <class Csr>
struct FindUnitScale {
  Csr A;
  double* scales;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const double size = magnitude(diagonal_of(A, row));
    scales[row] = size > 0 ? 1 / math::sqrt(size) : 1;
  }
};

template <class Csr>
struct ScaleEntry {
  using Scalar = typename Csr::scalar_type;

  Csr A;
  const double* scales;
  Scalar* values;

  KOKKOS_FUNCTION void operator()(Index row, Index k) const {
    values[k] = A.values(k) * static_cast<real_t<Scalar>>(scales[row]) *
                static_cast<real_t<Scalar>>(scales[A.entries(k)]);
  }
};

/// It scales A to a unit diagonal, so that a few heavy rows cannot hide the others.
template <class Space, class Csr>
bool is_hermitian(const Space& space, Csr A) {
  using Memory = typename Csr::memory_space;
  static const std::string label = "seidel::Multigrid::probe";
  const auto scales = allocate<double, Memory>(space, label, A.num_rows);
  const auto values = allocate<typename Csr::scalar_type, Memory>(space, label, length(A.values));
  for_each(space, label, A.num_rows, FindUnitScale<Csr>{A, scales.data()});
  for_each_entry(space, label, A.row_map, length(values), ScaleEntry<Csr>{A, scales.data(), values.data()});
  A.values = values;
  return is_scaled_adjoint(space, A, A);
}

}  // namespace seidel::detail
