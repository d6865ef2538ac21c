#include "smoothers.hpp"

namespace seidel::detail {

SEIDEL_ORDERED_METHODS(Complex);

}  // namespace seidel::detail
