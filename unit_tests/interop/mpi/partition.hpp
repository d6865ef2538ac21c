// Rows dealt to ranks, and the hybrid sweep written out on the whole matrix. Every rank holds all of both.
#pragma once

#include <mpi.h>
#include <algorithm>
#include <map>
#include <numeric>
#include "smoother/methods.hpp"

namespace test {

inline int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

inline int num_ranks() {
  int value = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &value);
  return value;
}

/// Each rank's rows, in its local order.
struct Partition {
  std::vector<std::vector<int>> rows;

  const std::vector<int>& own() const { return rows[rank()]; }
  Numbers own_part(const Numbers& whole) const { return part(rank(), whole); }

  Numbers part(int owner, const Numbers& whole) const {
    Numbers values;
    for (const int row : rows[owner]) values.push_back(whole[row]);
    return values;
  }
};

/// Runs of unequal length, each a multiple of 6. The rank `empty` has none, unless it is the only one.
inline Partition in_runs(Random& random, int rows, int empty = -1) {
  Partition partition{std::vector<std::vector<int>>(num_ranks())};
  std::vector<int> owners;
  while (6 * static_cast<int>(owners.size()) < rows) {
    const int owner = random_int(random, 0, num_ranks() - 1);
    if (owner != empty || num_ranks() == 1) owners.push_back(owner);
  }
  std::sort(owners.begin(), owners.end());
  for (int row = 0; row < rows; ++row) partition.rows[owners[row / 6]].push_back(row);
  return partition;
}

inline Partition scattered(Random& random, int rows, int empty = -1) {
  std::vector<int> shuffled(rows);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::shuffle(shuffled.begin(), shuffled.end(), random);
  Partition partition = in_runs(random, rows, empty);
  for (auto& part : partition.rows) {
    for (int& row : part) row = shuffled[row];
  }
  return partition;
}

/// Square, with a positive diagonal, sorted rows and no duplicates.
inline Matrix assembled_matrix(Random& random, int rows, const std::vector<int>& long_rows = {},
                               bool complex = false) {
  Matrix A = random_matrix(random, {rows, 0, 8, long_rows, complex});
  for (int i = 0; i < rows; ++i) {
    std::map<int, Number> sums;
    for (const auto& [column, value] : A.rows[i]) sums[column] += value;
    sums[i] = std::abs(sums[i]);
    A.rows[i].assign(sums.begin(), sums.end());
  }
  return A;
}

/// A rank's rows, with its own columns first and then every other.
inline Matrix local_part(const Matrix& A, const Partition& partition, int owner, std::vector<int>& columns) {
  columns = partition.rows[owner];
  for (int other = 0; other < num_ranks(); ++other) {
    if (other != owner)
      columns.insert(columns.end(), partition.rows[other].begin(), partition.rows[other].end());
  }
  std::vector<int> slot(columns.size());
  for (int j = 0; j < A.num_cols; ++j) slot[columns[j]] = j;
  Matrix local{A.num_cols, {}};
  for (const int row : partition.rows[owner]) {
    std::map<int, Number> sorted;
    for (const auto& [column, value] : A.rows[row]) sorted[slot[column]] = value;
    local.rows.emplace_back(sorted.begin(), sorted.end());
  }
  return local;
}

/// In each of sweep.count rounds, every rank takes `local_sweeps` from the x that the round began with.
/// Chebyshev works as if one rank had all rows.
inline Numbers hybrid_reference(const MethodCase& method, const Matrix& A, Partition partition, Numbers x,
                                const Numbers& b, const Sweep& sweep, int local_sweeps = 1) {
  for (int owner = 1; owner < num_ranks() && method.recipe.kind == Recipe::Kind::chebyshev; ++owner) {
    for (const int row : std::exchange(partition.rows[owner], {})) partition.rows[0].push_back(row);
  }
  for (int round = 0; round < sweep.count; ++round) {
    const Numbers before = x;
    for (int owner = 0; owner < num_ranks(); ++owner) {
      std::vector<int> columns;
      const Matrix local = local_part(A, partition, owner, columns);
      Numbers start;
      for (const int column : columns) start.push_back(before[column]);
      // Seidel is asked only for the order.
      const seidel::AnySmoother<double, int, std::size_t> ordered(
          Space(), to_csr<double, int, std::size_t>(local), method.parameters);
      const Recipe recipe = method.recipe_for(ordered, local, {sweep.direction, local_sweeps, sweep.omega});
      const Numbers swept = smooth(recipe, local, start, partition.part(owner, b));
      for (int i = 0; i < local.num_rows(); ++i) x[columns[i]] = swept[i];
    }
  }
  return x;
}

inline seidel::Parameters::Map keys_for(const MethodCase& method, const Sweep& sweep) {
  auto keys = seidel::Parameters(method.parameters).map();
  keys["direction"] = std::array{"forward", "backward", "symmetric"}[static_cast<int>(sweep.direction)];
  keys["sweeps"] = std::to_string(sweep.count);
  keys["omega"] = std::to_string(sweep.omega);
  return keys;
}

}  // namespace test
