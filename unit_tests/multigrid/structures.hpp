// Singular matrices whose null vectors are known.
#pragma once

#include <array>
#include <map>
#include <seidel/multigrid/rigid_motions.hpp>
#include "common/device.hpp"

namespace test {

using Assembly = std::vector<std::map<int, Number>>;

inline Matrix assembled(const Assembly& rows) {
  Matrix A{static_cast<int>(rows.size()), {}};
  for (const auto& row : rows) A.rows.emplace_back(row.begin(), row.end());
  return A;
}

inline void add_edge(Assembly& rows, int i, int j, double weight) {
  for (const auto& [a, b] : {std::pair{i, j}, std::pair{j, i}}) {
    rows[a][a] += weight;
    rows[a][b] -= weight;
  }
}

/// The Laplacian of a graph with random weights, whose edges join nodes at most `reach` apart in number.
inline Matrix random_network(Random& random, int nodes, int edges, int reach = 30) {
  Assembly rows(nodes);
  for (int edge = 0; edge < edges; ++edge) {
    const int i = random_int(random, 0, nodes - 1);
    add_edge(rows, i, (i + random_int(random, 1, reach)) % nodes,
             std::exp(random_int(random, 0, 3000) / 1e3));
  }
  return assembled(rows);
}

inline Matrix with_diagonal_times(Matrix A, double factor) {
  for (int i = 0; i < A.num_rows(); ++i) {
    for (auto& [column, value] : A.rows[i]) value *= column == i ? factor : 1;
  }
  return A;
}

/// Springs between the neighbors among m^3 jittered points. Nothing holds it in place.
struct Truss {
  std::vector<std::array<double, 3>> points;
  Matrix A;

  Truss(Random& random, int m, double offset = 0) {
    const auto cell = [&](int node) { return std::array{node % m, node / m % m, node / m / m}; };
    Assembly rows(std::size_t{3} * m * m * m);
    for (int a = 0; a < m * m * m; ++a) {
      points.emplace_back();
      for (int p = 0; p < 3; ++p) points[a][p] = offset + cell(a)[p] + random_int(random, 0, 64) / 256.0;
      for (int b = 0; b < a; ++b) {
        int apart = 0;
        for (int p = 0; p < 3; ++p) apart = std::max(apart, std::abs(cell(a)[p] - cell(b)[p]));
        for (int k = 0; k < 9 && apart == 1; ++k) {
          const int p = k / 3, q = k % 3;
          const double stiffness = (points[a][p] - points[b][p]) * (points[a][q] - points[b][q]);
          for (const int i : {a, b}) {
            for (const int j : {a, b}) rows[3 * i + p][3 * j + q] += i == j ? stiffness : -stiffness;
          }
        }
      }
    }
    A = assembled(rows);
  }

  Kokkos::View<double**, Space> coordinates() const {
    Kokkos::View<double**, Space> view("coordinates", points.size(), 3);
    for (int p = 0; p < 3; ++p) {
      Numbers column;
      for (const auto& point : points) column.emplace_back(point[p]);
      set_column(view, p, column);
    }
    return view;
  }
};

}  // namespace test
