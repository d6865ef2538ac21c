#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_OTHER_METHODS(Hybrid);

}  // namespace seidel::detail
