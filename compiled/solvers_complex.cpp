#include <seidel/smoother/smoother_base.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/solver/gmres.hpp>

namespace seidel::detail {

SEIDEL_MATRIX_CHECKS(, Complex);
SEIDEL_SOLVER(, Complex, run_cg, Opaque);
SEIDEL_SOLVER(, Complex, run_cg, compiled::Like<SmootherBase, compiled::Complex>);
SEIDEL_SOLVER(, Complex, run_gmres, Opaque);

}  // namespace seidel::detail
