// The smoothers that the programs and tests share, compiled once. A file that includes this links
// seidel_prebuilt, and compiles none of their kernels.
#pragma once

#include <seidel/smoother/any_smoother.hpp>

namespace prebuilt {

using Space = Kokkos::DefaultExecutionSpace;
using Device = Kokkos::Device<Space, Space::memory_space>;
using Real = seidel::detail::SplitMatrix<double, int, int, Device>;
using Complex = seidel::detail::SplitMatrix<Kokkos::complex<double>, int, int, Device>;
using Hybrid = seidel::detail::SplitMatrix<double, int, std::size_t, Device>;  // Tpetra's and PETSc's

}  // namespace prebuilt

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEIDEL_ENGINE(Method, Split)                                    \
  template std::unique_ptr<seidel::detail::Engine<prebuilt::Split>>     \
  seidel::detail::make_engine<seidel::detail::Method, prebuilt::Split>( \
      const char*, const prebuilt::Space&, const prebuilt::Split::Csr&, \
      const seidel::detail::Method<prebuilt::Split>::Options&)
// NOLINTEND(bugprone-macro-parentheses)

extern SEIDEL_ENGINE(GaussSeidelMethod, Real);
extern SEIDEL_ENGINE(BlockGaussSeidelMethod, Real);
extern SEIDEL_ENGINE(TwoStageMethod, Real);
extern SEIDEL_ENGINE(JacobiMethod, Real);
extern SEIDEL_ENGINE(ChebyshevMethod, Real);
extern SEIDEL_ENGINE(GaussSeidelMethod, Complex);
extern SEIDEL_ENGINE(BlockGaussSeidelMethod, Complex);
extern SEIDEL_ENGINE(TwoStageMethod, Complex);
extern SEIDEL_ENGINE(JacobiMethod, Complex);
extern SEIDEL_ENGINE(ChebyshevMethod, Complex);
extern SEIDEL_ENGINE(GaussSeidelMethod, Hybrid);
extern SEIDEL_ENGINE(BlockGaussSeidelMethod, Hybrid);
extern SEIDEL_ENGINE(TwoStageMethod, Hybrid);
extern SEIDEL_ENGINE(JacobiMethod, Hybrid);
extern SEIDEL_ENGINE(ChebyshevMethod, Hybrid);
