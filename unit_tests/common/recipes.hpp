// Every smoother written out from its definition, one row after another. Nothing here uses Seidel.
#pragma once

#include <map>
#include "reference.hpp"

namespace test {

struct Recipe {
  enum class Kind { sor, block, two_stage, jacobi, chebyshev, dilu, ilu0 };

  Kind kind = Kind::sor;
  int block_size = 1;
  int inner = 1, outer = 1;
  double gamma = 1;
  bool is_compact = false;
  int degree = 2;
  double low = 0, high = 0;  // Chebyshev's interval

  std::vector<int> order;  // of a forward sweep
  Numbers inverses;
  bool forward = true, backward = true;
  int count = 1;
  Number omega = 1;
};

enum class Arithmetic { long_double, plain_double };

Numbers smooth(const Recipe& recipe, const Matrix& A, const Numbers& x, const Numbers& b,
               Arithmetic arithmetic = Arithmetic::long_double);

/// Each row's entries of L, E and U in M = (E + L) E^-1 (E + U), by column and without ghosts.
std::vector<std::map<int, Number>> incomplete_factors(const Recipe& recipe, const Matrix& A);

Numbers residual_of(const Matrix& A, const Numbers& x, const Numbers& b);

/// Hermitian and diagonally dominant.
Matrix random_hermitian(Random& random, int rows, bool complex);

}  // namespace test
