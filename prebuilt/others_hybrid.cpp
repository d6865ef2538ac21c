#include "smoothers.hpp"

SEIDEL_ENGINE(BlockGaussSeidelMethod, Hybrid);
SEIDEL_ENGINE(TwoStageMethod, Hybrid);
SEIDEL_ENGINE(JacobiMethod, Hybrid);
SEIDEL_ENGINE(ChebyshevMethod, Hybrid);
