#include "peers.hpp"

#ifdef SEIDEL_HAS_HYPRE
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <thread>

namespace aggregation {
namespace {

enum class Setting { none, defaults, threshold, aggressive };

template <class T>
void broadcast(std::vector<T>& array, MPI_Datatype type) {
  auto size = static_cast<int>(array.size());
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  array.resize(size);
  MPI_Bcast(array.data(), size, type, 0, MPI_COMM_WORLD);
}

/// The first rank's. The others sleep as they wait, which leaves the cores to its threads.
Setting announce(Setting setting) {
  MPI_Request request;
  MPI_Ibcast(&setting, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return setting;
}

HYPRE_Solver boomer_amg(Setting setting, int block_size) {
  HYPRE_Solver amg;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetNumFunctions(amg, block_size);
  if (setting == Setting::threshold) HYPRE_BoomerAMGSetStrongThreshold(amg, 0.5);
  if (setting == Setting::aggressive) HYPRE_BoomerAMGSetAggNumLevels(amg, 1);
  return amg;
}

/// All ranks call it. Only the first one's system counts.
Outcome solve(HostSystem system, Setting setting) {
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (auto* array : {&system.row_map, &system.entries}) broadcast(*array, MPI_INT);
  for (auto* array : {&system.values, &system.b}) broadcast(*array, MPI_DOUBLE);
  MPI_Bcast(&system.block_size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  const auto first_row = [&](std::int64_t of_rank) {
    return static_cast<int>(system.rows() / system.block_size * of_rank / ranks * system.block_size);
  };
  const int first = first_row(rank), count = first_row(rank + 1) - first, last = first + count - 1;
  std::vector<int> rows(count), lengths(count);
  std::iota(rows.begin(), rows.end(), first);
  for (int i = 0; i < count; ++i) lengths[i] = system.row_map[first + i + 1] - system.row_map[first + i];

  HYPRE_IJMatrix matrix;
  HYPRE_ParCSRMatrix A;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixInitialize(matrix);
  HYPRE_IJMatrixSetValues(matrix, count, lengths.data(), rows.data(), &system.entries[system.row_map[first]],
                          &system.values[system.row_map[first]]);
  HYPRE_IJMatrixAssemble(matrix);
  HYPRE_IJMatrixGetObject(matrix, reinterpret_cast<void**>(&A));
  Outcome outcome;
  outcome.x.resize(system.b.size());
  const auto new_vector = [&](const std::vector<double>& values) {
    std::pair<HYPRE_IJVector, HYPRE_ParVector> vector;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, &vector.first);
    HYPRE_IJVectorSetObjectType(vector.first, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector.first);
    HYPRE_IJVectorSetValues(vector.first, count, rows.data(), &values[first]);
    HYPRE_IJVectorAssemble(vector.first);
    HYPRE_IJVectorGetObject(vector.first, reinterpret_cast<void**>(&vector.second));
    return vector;
  };
  const auto b = new_vector(system.b), x = new_vector(outcome.x);

  HYPRE_Solver cg, amg = boomer_amg(setting, system.block_size);
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
  HYPRE_ParCSRPCGSetTol(cg, tolerance);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  const auto now = [] {
    MPI_Barrier(MPI_COMM_WORLD);
    return 1e3 * MPI_Wtime();
  };
  const double start = now();
  HYPRE_ParCSRPCGSetup(cg, A, b.second, x.second);
  const double ready = now();
  HYPRE_ParCSRPCGSolve(cg, A, b.second, x.second);
  outcome.solve = now() - ready;
  outcome.setup = ready - start;
  HYPRE_ParCSRPCGGetNumIterations(cg, &outcome.iterations);
  HYPRE_IJVectorGetValues(x.first, count, rows.data(), &outcome.x[first]);
  MPI_Allreduce(MPI_IN_PLACE, outcome.x.data(), system.rows(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

  HYPRE_ParCSRPCGDestroy(cg);
  HYPRE_BoomerAMGDestroy(amg);
  for (const auto& vector : {b, x}) HYPRE_IJVectorDestroy(vector.first);
  HYPRE_IJMatrixDestroy(matrix);
  return outcome;
}

}  // namespace

std::vector<Contender> hypre_contenders(const HostSystem& system) {
  const auto with = [&](Setting setting) {
    return [&system, setting] { return solve(system, announce(setting)); };
  };
  return {{"BoomerAMG", with(Setting::defaults)},
          {"BoomerAMG, threshold 0.5", with(Setting::threshold)},
          {"BoomerAMG, aggressive", with(Setting::aggressive)}};
}

void with_hypre_ranks(const std::function<void()>& lead) {
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  HYPRE_Init();
  if (rank == 0) {
    lead();
    announce(Setting::none);
  } else {
    for (Setting setting; (setting = announce(Setting::none)) != Setting::none;) solve({}, setting);
  }
  HYPRE_Finalize();
  MPI_Finalize();
}

}  // namespace aggregation
#else
namespace aggregation {

std::vector<Contender> hypre_contenders(const HostSystem& /*system*/) { return {}; }
void with_hypre_ranks(const std::function<void()>& lead) { lead(); }

}  // namespace aggregation
#endif
