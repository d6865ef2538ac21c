// Times a symmetric sweep and a whole CG solve across ranks: Seidel beside Ifpack2::Relaxation and PCSOR.
#include <CLI/CLI.hpp>
#include <cstdio>
#include "in_multigrid.hpp"

namespace {

struct Entry {
  const char* name;
  std::unique_ptr<Contender> contender;
  std::vector<double> from_zero, from_x;
  double setup = 0;
};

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
    require_solved(system, workload, entry.name);
    if (!is_first_rank()) continue;
    std::printf("| %s | %s | %.3g | %.3g | %.1f | %.1f | %d |\n", workload.c_str(), entry.name,
                median(entry.from_zero), median(entry.from_x), entry.setup, entry.setup + solve, iterations);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> workloads;
  bool in_multigrid = false;
  CLI::App app("Times Seidel beside Ifpack2 and PCSOR.", "seidel_perf_mpi");
  app.add_option("WORKLOAD", workloads, "Model problems, or with --multigrid also elastic:M");
  app.add_flag("--multigrid", in_multigrid, "Time the smoothers inside MueLu and GAMG.");
  CLI11_PARSE(app, argc, argv);
  Tpetra::initialize(&argc, &argv);
  must(PetscInitializeNoArguments());
  must(seidel::petsc::register_pc());
  if (workloads.empty() && in_multigrid) workloads = {"poisson:80", "elastic:32"};
  if (workloads.empty())
    workloads = {"hpcg:80", "poisson:128", "blocks:40", "mesh:96", "circuit:1000", "coarse:24"};
  if (is_first_rank()) {
    std::printf("Milliseconds on %d ranks\n\n| matrix | smoother | %s\n", Tpetra::getDefaultComm()->getSize(),
                in_multigrid
                    ? "setup | solve | iterations |\n|---|---|---|---|---|"
                    : "from zero | from x | setup | with CG | iterations |\n|---|---|---|---|---|---|---|");
  }
  for (const std::string& workload : workloads)
    in_multigrid ? measure_in_multigrid(workload) : measure(workload);
  must(PetscFinalize());
  Tpetra::finalize();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_mpi: " << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
