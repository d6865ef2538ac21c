// The smoothers that the programs and tests share, compiled once. A file that includes this links
// seidel_prebuilt, and compiles none of their kernels.
#pragma once

#include <seidel/prepared/detail/sweep_factors.hpp>
#include <seidel/prepared/prepared_matrix.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/triangular_solver.hpp>

namespace prebuilt {

using Space = Kokkos::DefaultExecutionSpace;
using Device = Kokkos::Device<Space, Space::memory_space>;
using Real = seidel::detail::StoredMatrix<double, int, int, Device>;
using Complex = seidel::detail::StoredMatrix<Kokkos::complex<double>, int, int, Device>;
using Hybrid = seidel::detail::StoredMatrix<double, int, std::size_t, Device>;  // Tpetra's and PETSc's

}  // namespace prebuilt

// `linkage` is `extern`, or nothing in the one file that compiles them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_ENGINE(linkage, Method, Stored)                               \
  linkage template std::unique_ptr<seidel::detail::Engine<prebuilt::Stored>> \
  seidel::detail::make_engine<seidel::detail::Method, prebuilt::Stored>(     \
      const char*, const prebuilt::Space&, const prebuilt::Stored::Csr&,     \
      const seidel::detail::Method<prebuilt::Stored>::Options&)

#define SEIDEL_GAUSS_SEIDEL(linkage, Stored)         \
  SEIDEL_ENGINE(linkage, GaussSeidelMethod, Stored); \
  SEIDEL_ENGINE(linkage, DiluMethod, Stored);        \
  SEIDEL_ENGINE(linkage, Ilu0Method, Stored);        \
  SEIDEL_ENGINE(linkage, TriangularMethod, Stored);  \
  linkage template struct seidel::detail::SweepFactors<prebuilt::Stored>

#define SEIDEL_OTHER_METHODS(linkage, Stored)             \
  SEIDEL_ENGINE(linkage, BlockGaussSeidelMethod, Stored); \
  SEIDEL_ENGINE(linkage, TwoStageMethod, Stored);         \
  SEIDEL_ENGINE(linkage, JacobiMethod, Stored);           \
  SEIDEL_ENGINE(linkage, ChebyshevMethod, Stored)

#define SEIDEL_PRODUCTS(linkage, Stored) linkage template class seidel::detail::Multiplier<prebuilt::Stored>
// NOLINTEND(bugprone-macro-parentheses)

SEIDEL_GAUSS_SEIDEL(extern, Real);
SEIDEL_OTHER_METHODS(extern, Real);
SEIDEL_PRODUCTS(extern, Real);
SEIDEL_GAUSS_SEIDEL(extern, Complex);
SEIDEL_OTHER_METHODS(extern, Complex);
SEIDEL_PRODUCTS(extern, Complex);
SEIDEL_GAUSS_SEIDEL(extern, Hybrid);
SEIDEL_OTHER_METHODS(extern, Hybrid);
