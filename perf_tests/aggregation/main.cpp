// Setup and solve from a matrix alone, beside one-level CG, a given hierarchy and other libraries.
// docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <iomanip>
#include <seidel/multigrid/multigrid.hpp>
#include <seidel/multigrid/rigid_motions.hpp>
#include <seidel/smoother/gauss_seidel.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "../matrix_sets.hpp"
#include "../peak_memory.hpp"
#include "../timing.hpp"
#include "../workloads.hpp"
#include "peers.hpp"

namespace aggregation {
namespace {

template <class View>
auto as_vector(const View& view) {
  std::vector<typename View::non_const_value_type> host(view.size());
  Kokkos::deep_copy(
      Kokkos::View<typename View::non_const_value_type*, Kokkos::HostSpace>(host.data(), host.size()), view);
  return host;
}

/// A hierarchy with three unknowns for a node is elasticity on m - 1 layers of m by m nodes.
auto motions_of_cube(std::int64_t nodes) {
  std::int64_t m = 1;
  while (m * m * (m - 1) < nodes) ++m;
  if (m * m * (m - 1) != nodes) throw seidel::Error("a hierarchy with blocks of 3 is no clamped cube");
  const Kokkos::View<double**, Space::memory_space> points("points", nodes, 3);
  const auto host = Kokkos::create_mirror_view(points);
  for (std::int64_t node = 0; node < nodes; ++node) {
    const std::int64_t point[] = {node / m / m, node / m % m, node % m};
    for (int axis = 0; axis < 3; ++axis) host(node, axis) = static_cast<double>(point[axis]);
  }
  Kokkos::deep_copy(points, host);
  return seidel::rigid_motions(Space(), points);
}

class Contest {
 public:
  explicit Contest(const std::string& name) : name_(name) {
    const MatrixSet set(name);
    A_ = set.load(set.members[0]);
    b_ = random_vector(A_.num_rows, 1);
    if (set.kind != MatrixSet::Kind::hierarchy) return;
    std::ifstream(name + "/block_sizes") >> block_size_;
    if (block_size_ == 3) options_.near_null_vectors = motions_of_cube(A_.num_rows / 3);
    levels_.resize(set.members.size() + 1);
    for (std::size_t k = 0; k < levels_.size(); ++k) {
      levels_[k].A = read_binary_csr(name + "/A" + std::to_string(k));
      if (k < set.members.size()) levels_[k].P = read_binary_csr(name + "/P" + std::to_string(k));
    }
  }

  void run(bool is_alone) const {
    const auto aggregate = [&] { return seidel::Multigrid<>(space_, A_, options_); };
    std::vector<Contender> contenders{own("aggregation", aggregate)};
    const HostSystem system = runs_on_host && !is_alone ? host_system() : HostSystem();
    if (!is_alone && !levels_.empty())
      contenders.push_back(own("given levels", [&] { return seidel::Multigrid<>(space_, levels_); }));
    if (!is_alone && !runs_on_host)
      contenders.push_back(own("one level", [&] { return seidel::GaussSeidel<>(space_, A_); }));
    if (!is_alone && runs_on_host) {
      for (const auto& peers : {amgcl_contenders(system), hypre_contenders(system)})
        contenders.insert(contenders.end(), peers.begin(), peers.end());
    }
    std::cout << "\n| " << name_ << ", " << A_.num_rows
              << " rows | setup, ms | solve, ms | total, ms | iterations | complexity "
                 "|\n|---|---|---|---|---|---|\n"
              << std::fixed;
    double first = 0;
    for (const Contender& contender : contenders) print(contender, first);
    std::cout << "\nSetup holds at most " << std::setprecision(1) << peak_bytes(aggregate) / 1e6 << " MB."
              << std::endl;
  }

 private:
  template <class Build>
  Contender own(const std::string& title, const Build& build) const {
    return {title, [this, build] {
              Outcome outcome;
              decltype(build()) preconditioner;
              const Vector x("x", A_.num_rows);
              outcome.setup = milliseconds([&] { preconditioner = build(); });
              outcome.solve = milliseconds([&] {
                outcome.iterations = seidel::cg(space_, x, A_, b_, preconditioner, {tolerance}).iterations;
              });
              if constexpr (std::is_same_v<decltype(preconditioner), seidel::Multigrid<>>)
                outcome.complexity = preconditioner.operator_complexity();
              outcome.x = as_vector(x);
              return outcome;
            }};
  }

  HostSystem host_system() const {
    HostSystem system{as_vector(A_.row_map), as_vector(A_.entries), as_vector(A_.values), as_vector(b_),
                      block_size_};
    for (std::size_t k = 0; options_.near_null_vectors && k < options_.near_null_vectors->size(); ++k)
      system.rigid_motions.push_back((*options_.near_null_vectors)(k / 6, k % 6));
    return system;
  }

  /// The median of five runs by their totals, or one run if it takes 2.5 times as long as the `first` of all.
  void print(const Contender& contender, double& first) const {
    std::vector<Outcome> runs;
    const auto total = [](const Outcome& outcome) { return outcome.setup + outcome.solve; };
    runs.push_back(contender.run());
    if (first == 0) first = total(runs[0]);
    while (runs.size() < 5 && total(runs[0]) < 2.5 * first) runs.push_back(contender.run());
    std::sort(runs.begin(), runs.end(), [&](const auto& a, const auto& b) { return total(a) < total(b); });
    const Outcome& run = runs[runs.size() / 2];
    const double left = seidel::residual_norm(space_, A_, on_device(run.x), b_) / seidel::norm2(space_, b_);
    const bool is_solved = left <= 2 * tolerance;
    if (!is_solved && contender.name == "aggregation")
      throw seidel::Error("aggregation did not solve " + name_);
    std::cout << "| " << contender.name << (is_solved ? "" : " (not solved)") << " | " << std::setprecision(1)
              << run.setup << " | " << run.solve << " | " << total(run) << " | " << run.iterations << " | ";
    if (run.complexity > 0) std::cout << std::setprecision(2) << run.complexity;
    std::cout << " |" << std::endl;
  }

  std::string name_;
  Space space_;
  seidel::CsrMatrix<> A_;
  Vector b_;
  int block_size_ = 1;
  seidel::Multigrid<>::Options options_;
  std::vector<seidel::MultigridLevel<>> levels_;
};

}  // namespace
}  // namespace aggregation

int main(int argc, char** argv) try {
  std::vector<std::string> names;
  bool is_alone = false;
  CLI::App app("Times setup and solve with smoothed aggregation.", "seidel_perf_aggregation");
  app.add_option("MATRICES", names, "Folders of hierarchies, Matrix Market files or model problems.")
      ->required();
  app.add_flag("--alone", is_alone, "Leave out all other contenders.");
  CLI11_PARSE(app, argc, argv);
  aggregation::with_hypre_ranks([&] {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    print_machine();
    for (const std::string& name : names) aggregation::Contest(name).run(is_alone);
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_aggregation: " << error.what() << '\n';
  return 1;
}
