// What triangular solves and ILU(0) are measured against: cuSPARSE's on CUDA, and sequential loops elsewhere.
#pragma once

#include <memory>
#include "triangle_of.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "triangular_solves.hpp"

inline constexpr const char* baseline_solve_name = "cuSPARSE";

inline Operator baseline_lower_solve(const seidel::CsrMatrix<>& L) {
  const Vector some_x("x", L.num_rows), some_b("b", L.num_rows);
  return [solve = TriangularSolve(L, seidel::TriangularPart::lower, some_x, some_b), some_x, some_b](
             const Vector& x, const Vector& b) { solve(x, b); };
}

inline std::function<void()> baseline_ilu0(const seidel::CsrMatrix<>& A) {
  return cusparse_ilu0(sorted_part_of(A, [](int /*row*/, int /*column*/) { return true; }));
}
#else
inline constexpr const char* baseline_solve_name = "sequential loop";

inline Operator baseline_lower_solve(const seidel::CsrMatrix<>& given) {
  return [L = matrix_on_host(given)](const Vector& solution, const Vector& right) {
    const auto x = Kokkos::create_mirror_view(solution);
    const auto b = on_host(right);
    for (int row = 0; row < L.num_rows; ++row) {
      const int last = L.row_map(row + 1) - 1;
      double sum = b(row);
      for (int k = L.row_map(row); k < last; ++k) sum -= L.values(k) * x(L.entries(k));
      x(row) = sum / L.values(last);
    }
    Kokkos::deep_copy(solution, x);
  };
}

/// The textbook's, with a dense index of the current row. A row without a diagonal eliminates nothing.
inline std::function<void()> baseline_ilu0(const seidel::CsrMatrix<>& given) {
  const auto A = matrix_on_host(sorted_part_of(given, [](int /*row*/, int /*column*/) { return true; }));
  return [A, values = std::vector<double>(A.values.size()), diagonal = std::vector<int>(A.num_rows, -1),
          place = std::vector<int>(A.num_cols, -1)]() mutable {
    for (int row = 0; row < A.num_rows; ++row) {
      const int begin = A.row_map(row), end = A.row_map(row + 1);
      for (int k = begin; k < end; ++k) values[place[A.entries(k)] = k] = A.values(k);
      for (int k = begin; k < end && A.entries(k) < row; ++k) {
        const int pivot = diagonal[A.entries(k)];
        if (pivot < 0) continue;
        values[k] /= values[pivot];
        for (int j = pivot + 1; j < A.row_map(A.entries(k) + 1); ++j) {
          if (place[A.entries(j)] >= 0) values[place[A.entries(j)]] -= values[k] * values[j];
        }
      }
      diagonal[row] = place[row];
      for (int k = begin; k < end; ++k) place[A.entries(k)] = -1;
    }
  };
}
#endif
