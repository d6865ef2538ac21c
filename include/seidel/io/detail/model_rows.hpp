// The rows of the model problems. Each functor calls emit(column, value) in ascending columns, and is
// told the row's length once that is known. Random choices are integer hashes, so every backend
// builds the same matrix.
#pragma once

#include <algorithm>
#include <cstdint>
#include <seidel/io/detail/triplets.hpp>
#include <seidel/support/detail/loops.hpp>
#include <vector>

namespace seidel::detail {

/// Calls visit(other, dx, dy, dz), in ascending order, for the cells of an m^3 grid within `reach`.
template <class Visit>
KOKKOS_FUNCTION void for_each_cell_near(Index cell, Index m, Index reach, const Visit& visit) {
  const Index x = cell % m;
  const Index y = cell / m % m;
  const Index z = cell / m / m;
  for (Index dz = -smaller(z, reach); dz <= smaller(m - 1 - z, reach); ++dz) {
    for (Index dy = -smaller(y, reach); dy <= smaller(m - 1 - y, reach); ++dy) {
      for (Index dx = -smaller(x, reach); dx <= smaller(m - 1 - x, reach); ++dx) {
        visit(cell + (dz * m + dy) * m + dx, dx, dy, dz);
      }
    }
  }
}

struct PoissonRows {
  Index m;

  template <class Emit>
  KOKKOS_FUNCTION void operator()(Index row, Index /*length*/, const Emit& emit) const {
    for_each_cell_near(row, m, 1, [&](Index other, Index dx, Index dy, Index dz) {
      if (dx * dx + dy * dy + dz * dz <= 1) emit(other, other == row ? 6.0 : -1.0);
    });
  }
};

/// The 27-point stencil, Kronecker a block with 1 on its diagonal and 0.3 elsewhere.
struct HpcgRows {
  Index m;
  Index block;

  template <class Emit>
  KOKKOS_FUNCTION void operator()(Index row, Index /*length*/, const Emit& emit) const {
    const Index cell = row / block;
    for_each_cell_near(cell, m, 1, [&](Index other, Index /*dx*/, Index /*dy*/, Index /*dz*/) {
      for (Index j = 0; j < block; ++j) {
        emit(other * block + j, (other == cell ? 26.0 : -1.0) * (j == row % block ? 1.0 : 0.3));
      }
    });
  }
};

/// An entry of a graph Laplacian plus 1e-3 I, in a row of `length` entries.
KOKKOS_INLINE_FUNCTION double laplacian_entry(Index row, Index column, Index length) {
  return row == column ? static_cast<double>(length - 1) + 1e-3 : -1.0;
}

/// One random point in each cell, joined to those nearer than 1.55 cells.
struct MeshRows {
  static constexpr int bits = 20;  // of a coordinate within its cell
  Index m;

  template <class Emit>
  KOKKOS_FUNCTION void operator()(Index row, Index length, const Emit& emit) const {
    constexpr Index cell = Index{1} << bits;
    constexpr Index radius = cell * 155 / 100;
    const std::uint64_t mine = mix(row, 0);
    for_each_cell_near(row, m, 2, [&](Index other, Index dx, Index dy, Index dz) {
      const std::uint64_t theirs = mix(other, 0);
      const auto squared = [&](Index cells, int axis) {
        const Index apart = cells * cell + static_cast<Index>((theirs >> (axis * bits)) % cell) -
                            static_cast<Index>((mine >> (axis * bits)) % cell);
        return apart * apart;
      };
      if (squared(dx, 0) + squared(dy, 1) + squared(dz, 2) < radius * radius) {
        emit(other, laplacian_entry(row, other, length));
      }
    });
  }
};

/// A 5-point grid, merged with the edges of its dense rows.
template <class DenseRows>
struct CircuitRows {
  Index m;
  DenseRows dense_rows;

  template <class Emit>
  KOKKOS_FUNCTION void operator()(Index row, Index length, const Emit& emit) const {
    Index k = dense_rows.row_map(row);
    const auto emit_dense_before = [&](Index column) {
      for (; k < dense_rows.row_map(row + 1) && dense_rows.entries(k) <= column; ++k) {
        if (dense_rows.entries(k) < column) emit(dense_rows.entries(k), -1.0);
      }
    };
    const Index grid[] = {row - m, row % m > 0 ? row - 1 : -1, row, row % m < m - 1 ? row + 1 : -1, row + m};
    for (const Index column : grid) {
      if (column < 0 || column >= m * m) continue;
      emit_dense_before(column);
      emit(column, laplacian_entry(row, column, length));
    }
    emit_dense_before(m * m);
  }
};

/// The pattern that joins each of 200 random nodes, k = 0 to 199, to n / (8 (k + 1)) random others.
template <class Space>
auto circuit_dense_rows(const Space& space, Index n) {
  std::vector<Triplet<float, Index>> edges;
  std::vector<int> last_dense(n, -1);
  std::uint64_t draws = 0;
  const auto random_node = [&] {
    return static_cast<Index>(mix(draws++, 1) % static_cast<std::uint64_t>(n));
  };
  for (int k = 0; k < 200; ++k) {
    const Index dense_row = random_node();
    last_dense[dense_row] = k;
    for (Index left = n / (Index{8} * (k + 1)); left > 0;) {
      const Index node = random_node();
      if (last_dense[node] == k) continue;
      last_dense[node] = k;
      edges.push_back({dense_row, node, 1});
      edges.push_back({node, dense_row, 1});
      --left;
    }
  }
  return csr_from_triplets<Index>("seidel::model_problem", space, n, n, std::move(edges));
}

}  // namespace seidel::detail
