// Linear elasticity on a cube of trilinear finite elements that is glued to the floor. Each of its m^3 nodes
// has three unknowns, the displacements along x, y and z.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

class ElasticCube {
 public:
  explicit ElasticCube(int m) : m_(m) {}

  int num_rows() const { return 3 * m_ * m_ * m_; }
  std::array<int, 3> point(int node) const { return {node % m_, node / m_ % m_, node / m_ / m_}; }

  /// The columns and values of a row of the stiffness matrix, in order.
  std::vector<std::pair<int, double>> row(int i) const {
    std::vector<std::pair<int, double>> entries;
    const std::array<int, 3> here = point(i / 3);
    for (int k = 0; k < 27; ++k) {
      const std::array<int, 3> there{here[0] + k % 3 - 1, here[1] + k / 3 % 3 - 1, here[2] + k / 9 - 1};
      if (std::any_of(there.begin(), there.end(), [&](int c) { return c < 0 || c >= m_; })) continue;
      const auto integral = [&](int p, int q) { return gradients(here, p, there, q); };
      const double laplacian = integral(0, 0) + integral(1, 1) + integral(2, 2);
      for (int p = i % 3, q = 0; q < 3; ++q) {
        entries.emplace_back(3 * (there[0] + m_ * (there[1] + m_ * there[2])) + q,
                             lambda * integral(p, q) + mu * (integral(q, p) + (p == q ? laplacian : 0)));
      }
    }
    return entries;
  }

  /// Entry i of the translation along an axis, for k from 0 to 2, or of the rotation about one.
  double rigid_motion(int i, int k) const {
    const int turn = (i % 3 - k % 3 + 3) % 3;
    if (k < 3) return turn == 0 ? 1 : 0;
    return turn == 0 ? 0 : (turn == 1 ? -1 : 1) * point(i / 3)[(k + 3 - turn) % 3];
  }

 private:
  static constexpr double lambda = 1.5, mu = 1;  // Poisson's ratio is 0.3

  /// The integral of a's basis function, differentiated along p, times b's along q.
  double gradients(const std::array<int, 3>& a, int p, const std::array<int, 3>& b, int q) const {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis)
      product *= on_a_line(axis == 2 ? -1 : 0, a[axis], axis == p, b[axis], axis == q);
    return product;
  }

  /// The same for hat functions or their slopes, over the cells from `first` on.
  double on_a_line(int first, int i, bool is_slope_i, int j, bool is_slope_j) const {
    double sum = 0;
    for (int cell = std::max({i - 1, j - 1, first}); cell <= std::min({i, j, m_ - 2}); ++cell) {
      const auto mean = [&](int node, bool is_slope) { return !is_slope ? 0.5 : node == cell ? -1 : 1; };
      sum += is_slope_i || is_slope_j ? mean(i, is_slope_i) * mean(j, is_slope_j) : (i == j ? 2 : 1) / 6.0;
    }
    return sum;
  }

  int m_;
};
