#include "smoothers.hpp"

SEIDEL_OTHER_METHODS(, Real);
SEIDEL_PRODUCTS(, Real);
