// Rank 0 reads the system and deals it out. Belos solves it, with Seidel's smoother or Ifpack2's.
#include <Tpetra_Core.hpp>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <seidel/interop/detail/teuchos_ranks.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include <seidel/smoother/parameters.hpp>
#include "examples/seidel_solve/hermitian.hpp"
#include "examples/seidel_solve/inputs.hpp"
#include "examples/seidel_solve/kokkos_runtime.hpp"
#include "trilinos.hpp"

namespace {

using trilinos::Space;
using trilinos::Vectors;
using Summary = nlohmann::ordered_json;

template <class Work>
void on_rank_0(const Work& work) {
  const seidel::detail::TeuchosRanks ranks{Tpetra::getDefaultComm()};
  seidel::detail::agree("seidel_solve_mpi", ranks, [&] {
    if (ranks.rank() == 0) work();
  });
}

struct DealtSystem {
  Teuchos::RCP<const trilinos::Matrix> A;
  Vectors x, b;
  bool suits_cg = false;
};

DealtSystem load(const Arguments& arguments) {
  trilinos::Whole A;
  trilinos::WholeVector x, b;
  int suits_cg = 0;
  on_rank_0([&] {
    require_writable_outputs(arguments);
    const Inputs inputs(arguments);
    if (inputs.is_complex()) throw seidel::Error("the input is complex; only seidel_solve takes that");
    A = inputs.matrix ? inputs.matrix->sparse(Space()) : seidel::model_problem(Space(), arguments.matrix);
    require_square(arguments.matrix, A);
    x = inputs.x0 ? read_vector<double>(Space(), *inputs.x0, arguments.x0, A.num_rows)
                  : trilinos::WholeVector("x", A.num_rows);
    if (inputs.rhs) b = read_vector<double>(Space(), *inputs.rhs, arguments.rhs, A.num_rows);
    suits_cg = !inputs.matrix || may_be_positive_definite(A) ? 1 : 0;
  });
  Teuchos::broadcast(*Tpetra::getDefaultComm(), 0, 1, &suits_cg);
  int block_size = 1;
  seidel::detail::ParameterReader("--set", arguments.smoother).read("block_size", block_size);
  const auto dealt = trilinos::distribute(A, std::max(block_size, 1));
  const auto rows = dealt->getRowMap();
  DealtSystem system{dealt, trilinos::distribute(x, rows), Vectors(rows, 1), suits_cg == 1};
  if (arguments.rhs.empty()) {
    Vectors ones(rows, 1);
    ones.putScalar(1);
    dealt->apply(ones, system.b);
  } else {
    system.b = trilinos::distribute(b, rows);
  }
  return system;
}

template <class Work>
double seconds_of_all(const Work& work) {
  Tpetra::getDefaultComm()->barrier();
  const Kokkos::Timer timer;
  work();
  Space().fence();
  Tpetra::getDefaultComm()->barrier();
  return timer.seconds();
}

/// Returns the name of the solver that finished.
std::string solve(const Arguments& arguments, DealtSystem& system, trilinos::Preconditioner& M,
                  trilinos::Solved& solved) {
  if (arguments.solver == "none") {
    M.setZeroStartingSolution(false);
    M.apply(system.b, system.x);
    solved = {arguments.sweeps, trilinos::relative_residual(*system.A, system.x, system.b)};
    return "none";
  }
  const auto with = [&](const std::string& solver) {
    const int spent = solved.iterations;
    solved = trilinos::solve(solver, *system.A, system.x, system.b, M, arguments.tolerance,
                             arguments.max_iterations - spent);
    solved.iterations += spent;
    return solver;
  };
  if (arguments.solver != "auto") return with(arguments.solver);
  const bool is_compact = arguments.smoother.count("form") > 0 && arguments.smoother.at("form") == "compact";
  if (system.suits_cg && arguments.direction == "symmetric" && arguments.omega < 2 && !is_compact) {
    with("cg");
    if (!solved.broke_down) return "cg";
  }
  return with("gmres");
}

const char* verdict(const Arguments& arguments, const trilinos::Solved& solved) {
  if (!std::isfinite(solved.relative_residual)) return "diverged: x overflowed";
  if (arguments.solver == "none") return "swept";
  if (solved.relative_residual <= arguments.tolerance) return "converged";
  if (solved.broke_down)
    return "broke down: the matrix or the smoother is singular, or for CG not positive definite";
  if (solved.iterations >= arguments.max_iterations) return "reached the limit on iterations";
  return "stagnated: the true residual no longer falls";
}

Summary run(const Arguments& arguments) {
  DealtSystem system = load(arguments);
  const auto M = trilinos::make_smoother(
      arguments.preconditioner == "seidel" ? trilinos::Library::seidel : trilinos::Library::ifpack2, system.A,
      arguments.smoother);
  const double setup_seconds = seconds_of_all([&] {
    M->initialize();
    M->compute();
  });
  trilinos::Solved solved;
  std::string solver;
  // Belos' norms would leave the range of a double long before b does.
  const double unit = trilinos::unit_of(system.b);
  for (Vectors* vector : {&system.x, &system.b}) vector->scale(1 / unit);
  const double solve_seconds = seconds_of_all([&] { solver = solve(arguments, system, *M, solved); });
  system.x.scale(unit);
  if (!arguments.write_x.empty()) {
    const trilinos::WholeVector x = trilinos::collect(system.x);
    on_rank_0([&] { seidel::write_matrix_market(Space(), arguments.write_x, x); });
  }
  return {{"matrix", arguments.matrix},
          {"rows", system.A->getGlobalNumRows()},
          {"nonzeros", system.A->getGlobalNumEntries()},
          {"backend", Space::name()},
          {"ranks", Tpetra::getDefaultComm()->getSize()},
          {"preconditioner", arguments.preconditioner},
          {"method", arguments.method},
          {"solver", solver},
          {"iterations", solved.iterations},
          {"converged", solved.relative_residual <= arguments.tolerance},
          {"message", verdict(arguments, solved)},
          {"relative_residual", solved.relative_residual},
          {"setup_seconds", setup_seconds},
          {"solve_seconds", solve_seconds}};
}

void print(const Summary& summary, bool as_json) {
  // A file's name need not be valid UTF-8.
  const auto text = [](const Summary& value) {
    return value.dump(2, ' ', false, Summary::error_handler_t::replace);
  };
  if (as_json) {
    std::cout << text(summary) << '\n';
  } else {
    for (const auto& item : summary.items())
      std::cout << std::left << std::setw(19) << item.key() << text(item.value()) << '\n';
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the summary to stdout");
}

int exit_status(int argc, char** argv, bool speaks) {
  Teuchos::oblackholestream nowhere;
  const auto arguments = parse_arguments(argc, argv, Executable::solve_mpi, speaks ? std::cout : nowhere);
  if (!arguments) return 0;
  const KokkosRuntime kokkos(arguments->for_kokkos);
  const Summary summary = run(*arguments);
  on_rank_0([&] { print(summary, arguments->json); });
  if (arguments->solver == "none") return std::isfinite(summary["relative_residual"].get<double>()) ? 0 : 1;
  return summary["converged"].get<bool>() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, status = 2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    status = exit_status(argc, argv, rank == 0);
  } catch (const seidel::Error& error) {
    if (rank == 0) std::cerr << "seidel_solve_mpi: " << error.what() << '\n';
  } catch (const std::exception& error) {  // perhaps on this rank alone
    std::cerr << "seidel_solve_mpi, rank " << rank << ": " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
  return status;
}
