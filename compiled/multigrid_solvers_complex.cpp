#include <seidel/multigrid/multigrid.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>

namespace seidel::detail {

SEIDEL_SOLVER(, Complex, run_cg, Multigrid<Kokkos::complex<double>>);
SEIDEL_SOLVER(, Complex, run_gmres, Multigrid<Kokkos::complex<double>>);

}  // namespace seidel::detail
