#include "recipes.hpp"
#include <algorithm>
#include <cmath>

namespace test {
namespace {

template <class Real>
class Cook {
 public:
  using Wide = std::complex<Real>;
  using Wides = std::vector<Wide>;

  Cook(const Recipe& recipe, const Matrix& A, const Numbers& x, const Numbers& b)
      : recipe_(recipe), A_(A), x_(x.begin(), x.end()), b_(b.begin(), b.end()), omega_(recipe.omega) {}

  Numbers run() {
    using Kind = Recipe::Kind;
    for (int k = 0; k < recipe_.count * recipe_.outer; ++k) {
      if (recipe_.kind == Kind::jacobi) {
        jacobi(omega_);
      } else if (recipe_.kind == Kind::chebyshev) {
        chebyshev();
      } else if (recipe_.kind == Kind::dilu || recipe_.kind == Kind::ilu0) {
        correct_with_factors();
      } else {
        if (recipe_.forward) half(true);
        if (recipe_.backward) half(false);
      }
    }
    Numbers x;
    for (const Wide& value : x_) x.emplace_back(value);
    return x;
  }

  /// Gaussian elimination in the recipe's order, which drops all that falls outside the pattern.
  std::vector<std::map<int, Wide>> factors() const {
    const int n = A_.num_rows();
    const std::vector<int> rank = ranks();
    std::vector<std::map<int, Wide>> rows(n);
    for (const int i : recipe_.order) {
      std::map<int, int> earlier;
      rows[i][i] = 0;
      for (const auto& [j, value] : A_.rows[i]) {
        if (j < n) rows[i][j] += Wide(value);
        if (j < n && rank[j] < rank[i]) earlier[rank[j]] = j;
      }
      for (const auto& [its_rank, k] : earlier) {
        const Wide factor = rows[i][k] / rows[k][k];
        for (const auto& [j, value] : rows[k]) {
          const bool is_kept = recipe_.kind == Recipe::Kind::ilu0 ? rows[i].count(j) > 0 : j == i;
          if (rank[j] > its_rank && is_kept) rows[i][j] -= factor * value;
        }
      }
    }
    return rows;
  }

 private:
  std::vector<int> ranks() const {
    std::vector<int> rank(A_.num_rows());
    for (int k = 0; k < A_.num_rows(); ++k) rank[recipe_.order.at(k)] = k;
    return rank;
  }

  void correct_with_factors() {
    if (factors_.empty()) factors_ = factors();
    const std::vector<int> rank = ranks();
    Wides z(A_.num_rows());
    const auto beside = [&](int i, bool is_below) {
      Wide sum = 0;
      for (const auto& [j, value] : factors_[i])
        sum += j != i && (rank[j] < rank[i]) == is_below ? value * z[j] : 0;
      return sum;
    };
    for (const int i : recipe_.order) z[i] = (residual(i) - beside(i, true)) / factors_[i][i];
    for (auto i = recipe_.order.rbegin(); i != recipe_.order.rend(); ++i)
      z[*i] -= beside(*i, false) / factors_[*i][*i];
    for (int i = 0; i < A_.num_rows(); ++i) x_[i] += omega_ * z[i];
  }

  template <class Takes>
  Wide product(int i, const Wides& x, const Takes& takes) const {
    Wide sum = 0;
    for (const auto& [j, value] : A_.rows[i]) {
      if (takes(j)) sum += Wide(value) * x.at(j);
    }
    return sum;
  }

  Wide residual(int i) const {
    return b_[i] - product(i, x_, [](int /*j*/) { return true; });
  }

  Wide inverse(int i) const { return Wide(recipe_.inverses.at(i)); }

  void jacobi(Wide weight) {
    Wides next = x_;
    for (int i = 0; i < A_.num_rows(); i += recipe_.block_size) {
      if (recipe_.block_size == 1) {
        next[i] += weight * inverse(i) * residual(i);
      } else {
        relax_block(i, weight, next);
      }
    }
    x_ = next;
  }

  /// A Jacobi step for each root of the polynomial.
  void chebyshev() {
    for (int k = 0; k < recipe_.degree; ++k) {
      const Real node = std::cos(std::acos(Real{-1}) * (2 * k + 1) / (2 * recipe_.degree));
      jacobi(2 / (Real{recipe_.high} + recipe_.low + (Real{recipe_.high} - recipe_.low) * node));
    }
  }

  void half(bool is_forward) {
    if (recipe_.kind == Recipe::Kind::two_stage) return two_stage(is_forward);
    std::vector<int> rows = recipe_.order;
    if (!is_forward) std::reverse(rows.begin(), rows.end());
    for (const int i : rows) {
      if (recipe_.kind == Recipe::Kind::sor) {
        x_[i] += omega_ * inverse(i) * residual(i);
      } else if (i % recipe_.block_size == 0) {
        relax_block(i, omega_, x_);
      }
    }
  }

  /// Solves with the diagonal block by Gaussian elimination.
  void relax_block(int first, Wide weight, Wides& next) const {
    const int n = recipe_.block_size;
    std::vector<Wides> rows(n, Wides(n + 1));
    for (int i = 0; i < n; ++i) {
      for (const auto& [j, value] : A_.rows[first + i]) {
        if (j >= first && j < first + n) rows[i][j - first] += Wide(value);
      }
      rows[i][n] = residual(first + i);
    }
    for (int k = 0; k < n; ++k) {
      const auto is_smaller = [&](const Wides& a, const Wides& b) { return std::abs(a[k]) < std::abs(b[k]); };
      std::swap(rows[k], *std::max_element(rows.begin() + k, rows.end(), is_smaller));
      for (int i = k + 1; i < n; ++i) {
        const Wide factor = rows[i][k] / rows[k][k];
        for (int j = k; j <= n; ++j) rows[i][j] -= factor * rows[k][j];
      }
    }
    for (int i = n - 1; i >= 0; --i) {
      for (int j = i + 1; j < n; ++j) rows[i][n] -= rows[i][j] * rows[j][n];
      rows[i][n] /= rows[i][i];
      next[first + i] += weight * rows[i][n];
    }
  }

  void two_stage(bool is_forward) {
    const int n = A_.num_rows();
    const Wide gamma = recipe_.gamma;
    const auto behind = [&](int i) { return [=](int j) { return is_forward ? j < i : j > i && j < n; }; };
    Wides t(n), z(n);
    for (int i = 0; i < n; ++i) {
      Wide r = residual(i);
      if (recipe_.is_compact) {
        r += product(i, x_, behind(i)) + product(i, x_, [&](int j) { return j == i; }) / omega_;
      }
      t[i] = recipe_.is_compact && inverse(i) == Wide(0) ? x_[i] / omega_ : inverse(i) * r;
      z[i] = gamma * t[i];
    }
    for (int k = 0; k < recipe_.inner; ++k) {
      const Wides old = z;
      for (int i = 0; i < n; ++i) {
        z[i] += gamma * (t[i] - omega_ * inverse(i) * product(i, old, behind(i)) - old[i]);
      }
    }
    for (int i = 0; i < n; ++i) {
      if (inverse(i) != Wide(0)) x_[i] = (recipe_.is_compact ? Wide(0) : x_[i]) + omega_ * z[i];
    }
  }

  const Recipe& recipe_;
  const Matrix& A_;
  Wides x_, b_;
  Wide omega_;
  std::vector<std::map<int, Wide>> factors_;
};

}  // namespace

Numbers smooth(const Recipe& recipe, const Matrix& A, const Numbers& x, const Numbers& b,
               Arithmetic arithmetic) {
  return arithmetic == Arithmetic::long_double ? Cook<long double>(recipe, A, x, b).run()
                                               : Cook<double>(recipe, A, x, b).run();
}

std::vector<std::map<int, Number>> incomplete_factors(const Recipe& recipe, const Matrix& A) {
  std::vector<std::map<int, Number>> rows;
  for (const auto& row : Cook<double>(recipe, A, {}, {}).factors()) rows.push_back(row);
  return rows;
}

Numbers residual_of(const Matrix& A, const Numbers& x, const Numbers& b) {
  Numbers residual = multiply(A, x);
  for (int i = 0; i < A.num_rows(); ++i) residual[i] = b[i] - residual[i];
  return residual;
}

Matrix random_hermitian(Random& random, int rows, bool complex) {
  Matrix A{rows, std::vector<Matrix::Row>(rows)};
  std::vector<double> diagonal(rows, 1);
  for (const Number value : random_numbers(random, 4 * rows, complex)) {
    const int i = random_int(random, 0, rows - 1);
    const int j = random_int(random, 0, rows - 1);
    if (i == j) continue;
    A.rows[i].emplace_back(j, value);
    A.rows[j].emplace_back(i, std::conj(value));
    diagonal[i] += std::ceil(std::abs(value));
    diagonal[j] += std::ceil(std::abs(value));
  }
  for (int i = 0; i < rows; ++i) A.rows[i].emplace_back(i, diagonal[i]);
  return A;
}

}  // namespace test
