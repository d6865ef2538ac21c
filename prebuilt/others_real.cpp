#include "smoothers.hpp"

SEIDEL_ENGINE(BlockGaussSeidelMethod, Real);
SEIDEL_ENGINE(TwoStageMethod, Real);
SEIDEL_ENGINE(JacobiMethod, Real);
SEIDEL_ENGINE(ChebyshevMethod, Real);
