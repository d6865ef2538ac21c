#include "smoothers.hpp"

SEIDEL_OTHER_METHODS(, Complex);
SEIDEL_PRODUCTS(, Complex);
