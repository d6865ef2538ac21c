#include <seidel/multigrid/detail/driver.hpp>

namespace seidel::detail {

SEIDEL_CYCLE(, Complex);

}  // namespace seidel::detail
