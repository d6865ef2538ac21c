#include <seidel/multigrid/multigrid.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>

namespace seidel::detail {

SEIDEL_SOLVER(, Real, run_cg, Multigrid<>);
SEIDEL_SOLVER(, Real, run_gmres, Multigrid<>);

}  // namespace seidel::detail
