#include "smoothers.hpp"

SEIDEL_GAUSS_SEIDEL(, Complex);
