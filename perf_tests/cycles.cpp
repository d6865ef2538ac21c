// CG with a multigrid cycle on given hierarchies, beside the best polynomial smoother on the baseline SpMV.
// docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <seidel/multigrid/multigrid.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "matrix_sets.hpp"
#include "polynomial_cycle.hpp"
#include "ratio_table.hpp"
#include "textbook_cg.hpp"
#include "workloads.hpp"

namespace {

constexpr double tolerance = 1e-8;

struct CycleArguments {
  std::vector<std::string> smoothers{"method=auto"};
  bool explains = false, forms_levels = false;
};

std::vector<GivenLevel> read_levels(const std::filesystem::path& folder) {
  const MatrixSet set(folder);
  if (set.kind != MatrixSet::Kind::hierarchy) throw seidel::Error(folder.string() + " holds no hierarchy");
  std::vector<GivenLevel> levels(set.members.size() + 1);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const auto read = [&](const char* name) { return read_binary_csr(folder / (name + std::to_string(k))); };
    levels[k] = k + 1 == levels.size() ? GivenLevel{read("A")} : GivenLevel{read("A"), read("P"), read("R")};
  }
  return levels;
}

/// `smoothers` has AnySmoother's keys for one level after another, with slashes between them. The last go on.
seidel::Multigrid<> build(const std::vector<GivenLevel>& given, std::string smoothers,
                          seidel::Precision precision, bool forms_levels) {
  std::vector<seidel::MultigridLevel<>> levels(given.size());
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (k == 0 || !forms_levels) levels[k].A = given[k].A;
    if (k + 1 == given.size()) break;
    levels[k].P = given[k].P;
    if (!forms_levels) levels[k].R = given[k].R;
    if (smoothers.empty()) continue;
    const std::size_t slash = smoothers.find('/');
    const auto [method, sweep] = seidel::detail::read_options<double, int, seidel::DefaultDevice>(
        "--smoothers",
        smoothers.substr(0, slash) +
            (smoothers.find("method=block") == 0 ? " singular_block=skip" : " zero_diagonal=skip"));
    levels[k].smoothing = {method, sweep};
    if (slash != std::string::npos) smoothers.erase(0, slash + 1);
  }
  return {Space(), levels, {seidel::CycleShape::v, precision}};
}

class Contest {
 public:
  explicit Contest(const std::filesystem::path& folder)
      : levels_(read_levels(folder)),
        peer_(levels_, read_binary_csr(folder / "inverse")),
        b_(random_vector(levels_[0].A.num_rows, 1)),
        x_("x", b_.size()) {}

  /// Returns the peer's time over that of each of Seidel's cycles.
  Times run(const std::string& name, const CycleArguments& arguments) {
    const Polynomial best = best_polynomial();
    std::vector<std::pair<std::string, std::function<int()>>> solvers{
        {best.name(), [&] { return solve_with(best); }}};
    std::vector<double> setups{0};
    const auto add = [&](const std::string& title, const std::string& smoothers,
                         seidel::Precision precision) {
      const auto multigrid = std::make_shared<seidel::Multigrid<>>();
      setups.push_back(
          milliseconds([&] { *multigrid = build(levels_, smoothers, precision, arguments.forms_levels); }));
      if (arguments.explains) std::cout << '\n' << title << '\n' << *multigrid;
      solvers.emplace_back(title, [this, multigrid] { return solve_with(*multigrid); });
    };
    add("default", "", seidel::Precision::full);
    add("default, single", "", seidel::Precision::single);
    for (const std::string& smoothers : arguments.smoothers)
      add(smoothers, smoothers, seidel::Precision::full);

    std::vector<int> iterations;
    Calls calls;
    for (const auto& [title, solve] : solvers) {
      iterations.push_back(solve());
      const double left = seidel::residual_norm(space_, levels_[0].A, x_, b_) / seidel::norm2(space_, b_);
      if (left > 1.01 * tolerance || !std::isfinite(left))
        throw seidel::Error(seidel::detail::concat(title, " did not solve ", name));
      calls.emplace_back(title, solve);
    }
    Times times = time_calls(calls, 1);
    std::cout << "\n| " << name
              << " | setup, ms | solve, ms | iterations | speedup |\n|---|---|---|---|---|\n"
              << std::fixed;
    for (std::size_t k = times.size(); k-- > 0;) {
      const double speedup = times[0].second / times[k].second;
      std::cout << "| " << times[k].first << " | " << std::setprecision(0) << setups[k] << " | "
                << std::setprecision(2) << times[k].second / 1e3 << " | " << iterations[k] << " | " << speedup
                << " |" << std::endl;
      times[k].second = speedup;
    }
    return times;
  }

 private:
  int solve_with(const Polynomial& polynomial) {
    const auto precondition = [&](const Vector& z, const Vector& r) { peer_.precondition(polynomial, z, r); };
    return textbook_cg(x_, peer_.multiply(), b_, precondition, tolerance, most_iterations);
  }

  int solve_with(const seidel::Multigrid<>& multigrid) {
    Kokkos::deep_copy(space_, x_, 0.0);
    return seidel::cg(space_, x_, levels_[0].A, b_, multigrid, {tolerance, most_iterations}).iterations;
  }

  /// By the faster of two solves, if the first is not far behind.
  Polynomial best_polynomial() {
    Polynomial best{};
    double least = std::numeric_limits<double>::max();
    for (const Polynomial& polynomial : all_polynomials()) {
      double time = milliseconds([&] { solve_with(polynomial); });
      if (time < 1.3 * least) time = std::min(time, milliseconds([&] { solve_with(polynomial); }));
      if (time < least) best = polynomial;
      least = std::min(least, time);
    }
    return best;
  }

  static constexpr int most_iterations = 500;
  Space space_;
  std::vector<GivenLevel> levels_;
  PolynomialCycle peer_;
  Vector b_, x_;
};

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> folders;
  CycleArguments arguments;
  CLI::App app("Times CG with a multigrid cycle beside the best polynomial smoother.", "seidel_perf_cycles");
  app.add_option("HIERARCHIES", folders, "Their folders.")->required();
  app.add_option(
         "--smoothers", arguments.smoothers,
         "One more cycle: AnySmoother's keys for each level, with slashes between. The last serve the rest.")
      ->allow_extra_args(false)
      ->capture_default_str();
  app.add_flag("--form-levels", arguments.forms_levels, "Have Seidel form R and the coarse matrices.");
  app.add_flag("--explain", arguments.explains, "Also print each cycle's levels.");
  CLI11_PARSE(app, argc, argv);
  print_machine();
  Times means;
  for (const std::string& folder : folders) {
    const Times speedups = Contest(folder).run(folder, arguments);
    means.resize(speedups.size(), {"", 1});
    for (std::size_t k = 0; k < means.size(); ++k)
      means[k] = {speedups[k].first,
                  means[k].second * std::pow(speedups[k].second, 1.0 / static_cast<double>(folders.size()))};
  }
  std::cout << "\n| geometric mean | speedup |\n|---|---|\n";
  for (std::size_t k = 1; k < means.size(); ++k)
    std::cout << "| " << means[k].first << " | " << means[k].second << " |\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_cycles: " << error.what() << '\n';
  return 1;
}
