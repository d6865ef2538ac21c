#include "reference.hpp"
#include <algorithm>
#include <cmath>

namespace test {
namespace {

using Wide = std::complex<long double>;

template <class Vector>
Wide row_product(const Matrix::Row& row, const Vector& x) {
  Wide sum = 0;
  for (const auto& [column, value] : row) sum += Wide(value) * Wide(x.at(column));
  return sum;
}

}  // namespace

int random_int(Random& random, int low, int high) {
  return low + static_cast<int>(random() % static_cast<std::uint64_t>(std::int64_t{high} - low + 1));
}

Numbers random_numbers(Random& random, int count, bool complex) {
  Numbers numbers(count);
  for (Number& number : numbers) {
    number.real(random_int(random, -256, 256) / 256.0);
    if (complex) number.imag(random_int(random, -256, 256) / 256.0);
  }
  return numbers;
}

Matrix random_matrix(Random& random, const Shape& shape) {
  std::vector<int> lengths(shape.rows);
  for (int& length : lengths) length = random_int(random, 0, shape.max_length);
  for (const int length : shape.long_rows) lengths[random_int(random, 0, shape.rows - 1)] = length;

  Matrix A{shape.rows + shape.ghosts, std::vector<Matrix::Row>(shape.rows)};
  for (int i = 0; i < shape.rows; ++i) {
    Matrix::Row& row = A.rows[i];
    double dominance = 1;
    for (const Number value : random_numbers(random, lengths[i], shape.complex)) {
      const int column = random_int(random, 0, A.num_cols - 1);
      if (column == i) continue;
      row.emplace_back(column, value);
      dominance += std::ceil(std::abs(value));
    }
    if (random_int(random, 0, 3) == 0) row.emplace_back(i, 0.5);
    row.emplace_back(i, Number(dominance, shape.complex ? 1 : 0));
    std::shuffle(row.begin(), row.end(), random);
  }
  return A;
}

Matrix with_row_lengths(Random& random, const std::vector<int>& lengths, bool complex) {
  Matrix A{50, {}};
  for (const int length : lengths) {
    Matrix::Row& row = A.rows.emplace_back();
    for (const Number value : random_numbers(random, length, complex))
      row.emplace_back(random_int(random, 0, 49), value);
  }
  return A;
}

std::vector<int> mixed_lengths(Random& random) {
  std::vector<int> lengths(random_int(random, 0, 700));
  const int edges[] = {511, 512, 513, 2046, 2047, 2048, 4095, 9000};
  const int longest = 1 << random_int(random, 0, 7);
  for (int& length : lengths) {
    length =
        random_int(random, 0, 60) == 0 ? edges[random_int(random, 0, 7)] : random_int(random, 0, longest);
  }
  return lengths;
}

Matrix from_dense(const std::vector<Numbers>& rows) {
  Matrix A{static_cast<int>(rows.at(0).size()), std::vector<Matrix::Row>(rows.size())};
  for (int i = 0; i < A.num_rows(); ++i) {
    for (int j = 0; j < A.num_cols; ++j) {
      if (rows[i][j] != 0.0) A.rows[i].emplace_back(j, rows[i][j]);
    }
  }
  return A;
}

Matrix sorted(Matrix A) {
  for (Matrix::Row& row : A.rows)
    std::stable_sort(row.begin(), row.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  return A;
}

Matrix tridiagonal(int n, Number below, Number diagonal, Number above) {
  Matrix A{n, std::vector<Matrix::Row>(n)};
  for (int i = 0; i < n; ++i) {
    if (i > 0) A.rows[i].emplace_back(i - 1, below);
    A.rows[i].emplace_back(i, diagonal);
    if (i + 1 < n) A.rows[i].emplace_back(i + 1, above);
  }
  return A;
}

Matrix laplacian(int m, Boundary boundary) {
  Matrix A{m * m, {}};
  for (int i = 0; i < m * m; ++i) {
    Matrix::Row& row = A.rows.emplace_back();
    for (const int j : {i - m, i - 1, i + 1, i + m}) {
      if (j >= 0 && j < m * m && (j / m == i / m || j % m == i % m)) row.emplace_back(j, -1);
    }
    row.emplace_back(i, boundary == Boundary::free ? static_cast<double>(row.size()) : 4);
  }
  return A;
}

Numbers solve_directly(const Matrix& A, const Numbers& b) {
  const int n = A.num_rows();
  std::vector<std::vector<std::complex<long double>>> rows(n);
  for (int i = 0; i < n; ++i) {
    rows[i].resize(n + 1);
    for (const auto& [column, value] : A.rows[i]) rows[i][column] += value;
    rows[i][n] = b[i];
  }
  for (int k = 0; k < n; ++k) {
    const auto is_smaller = [k](const auto& p, const auto& q) { return std::norm(p[k]) < std::norm(q[k]); };
    std::swap(rows[k], *std::max_element(rows.begin() + k, rows.end(), is_smaller));
    for (int i = k + 1; i < n; ++i) {
      if (rows[i][k] == 0.0L) continue;
      const auto factor = rows[i][k] / rows[k][k];
      for (int j = k; j <= n; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  Numbers x(n);
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) rows[i][n] -= rows[i][j] * rows[j][n];
    x[i] = rows[i][n] /= rows[i][i];
  }
  return x;
}

Matrix clique(int n) {
  std::vector<Numbers> rows(n, Numbers(n, -1));
  for (int i = 0; i < n; ++i) rows[i][i] = 2 * n;
  return from_dense(rows);
}

Numbers multiply(const Matrix& A, const Numbers& x) {
  Numbers y;
  y.reserve(A.rows.size());
  for (const Matrix::Row& row : A.rows) y.emplace_back(row_product(row, x));
  return y;
}

double relative_residual(const Matrix& A, const Numbers& x, const Numbers& b) {
  long double residual = 0;
  long double rhs = 0;
  for (int i = 0; i < A.num_rows(); ++i) {
    residual += std::norm(Wide(b[i]) - row_product(A.rows[i], x));
    rhs += std::norm(Wide(b[i]));
  }
  return static_cast<double>(std::sqrt(residual / rhs));
}

Numbers inverse_diagonal(const Matrix& A) {
  Numbers inverses(A.rows.size());
  for (int i = 0; i < A.num_rows(); ++i) {
    Number diagonal = 0;
    for (const auto& [column, value] : A.rows[i]) diagonal += column == i ? value : 0.0;
    if (diagonal != 0.0) inverses[i] = 1.0 / diagonal;
  }
  return inverses;
}

Numbers relax(const Matrix& A, const Numbers& x, const Numbers& b, const std::vector<int>& rows, double omega,
              const Numbers& inverses) {
  std::vector<Wide> wide(x.begin(), x.end());
  for (const int i : rows)
    wide.at(i) += Wide(omega) * Wide(inverses[i]) * (Wide(b[i]) - row_product(A.rows[i], wide));
  return {wide.begin(), wide.end()};
}

testing::AssertionResult near(const Numbers& actual, const Numbers& expected, double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " entries, but expected " << expected.size();
  }
  double scale = 0;
  for (const Number& value : expected) scale = std::max(scale, std::abs(value));
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (std::abs(actual[i] - expected[i]) <= tolerance * scale) continue;
    return testing::AssertionFailure()
           << "entry " << i << " is " << actual[i] << ", but expected " << expected[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace test
