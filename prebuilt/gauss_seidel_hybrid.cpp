#include "smoothers.hpp"

SEIDEL_ENGINE(GaussSeidelMethod, Hybrid);
