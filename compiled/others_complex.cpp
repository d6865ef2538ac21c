#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_OTHER_METHODS(Complex);
SEIDEL_CLASS(, Complex, class Multiplier);

}  // namespace seidel::detail
