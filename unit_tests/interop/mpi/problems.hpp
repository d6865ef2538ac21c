// The two problems that the multigrid libraries solve in the tests.
#pragma once

#include "examples/elastic_cube.hpp"
#include "partition.hpp"

namespace test {

struct Problem {
  Matrix A;
  int block_size;
  std::vector<Numbers> near_null;
};

inline Problem poisson_problem() { return {laplacian(48), 1, {Numbers(2304, 1)}}; }

inline Problem elastic_problem() {
  const ElasticCube cube(8);
  Problem problem{{cube.num_rows(), {}}, 3, std::vector<Numbers>(6)};
  for (int i = 0; i < cube.num_rows(); ++i) {
    const auto row = cube.row(i);
    problem.A.rows.emplace_back(row.begin(), row.end());
    for (int k = 0; k < 6; ++k) problem.near_null[k].emplace_back(cube.rigid_motion(i, k));
  }
  return problem;
}

}  // namespace test
