// HPCG's V-cycle as a seidel::Multigrid.
#pragma once

#include <seidel/multigrid/multigrid.hpp>
#include "levels.hpp"

/// The prolongator of an injection, which has a 1 in the row of each coarse point.
inline seidel::CsrMatrix<> prolongator_of(const Injection& injection) {
  const std::int64_t coarse_rows = injection.coarse_rows();
  const Kokkos::View<int*, Space::memory_space> row_map("row map", 8 * coarse_rows + 1),
      entries("entries", coarse_rows);
  seidel::detail::scan_counts(
      Space(), "count", row_map, KOKKOS_LAMBDA(int row) { return injection.coarse_row(row) < 0 ? 0 : 1; });
  for_rows(
      "number", coarse_rows, KOKKOS_LAMBDA(int row) { entries(row) = row; });
  const Vector values("values", coarse_rows);
  Kokkos::deep_copy(values, 1.0);
  return seidel::csr(8 * coarse_rows, coarse_rows, row_map, entries, values);
}

/// `smoother` has AnySmoother's keys. The coarsest level gets a single sweep.
inline std::vector<seidel::MultigridLevel<>> multigrid_levels(const std::vector<Level>& grids,
                                                              const std::string& smoother) {
  const auto [method, sweep] =
      seidel::detail::read_options<double, int, seidel::DefaultDevice>("--method", smoother);
  std::vector<seidel::MultigridLevel<>> levels(grids.size());
  for (std::size_t k = 0; k < grids.size(); ++k) {
    const bool is_last = k + 1 == grids.size();
    levels[k].A = grids[k].A;
    if (!is_last) levels[k].P = prolongator_of(grids[k].injection);
    levels[k].smoothing = {method, sweep, seidel::Sweep{sweep.direction, is_last ? 0 : 1}};
  }
  return levels;
}
