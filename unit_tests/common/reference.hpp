// Host matrices and the sequential oracles that tests compare with. Nothing here uses Seidel.
#pragma once

#include <gtest/gtest.h>
#include <complex>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace test {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Random = std::mt19937_64;

struct Matrix {
  using Row = std::vector<std::pair<int, Number>>;
  int num_cols = 0;
  std::vector<Row> rows;

  int num_rows() const { return static_cast<int>(rows.size()); }
};

/// In [low, high].
int random_int(Random& random, int low, int high);

/// Multiples of 1/256 in [-1, 1], which every scalar type holds exactly.
Numbers random_numbers(Random& random, int count, bool complex = false);

struct Shape {
  int rows = 100;
  int ghosts = 0;
  int max_length = 8;          // of an ordinary row
  std::vector<int> long_rows;  // their lengths
  bool complex = false;
};

/// Diagonally dominant, with an unsymmetric pattern, unsorted columns, duplicates, and in some rows the
/// diagonal stored twice.
Matrix random_matrix(Random& random, const Shape& shape);

/// Random entries in 50 columns.
Matrix with_row_lengths(Random& random, const std::vector<int>& lengths, bool complex = false);

/// Mostly short rows, and some whose lengths lie at the edges of the segmented kernel's cases.
std::vector<int> mixed_lengths(Random& random);

/// Leaves out the zeros.
Matrix from_dense(const std::vector<Numbers>& rows);

/// Each row by its columns.
Matrix sorted(Matrix A);

Matrix tridiagonal(int n, Number below, Number diagonal, Number above);
Matrix clique(int n);

/// The five-point Laplacian of an m by m grid. With a `free` boundary its rows sum to zero.
enum class Boundary { fixed, free };
Matrix laplacian(int m, Boundary boundary = Boundary::fixed);

/// Gaussian elimination with partial pivoting, in long double.
Numbers solve_directly(const Matrix& A, const Numbers& b);

Numbers multiply(const Matrix& A, const Numbers& x);
double relative_residual(const Matrix& A, const Numbers& x, const Numbers& b);
Numbers inverse_diagonal(const Matrix& A);  // 0 for a zero diagonal

/// x_i += omega * inverses_i * (b_i - sum_j a_ij x_j) for each i of `rows` in turn, in long double.
Numbers relax(const Matrix& A, const Numbers& x, const Numbers& b, const std::vector<int>& rows, double omega,
              const Numbers& inverses);

/// Within `tolerance` times the largest expected magnitude. NaN never passes.
testing::AssertionResult near(const Numbers& actual, const Numbers& expected, double tolerance = 1e-13);

}  // namespace test
