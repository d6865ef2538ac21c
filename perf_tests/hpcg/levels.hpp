// HPCG's grids, each half as wide as the last, and the injection between them.
#pragma once

#include <seidel/io/model_problems.hpp>
#include <string>
#include <vector>
#include "../types.hpp"

/// Coarse point (i, j, k) is fine point (2 i, 2 j, 2 k).
struct Injection {
  int width;  // of the coarse grid

  std::int64_t coarse_rows() const { return std::int64_t{width} * width * width; }

  KOKKOS_FUNCTION int fine_row(int coarse) const {
    return 2 * (coarse % width) + 4 * width * (coarse / width % width) +
           8 * width * width * (coarse / width / width);
  }

  /// -1 for a point that lies between.
  KOKKOS_FUNCTION int coarse_row(int fine) const {
    const int i = fine % (2 * width), j = fine / (2 * width) % (2 * width), k = fine / (4 * width * width);
    return (i | j | k) % 2 != 0 ? -1 : i / 2 + width * (j / 2 + width * (k / 2));
  }
};

template <class Body>
void for_rows(const char* label, std::int64_t rows, const Body& body) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(0, rows), body);
}

inline void restrict_to(double* coarse, const Injection& injection, const double* fine) {
  for_rows(
      "restrict", injection.coarse_rows(),
      KOKKOS_LAMBDA(int row) { coarse[row] = fine[injection.fine_row(row)]; });
}

inline void prolong_to(double* fine, const Injection& injection, const double* coarse) {
  for_rows(
      "prolong", 8 * injection.coarse_rows(), KOKKOS_LAMBDA(int row) {
        const int from = injection.coarse_row(row);
        fine[row] = from < 0 ? 0 : coarse[from];
      });
}

/// The rows of A at the coarse points, which are all that a restricted residual needs.
inline seidel::CsrMatrix<> injected_rows(const seidel::CsrMatrix<>& A, const Injection& injection) {
  const Kokkos::View<int*, Space::memory_space> row_map("row map", injection.coarse_rows() + 1);
  const auto size = seidel::detail::scan_counts(
      Space(), "count", row_map, KOKKOS_LAMBDA(int row) {
        return A.row_map(injection.fine_row(row) + 1) - A.row_map(injection.fine_row(row));
      });
  const Kokkos::View<int*, Space::memory_space> entries("entries", size);
  const Vector values("values", size);
  for_rows(
      "copy rows", injection.coarse_rows(), KOKKOS_LAMBDA(int row) {
        for (int k = row_map(row), from = A.row_map(injection.fine_row(row)); k < row_map(row + 1);
             ++k, ++from) {
          entries(k) = A.entries(from);
          values(k) = A.values(from);
        }
      });
  return seidel::csr(injection.coarse_rows(), A.num_cols, row_map, entries, values);
}

struct Level {
  seidel::CsrMatrix<> A, injected;  // the coarsest has no injected rows
  Injection injection;
};

/// The finest comes first.
inline std::vector<Level> make_levels(int size, int count) {
  std::vector<Level> levels;
  for (int k = 0; k < count; ++k, size /= 2) {
    Level& level = levels.emplace_back(
        Level{seidel::model_problem(Space(), "hpcg:" + std::to_string(size)), {}, {size / 2}});
    if (k + 1 < count) level.injected = injected_rows(level.A, level.injection);
  }
  return levels;
}
