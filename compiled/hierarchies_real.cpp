#include <seidel/multigrid/detail/given_levels.hpp>
#include <seidel/multigrid/detail/smoothed_aggregation.hpp>

namespace seidel::detail {

SEIDEL_GIVEN_LEVELS(, Real);
SEIDEL_AGGREGATION(, Real);

}  // namespace seidel::detail
