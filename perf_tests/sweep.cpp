// One symmetric sweep against one SpMV, beside its peers. docs/performance.md has the method.
#include <benchmark/benchmark.h>
#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>
#include "sweep_contenders.hpp"

namespace {

/// Registers the benchmarks, and holds the one workload that is in memory.
class Suite {
 public:
  using Measure = std::function<Figures(Workload&)>;

  int max_iterations = 2000;
  bool has_failed = false;

  void add_triad() {
    add("triad", [this](benchmark::State& state) { report(state, triad(), 0); });
  }

  void add(const std::string& matrix, const std::string& contender, const Measure& measure) {
    add(matrix + "/" + contender, [this, matrix, measure](benchmark::State& state) {
      if (!workload_ || workload_->name != matrix) {
        workload_.reset();
        workload_ = std::make_unique<Workload>(matrix);
        workload_->max_iterations = max_iterations;
      }
      report(state, measure(*workload_), workload_->spmv_time());
    });
  }

 private:
  /// A benchmark's one iteration reports the median of its own fenced runs.
  void add(const std::string& name, const std::function<void(benchmark::State&)>& run) {
    const auto guarded = [this, run](benchmark::State& state) {
      while (state.KeepRunning()) {
        try {
          run(state);
        } catch (const std::exception& error) {
          has_failed = true;
          state.SkipWithError(error.what());
        }
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), guarded)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }

  const Figures& triad() {
    if (triad_.time == 0) triad_ = measure_triad();
    return triad_;
  }

  void report(benchmark::State& state, const Figures& figures, double spmv_time) {
    if (figures.spmv_time > 0) spmv_time = figures.spmv_time;
    state.SetIterationTime(figures.time / 1e3);
    state.SetLabel(figures.remark);
    const double rate = figures.time > 0 ? figures.bytes / figures.time : 0;
    state.counters = {{"over_spmv", spmv_time > 0 ? figures.time / spmv_time : 0},
                      {"GB_per_s", rate / 1e6},
                      {"of_triad", rate * triad().time / triad().bytes},
                      {"colors", figures.colors},
                      {"cg_steps", figures.iterations},
                      {"setup_ms", figures.setup},
                      {"solved_ms", figures.solve > 0 ? figures.setup + figures.solve : 0},
                      {"memory", figures.memory},
                      {"peak", figures.peak}};
  }

  std::unique_ptr<Workload> workload_;
  Figures triad_;
};

void add_seidel(Suite& suite, const std::string& matrix, const std::string& method) {
  const std::string name = "Seidel " + method;
  suite.add(matrix, name, [=](Workload& w) { return w.from_zero(method); });
  suite.add(matrix, name + ", from x", [=](Workload& w) { return w.from_x(method); });
  if (method != "auto") return;
  suite.add(matrix, name + ", update_values", [=](Workload& w) { return w.update_values(method); });
  suite.add(matrix, name + ", 8 columns", [=](Workload& w) { return w.eight_columns(method); });
}

void add_peers(Suite& suite, const std::string& matrix) {
  suite.add(matrix, "Sequential, on the host", &Workload::sequential);
#ifdef KOKKOS_ENABLE_CUDA
  suite.add(matrix, "cuSPARSE SpSV, L + U", &Workload::triangular_solves);
#endif
  for (const Peer& peer : kokkos_kernels_peers()) {
    suite.add(matrix, peer.name, [=](Workload& w) { return w.peer(peer); });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Suite suite;
  std::vector<std::string> matrices, methods{"auto", "natural", "cluster", "two-stage"};
  bool no_peers = false, guards = false;
  CLI::App app("Times a symmetric Gauss-Seidel sweep against an SpMV.", "seidel_perf_sweep");
  app.add_option("MATRIX", matrices,
                 "Model problems, real Matrix Market files, or tridiagonal:, arrow: or dense:ROWS, each "
                 "perhaps after shuffled: or "
                 "weighted: (default: the six workloads)");
  app.add_flag("--guards", guards,
               "Add the six shuffled, mesh with varying values, and a tridiagonal matrix");
  app.add_option("--methods", methods, "Seidel's, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"auto", "multicolor", "natural", "cluster", "two-stage"}))
      ->capture_default_str();
  app.add_flag("--no-peers", no_peers, "Leave out all but Seidel and the SpMV");
  app.add_option("--max-iterations", suite.max_iterations, "For CG; 0 leaves out the solves")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  app.footer(
      "Google Benchmark's options work too, such as --benchmark_filter=REGEX and --benchmark_out=FILE.json.");
  // Google Benchmark would answer --help itself.
  if (std::none_of(argv, argv + argc, [](const std::string& word) { return word == "--help"; })) {
    benchmark::Initialize(&argc, argv);
  }
  CLI11_PARSE(app, argc, argv);
  if (matrices.empty() && !guards) matrices = standard_workloads();
  for (const std::string& name : guards ? guard_workloads() : std::vector<std::string>())
    matrices.push_back(name);

  suite.add_triad();
  for (const std::string& matrix : matrices) {
    suite.add(matrix, baseline_spmv_name, &Workload::baseline_spmv);
    suite.add(matrix, "Seidel SpMV", &Workload::seidel_spmv);
    for (const std::string& method : methods) add_seidel(suite, matrix, method);
    if (!no_peers) add_peers(suite, matrix);
  }
  print_machine();
  benchmark::ConsoleReporter table(benchmark::ConsoleReporter::OO_Tabular);
  const std::size_t count = benchmark::RunSpecifiedBenchmarks(&table);
  return suite.has_failed || count == 0 ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_sweep: " << error.what() << '\n';
  return 1;
}
