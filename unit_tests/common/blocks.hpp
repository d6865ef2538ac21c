// A random block matrix, both as blocks and as points.
#pragma once

#include <seidel/sparse/bsr.hpp>
#include "device.hpp"

namespace test {

/// Unsorted, with duplicate blocks and a ghost block column. With `needs_pivots`, each diagonal block's
/// dominant entries lie one column to the right of its diagonal, which is zero.
struct BlockMatrix {
  int size;
  Matrix points;
  std::vector<int> row_map{0}, entries;
  Numbers values;

  BlockMatrix(Random& random, int block_rows, int block_size, bool needs_pivots = false)
      : size(block_size), points{(block_rows + 1) * size, {}} {
    for (int row = 0; row < block_rows; ++row) {
      points.rows.resize(points.rows.size() + size);
      for (int k = random_int(random, 0, 5); k >= 0; --k) {
        const int column = k == 0 ? row : random_int(random, 0, block_rows);
        if (column == row && k > 0) continue;
        Numbers block = random_numbers(random, size * size);
        for (int i = 0; i < size && k == 0; ++i) {
          block[i * size + i] = 0;
          block[i * size + (needs_pivots ? (i + 1) % size : i)] = 7 * size;
        }
        add(row, column, block);
      }
      row_map.push_back(static_cast<int>(entries.size()));
    }
  }

  int block_rows() const { return points.num_rows() / size; }

  auto bsr() const {
    return seidel::bsr(block_rows(), block_rows() + 1, size, upload(row_map), upload(entries),
                       to_vector(values));
  }

  /// Multiplies every value.
  void scale(double factor) {
    for (Number& value : values) value *= factor;
    for (auto& row : points.rows) {
      for (auto& entry : row) entry.second *= factor;
    }
  }

 private:
  void add(int row, int column, const Numbers& block) {
    entries.push_back(column);
    values.insert(values.end(), block.begin(), block.end());
    for (int k = 0; k < size * size; ++k)
      points.rows[row * size + k / size].emplace_back(column * size + k % size, block[k]);
  }
};

}  // namespace test
