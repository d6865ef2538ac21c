#include "multigrid.hpp"

SEIDEL_MULTIGRID(, Real);
