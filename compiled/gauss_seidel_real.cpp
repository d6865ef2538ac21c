#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_ORDERED_METHODS(Real);

}  // namespace seidel::detail
