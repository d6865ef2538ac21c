#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_ORDERED_METHODS(Hybrid);

}  // namespace seidel::detail
