#include "smoothers.hpp"

SEIDEL_ENGINE(BlockGaussSeidelMethod, Complex);
SEIDEL_ENGINE(TwoStageMethod, Complex);
SEIDEL_ENGINE(JacobiMethod, Complex);
SEIDEL_ENGINE(ChebyshevMethod, Complex);
