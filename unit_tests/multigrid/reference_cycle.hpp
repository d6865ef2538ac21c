// Random hierarchies, and a multigrid cycle written out from its definition.
#pragma once

#include <map>
#include <seidel/multigrid/multigrid.hpp>
#include "common/products.hpp"
#include "smoother/methods.hpp"

namespace test {

/// Sorted, with an entry wherever a term falls.
inline Matrix times(const Matrix& A, const Matrix& B) {
  Matrix C{B.num_cols, {}};
  for (const Matrix::Row& row : A.rows) {
    std::map<int, Number> sums;
    for (const auto& [k, a] : row) {
      for (const auto& [j, b] : B.rows[k]) sums[j] += a * b;
    }
    C.rows.emplace_back(sums.begin(), sums.end());
  }
  return C;
}

/// Each row interpolates from the coarse point that owns it, and perhaps a little from two others.
inline Matrix random_prolongator(Random& random, int rows, int columns, bool complex = false) {
  Matrix P{columns, std::vector<Matrix::Row>(rows)};
  for (int i = 0; i < rows; ++i) {
    P.rows[i].emplace_back(i % columns, 1);
    for (const Number value : random_numbers(random, random_int(random, 0, 2), complex))
      P.rows[i].emplace_back(random_int(random, 0, columns - 1), value / 8.0);
  }
  return P;
}

struct PlainLevel {
  Matrix A, P, R;
  MethodCase method;
  Sweep before, after;
};

inline void add_level(std::vector<PlainLevel>& levels, const Matrix& P) {
  PlainLevel& fine = levels.back();
  fine.P = P;
  fine.R = in_form(P, seidel::MatrixForm::adjoint);
  levels.push_back({times(fine.R, times(fine.A, P))});
}

/// Galerkin levels of those sizes, without smoothers.
inline std::vector<PlainLevel> random_levels(Random& random, const std::vector<int>& sizes,
                                             bool complex = false) {
  std::vector<PlainLevel> levels{{random_hermitian(random, sizes[0], complex)}};
  for (std::size_t k = 1; k < sizes.size(); ++k)
    add_level(levels, random_prolongator(random, sizes[k - 1], sizes[k], complex));
  return levels;
}

/// The Laplacian of an m by m grid, with aggregates of 2 by 2 points.
inline std::vector<PlainLevel> grid_levels(int m, int count, Boundary boundary = Boundary::fixed) {
  std::vector<PlainLevel> levels{{laplacian(m, boundary)}};
  for (; static_cast<int>(levels.size()) < count; m /= 2) {
    Matrix P{m * m / 4, {}};
    for (int i = 0; i < m * m; ++i) P.rows.push_back({{i / m / 2 * (m / 2) + i % m / 2, 1}});
    add_level(levels, P);
  }
  return levels;
}

enum class Given { all, only_prolongators };

/// A level whose method has no parameters keeps the default.
template <class Scalar = double>
std::vector<seidel::MultigridLevel<Scalar>> to_levels(const std::vector<PlainLevel>& plain,
                                                      Given given = Given::all) {
  std::vector<seidel::MultigridLevel<Scalar>> levels(plain.size());
  for (std::size_t k = 0; k < plain.size(); ++k) {
    if (k == 0 || given == Given::all) levels[k].A = to_csr<Scalar>(plain[k].A);
    if (k + 1 < plain.size()) levels[k].P = to_csr<Scalar>(plain[k].P);
    if (k + 1 < plain.size() && given == Given::all) levels[k].R = to_csr<Scalar>(plain[k].R);
    if (plain[k].method.parameters.empty()) continue;
    levels[k].smoothing = {
        seidel::detail::read_options<Scalar, int, seidel::DefaultDevice>("test", plain[k].method.parameters)
            .first,
        plain[k].before, plain[k].after};
  }
  return levels;
}

/// A last level without a method is solved. A smoother of its own tells each level's order.
// NOLINTNEXTLINE(misc-no-recursion)
inline Numbers reference_cycle(const std::vector<PlainLevel>& levels, int visits, const Numbers& b,
                               Numbers x = {}, std::size_t k = 0) {
  const PlainLevel& level = levels[k];
  if (level.method.parameters.empty()) return solve_directly(level.A, b);
  const auto smoother = level.method.build(level.A);
  x.resize(b.size());
  x = smooth(level.method.recipe_for(smoother, level.A, level.before), level.A, x, b);
  if (k + 1 < levels.size()) {
    const Numbers coarse_b = multiply(level.R, residual_of(level.A, x, b));
    Numbers e;
    for (int visit = 0; visit < visits; ++visit) e = reference_cycle(levels, visits, coarse_b, e, k + 1);
    const Numbers correction = multiply(level.P, e);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += correction[i];
  }
  return smooth(level.method.recipe_for(smoother, level.A, level.after), level.A, x, b);
}

template <class Scalar = double, class Cycle>
Numbers cycled(const Cycle& multigrid, const Numbers& r) {
  const auto z = to_vector<Scalar>(Numbers(r.size(), test::nan));
  multigrid.precondition(Space(), z, to_vector<Scalar>(r));
  return to_numbers(z);
}

}  // namespace test
