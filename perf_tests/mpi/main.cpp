// Times a symmetric sweep and a whole CG solve across ranks: Seidel beside Ifpack2::Relaxation and PCSOR.
#include <CLI/CLI.hpp>
#include <Tpetra_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <seidel/io/model_problems.hpp>
#include "contenders.hpp"

namespace {

bool is_first_rank() { return Tpetra::getDefaultComm()->getRank() == 0; }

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

struct Entry {
  const char* name;
  std::unique_ptr<Contender> contender;
  std::vector<double> from_zero, from_x;
  double setup = 0;
};

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

MpiSystem make_system(const std::string& workload) {
  const auto A = trilinos::distribute(is_first_rank() ? seidel::model_problem(trilinos::Space(), workload)
                                                      : trilinos::Whole());
  MpiSystem system{A, {A->getRowMap(), 1}, {A->getRowMap(), 1}};
  const auto b = system.b.getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (int i = 0; i < b.extent_int(0); ++i) {
    const auto bits = static_cast<std::int64_t>(seidel::detail::mix(A->getRowMap()->getGlobalElement(i), 1));
    b(i, 0) = std::ldexp(static_cast<double>(bits), -63);
  }
  return system;
}

void measure(const std::string& workload) {
  MpiSystem system = make_system(workload);
  const PetscSystem copy(system);
  const auto in_trilinos = [&](trilinos::Library library, const char* method) {
    return std::make_unique<InTrilinos>(system, library, method);
  };
  const auto in_petsc = [&](const char* options) { return std::make_unique<InPetsc>(copy, options); };
  Entry entries[] = {{"Ifpack2", in_trilinos(trilinos::Library::ifpack2, "natural")},
                     {"Ifpack2 MT", in_trilinos(trilinos::Library::ifpack2, "multicolor")},
                     {"Seidel auto in Trilinos", in_trilinos(trilinos::Library::seidel, "auto")},
                     {"Seidel natural in Trilinos", in_trilinos(trilinos::Library::seidel, "natural")},
                     {"PCSOR", in_petsc("-pc_type sor")},
                     {"Seidel auto in PETSc", in_petsc("-pc_type seidel")},
                     {"Seidel natural in PETSc", in_petsc("-pc_type seidel -pc_seidel_method natural")}};
  // Some put part of their setup off until the first sweep.
  for (Entry& entry : entries) {
    entry.setup = milliseconds_of_all([&] {
      entry.contender->set_up();
      entry.contender->sweep_from_zero();
    });
  }
  for (int turn = 0; turn < 11; ++turn) {
    for (Entry& entry : entries)
      entry.from_zero.push_back(milliseconds_of_all([&] { entry.contender->sweep_from_zero(); }));
    for (Entry& entry : entries)
      entry.from_x.push_back(milliseconds_of_all([&] { entry.contender->sweep_from_x(); }));
  }
  for (const Entry& entry : entries) {
    int iterations = 0;
    system.x.putScalar(0);
    const double solve = milliseconds_of_all([&] { iterations = entry.contender->solve(); });
    const double residual = trilinos::relative_residual(*system.A, system.x, system.b);
    if (!(residual < 2 * cg_tolerance))
      seidel::detail::fail(workload, entry.name, " left the residual ", residual);
    if (!is_first_rank()) continue;
    std::printf("| %s | %s | %.3g | %.3g | %.1f | %.1f | %d |\n", workload.c_str(), entry.name,
                median(entry.from_zero), median(entry.from_x), entry.setup, entry.setup + solve, iterations);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> workloads{"hpcg:80", "poisson:128",  "blocks:40",
                                     "mesh:96", "circuit:1000", "coarse:24"};
  CLI::App app("Times Seidel beside Ifpack2 and PCSOR.", "seidel_perf_mpi");
  app.add_option("WORKLOAD", workloads, "Model problems")->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  Tpetra::initialize(&argc, &argv);
  must(PetscInitializeNoArguments());
  must(seidel::petsc::register_pc());
  if (is_first_rank()) {
    std::printf("Milliseconds on %d ranks\n\n", Tpetra::getDefaultComm()->getSize());
    std::printf(
        "| matrix | smoother | from zero | from x | setup | with CG | iterations "
        "|\n|---|---|---|---|---|---|---|\n");
  }
  for (const std::string& workload : workloads) measure(workload);
  must(PetscFinalize());
  Tpetra::finalize();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_mpi: " << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
