// Rank 0 reads the system and deals it out. Belos solves it, with Seidel's smoother or Ifpack2's.
#include <Tpetra_Core.hpp>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <seidel/interop/detail/teuchos_ranks.hpp>
#include <seidel/io/matrix_market_writer.hpp>
#include <seidel/smoother/detail/parameter_reader.hpp>
#include "programs/seidel_solve/kokkos_runtime.hpp"
#include "whole_system.hpp"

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

/// Runs `work` on rank 0, and gives every rank its result.
template <class Work>
auto from_rank_0(const Work& work) {
  decltype(work()) result{};
  on_rank_0([&] { result = work(); });
  Teuchos::broadcast(*Tpetra::getDefaultComm(), 0, static_cast<int>(sizeof result),
                     reinterpret_cast<char*>(&result));
  return result;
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

class Run {
 public:
  explicit Run(const Arguments& arguments) : arguments_(arguments), test_{arguments.tolerance} {
    sign_ = from_rank_0([&] {
      require_writable_outputs(arguments);
      whole_.load(arguments);
      return whole_.sign;
    });
  }

  Summary solve() {
    const bool is_converged = arguments_.solver == "none" ? only_sweep() : iterate();
    if (!arguments_.write_x.empty())
      on_rank_0([&] { seidel::write_matrix_market(Space(), arguments_.write_x, whole_.x); });
    return {{"matrix", arguments_.matrix},
            {"rows", A_->getGlobalNumRows()},
            {"nonzeros", A_->getGlobalNumEntries()},
            {"rhs", whole_.rhs},
            {"backend", Space::name()},
            {"ranks", Tpetra::getDefaultComm()->getSize()},
            {"preconditioner", arguments_.preconditioner},
            {"method", arguments_.method},
            {"solver", solver_},
            {"iterations", iterations_},
            {"converged", is_converged},
            {"message", verdict(is_converged)},
            {"relative_residual", found_.residuals.reported},
            {"setup_seconds", setup_seconds_},
            {"solve_seconds", solve_seconds_}};
  }

 private:
  /// Deals out the system that rank 0 makes, and sets up its smoother.
  template <class Make>
  void deal(const Make& make) {
    WholeSystem system;
    on_rank_0([&] { system = make(); });
    int block_size = 1;
    seidel::detail::ParameterReader("--set", arguments_.smoother).read("block_size", block_size);
    A_ = trilinos::distribute(system.A, std::max(block_size, 1));
    x_ = trilinos::distribute(system.x, A_->getRowMap());
    b_ = trilinos::distribute(system.b, A_->getRowMap());
    M_ = trilinos::make_smoother(
        arguments_.preconditioner == "seidel" ? trilinos::Library::seidel : trilinos::Library::ifpack2, A_,
        arguments_.smoother);
    setup_seconds_ += seconds_of_all([&] {
      M_->initialize();
      M_->compute();
    });
  }

  /// Runs `work` on the dealt system, and has rank 0 judge the x that it leaves.
  template <class Work>
  void improve_x(const Work& work) {
    // Belos' norms would leave the range of a double long before b does.
    const double unit = trilinos::unit_of(b_);
    for (Vectors* vector : {&x_, &b_}) vector->scale(1 / unit);
    solve_seconds_ += seconds_of_all(work);
    for (Vectors* vector : {&x_, &b_}) vector->scale(unit);
    whole_.x = trilinos::collect(x_);
    found_ = from_rank_0([&] { return whole_.assess(arguments_.tolerance); });
  }

  bool only_sweep() {
    const trilinos::WholeVector x0 = whole_.x;
    deal([&] { return whole_; });
    M_->setZeroStartingSolution(false);
    improve_x([&] { M_->apply(b_, x_); });
    on_rank_0([&] { warning_ = warning_about_sweeps(Space(), whole_.A, whole_.b, x0, whole_.x); });
    iterations_ = arguments_.sweeps;
    return test_.is_met(found_.residuals);
  }

  void use_belos(const std::string& solver, double tolerance) {
    solver_ = solver;
    improve_x([&] {
      last_ = trilinos::solve(solver, *A_, x_, b_, *M_, tolerance, arguments_.max_iterations - iterations_);
    });
    iterations_ += last_.iterations;
  }

  bool begins_with_cg() const {
    if (arguments_.solver != "auto") return arguments_.solver == "cg";
    const bool is_compact =
        arguments_.smoother.count("form") > 0 && arguments_.smoother.at("form") == "compact";
    return sign_ != 0 && arguments_.direction == "symmetric" && arguments_.omega < 2 && !is_compact;
  }

  /// Belos tests only the plain residual. Where the scaled one lags behind, it gets a lower tolerance if that
  /// can be met, and else the scaled rows.
  bool iterate() {
    const double tolerance = arguments_.tolerance;
    const bool may_use_gmres = arguments_.solver != "cg";
    const auto goes_on = [&] {
      return !test_.is_met(found_.residuals) && !found_.has_even_rows && found_.residuals.are_finite() &&
             iterations_ < arguments_.max_iterations;
    };
    deal([&] { return sign_ < 0 ? whole_.negated() : whole_; });
    use_belos(begins_with_cg() ? "cg" : "gmres", tolerance);
    if (solver_ == "cg" && may_use_gmres && last_.broke_down) use_belos("gmres", tolerance);

    const auto [plain, scaled, reported] = found_.residuals;
    const double lower = plain.size * tolerance / scaled.size;
    if (goes_on() && plain.size <= tolerance && lower > 10 * plain.noise) use_belos(solver_, lower);
    // The second round has the scales of a good x.
    for (int round = 0; round < 2 && goes_on() && may_use_gmres; ++round) {
      deal([&] { return whole_.with_scaled_rows(arguments_.tolerance); });
      use_belos("gmres", tolerance / 10);
      if (found_.residuals.scaled.size <= tolerance) return true;
    }
    return test_.is_met(found_.residuals);
  }

  std::string verdict(bool is_converged) const {
    if (!std::isfinite(found_.residuals.reported)) return "diverged: x overflowed";
    if (solver_ == "none") return swept(warning_);
    if (is_converged) return "converged";
    if (last_.broke_down)
      return "broke down: the matrix or the smoother is singular, or for CG not Hermitian and definite";
    if (iterations_ >= arguments_.max_iterations) return "reached the limit on iterations";
    if (solver_ == "cg" && found_.residuals.plain.size <= arguments_.tolerance)
      return "stopped: a few heavy rows decide the residual that Belos' CG tests; try --solver auto";
    return "stagnated: the true residual no longer falls";
  }

  const Arguments& arguments_;
  seidel::detail::StoppingTest test_;
  WholeSystem whole_;
  int sign_ = 0;
  Teuchos::RCP<const trilinos::Matrix> A_;
  Vectors x_, b_;
  Teuchos::RCP<trilinos::Preconditioner> M_;

  std::string solver_ = "none", warning_;
  trilinos::Solved last_;
  Assessment found_;
  int iterations_ = 0;
  double setup_seconds_ = 0, solve_seconds_ = 0;
};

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
  const Summary summary = Run(*arguments).solve();
  on_rank_0([&] { print(summary, arguments->json); });
  if (const std::string message = summary["message"]; speaks && message.rfind("warning", 0) == 0)
    std::cerr << "seidel_solve_mpi: " << message << '\n';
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
