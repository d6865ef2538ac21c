// The smoothers in two parts, which take about equally long to compile.
#pragma once

#include <seidel/prepared/prepared_matrix.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/triangular_solver.hpp>

#define SEIDEL_ORDERED_METHODS(Stored)        \
  SEIDEL_ENGINE(, Stored, GaussSeidelMethod); \
  SEIDEL_ENGINE(, Stored, DiluMethod);        \
  SEIDEL_ENGINE(, Stored, Ilu0Method);        \
  SEIDEL_ENGINE(, Stored, TriangularMethod);  \
  SEIDEL_CLASS(, Stored, struct SweepFactors)

#define SEIDEL_OTHER_METHODS(Stored)               \
  SEIDEL_ENGINE(, Stored, BlockGaussSeidelMethod); \
  SEIDEL_ENGINE(, Stored, TwoStageMethod);         \
  SEIDEL_ENGINE(, Stored, JacobiMethod);           \
  SEIDEL_ENGINE(, Stored, ChebyshevMethod)
