#include <seidel/smoother/smoother_base.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>

namespace seidel::detail {

SEIDEL_MATRIX_CHECKS(, Real);
SEIDEL_SOLVER(, Real, run_cg, Opaque);
SEIDEL_SOLVER(, Real, run_cg, compiled::Like<SmootherBase, compiled::Real>);
SEIDEL_SOLVER(, Real, run_gmres, Opaque);

}  // namespace seidel::detail
