#include "smoothers.hpp"

SEIDEL_GAUSS_SEIDEL(, Hybrid);
