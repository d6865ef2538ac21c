#include <seidel/multigrid/multigrid.hpp>

namespace seidel::detail {

SEIDEL_CYCLE(, Real);

}  // namespace seidel::detail
