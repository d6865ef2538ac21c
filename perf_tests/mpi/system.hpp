// A system across ranks, and timing the work on it.
#pragma once

#include <Tpetra_Core.hpp>
#include <algorithm>
#include <seidel/io/model_problems.hpp>
#include "programs/mpi/seidel_solve_mpi/trilinos.hpp"

inline constexpr double cg_tolerance = 1e-8;
inline constexpr int cg_limit = 10000;

inline bool is_first_rank() { return Tpetra::getDefaultComm()->getRank() == 0; }

/// Until the slowest rank is done.
template <class Work>
double milliseconds_of_all(const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const Kokkos::Timer timer;
  work();
  Kokkos::fence();
  MPI_Barrier(MPI_COMM_WORLD);
  return 1e3 * timer.seconds();
}

inline double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

struct MpiSystem {
  Teuchos::RCP<const trilinos::Matrix> A;
  trilinos::Vectors x, b;
};

inline MpiSystem with_random_b(const Teuchos::RCP<const trilinos::Matrix>& A) {
  MpiSystem system{A, {A->getRowMap(), 1}, {A->getRowMap(), 1}};
  const auto b = system.b.getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (int i = 0; i < b.extent_int(0); ++i) {
    const auto bits = static_cast<std::int64_t>(seidel::detail::mix(A->getRowMap()->getGlobalElement(i), 1));
    b(i, 0) = std::ldexp(static_cast<double>(bits), -63);
  }
  return system;
}

inline MpiSystem make_system(const std::string& workload) {
  return with_random_b(trilinos::distribute(
      is_first_rank() ? seidel::model_problem(trilinos::Space(), workload) : trilinos::Whole()));
}

inline bool is_solved(const MpiSystem& system) {
  return trilinos::relative_residual(*system.A, system.x, system.b) < 2 * cg_tolerance;
}

inline void require_solved(const MpiSystem& system, const std::string& workload, const char* solver) {
  if (!is_solved(system)) seidel::detail::fail(workload, solver, " did not solve it");
}
