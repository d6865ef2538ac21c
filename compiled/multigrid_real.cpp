#include <seidel/multigrid/detail/driver.hpp>

namespace seidel::detail {

SEIDEL_CYCLE(, Real);

}  // namespace seidel::detail
