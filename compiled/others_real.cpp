#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_OTHER_METHODS(Real);
SEIDEL_CLASS(, Real, class Multiplier);

}  // namespace seidel::detail
