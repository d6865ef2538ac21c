// One symmetric sweep against one SpMV, beside Kokkos Kernels. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <seidel/seidel.hpp>
#include "baseline_spmv.hpp"
#include "checks.hpp"
#include "kokkos_kernels_peers.hpp"
#include "prebuilt/smoothers.hpp"
#include "sequential.hpp"
#include "workloads.hpp"
#ifdef KOKKOS_ENABLE_CUDA
#include "triangular_solves.hpp"
#endif

namespace {

class Workload {
 public:
  explicit Workload(const std::string& name)
      : A_(seidel::is_model_problem(name) ? seidel::model_problem(space_, name)
                                          : seidel::MatrixMarketFile(name).sparse(space_)),
        b_(random_vector(A_.num_rows, 1)),
        x_("x", A_.num_rows) {
    if (A_.num_rows != A_.num_cols) throw seidel::Error(name + ": the matrix is not square");
    std::cout << '\n' << name << ": " << A_.num_rows << " rows, " << A_.values.size() << " nonzeros\n";
    std::printf("  %-24s %10s %8s %10s %8s %10s\n", "", "ms", "/ SpMV", "setup ms", "CG its", "CG ms");
  }

  void measure_spmv() {
    const Vector expected("A b", A_.num_rows);
    spmv_time_ = time_baseline_spmv(expected, A_, b_);
    print(baseline_spmv_name, spmv_time_);
    print("Seidel SpMV", median_milliseconds([&] { seidel::spmv(space_, x_, A_, b_); }));
    require_close("Seidel's SpMV", x_, expected);
  }

  void measure_seidel(const std::string& method) {
    const std::string parameters = "method=" + method;
    // The first setup loads the kernels, which the timed one should not pay for.
    seidel::AnySmoother<> smoother(space_, A_, parameters);
    smoother = {};
    const double setup = milliseconds([&] { smoother = seidel::AnySmoother<>(space_, A_, parameters); });
    measure_smoother("Seidel " + method, setup,
                     [&](const Vector& z, const Vector& r) { smoother.precondition(space_, z, r); });

    Sequential expected(A_, b_);
    const auto check = [&](const std::string& what) {
      if (method == "two-stage") {
        expected.sweep_in_two_stages();
      } else {
        expected.sweep(smoother.order());
      }
      require_close("Seidel's " + method + " sweep " + what, x_, expected.x());
    };
    smoother.precondition(space_, x_, b_);
    check("from zero");
    smoother.apply(space_, x_, b_);
    check("from x");

    print("  from x", median_milliseconds([&] { smoother.apply(space_, x_, b_); }));
    print("  update_values", median_milliseconds([&] { smoother.update_values(space_, A_); }));
    has_long_rows_ = smoother.num_long_rows() > 0;
    const auto crs_bytes = static_cast<double>(12 * A_.values.size() + 4 * A_.row_map.size());
    std::cout << "    " << smoother.num_colors() << " colors, " << smoother.num_levels() << " levels, "
              << smoother.num_long_rows() << " long rows, "
              << static_cast<double>(smoother.bytes()) / crs_bytes << " times the CRS arrays' memory\n";
  }

  void measure_triangular_solves() const {
#ifdef KOKKOS_ENABLE_CUDA
    print("cuSPARSE SpSV, L + U", time_triangular_solves(x_, A_, b_));
    Sequential expected(A_, b_);
    for (int row = 0; row < A_.num_rows; ++row) expected.relax(row);
    require_close("cuSPARSE's triangular solve", x_, expected.x());
#endif
  }

  void measure_peer(const Peer& peer) {
    if (has_long_rows_ && !peer.takes_long_rows) {
      std::printf("  %-24s not run: long rows\n", peer.name.c_str());
      return;
    }
    Precondition precondition;
    const double setup = milliseconds([&] { precondition = peer.set_up(A_.row_map, A_.entries, A_.values); });
    measure_smoother(peer.name, setup, precondition);
  }

 private:
  void print(const std::string& name, double time, const char* end = "\n") const {
    std::printf("  %-24s %10.4f %8.2f%s", name.c_str(), time, time / spmv_time_, end);
  }

  /// The solve, judged by its true residual, is also the check of a peer's sweep.
  void measure_smoother(const std::string& name, double setup, const Precondition& precondition) {
    print(name, median_milliseconds([&] { precondition(x_, b_); }), "");
    Kokkos::deep_copy(x_, 0.0);
    seidel::SolveOptions options;
    options.max_iterations = 2000;
    seidel::SolveResult result;
    const double solve = milliseconds([&] {
      result = seidel::cg(
          space_, x_, A_, b_, [&](const Space&, const Vector& z, const Vector& r) { precondition(z, r); },
          options);
    });
    std::printf(" %10.1f %8d %10.1f %s\n", setup, result.iterations, solve,
                result.converged() ? "" : result.message.c_str());
  }

  Space space_;
  seidel::CsrMatrix<> A_;
  Vector b_, x_;
  double spmv_time_ = 0;
  bool has_long_rows_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> names = standard_workloads();
  const std::vector<std::string> all_methods{"auto", "multicolor", "natural", "cluster", "two-stage"};
  std::vector<std::string> methods{"auto", "natural", "cluster", "two-stage"};
  bool no_peers = false;
  CLI::App app("Times a symmetric Gauss-Seidel sweep against an SpMV.", "seidel_perf_sweep");
  app.add_option("MATRIX", names, "Model problems or real Matrix Market files (default: the six workloads)");
  app.add_option("--methods", methods, "Seidel's, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(all_methods))
      ->capture_default_str();
  app.add_flag("--no-peers", no_peers, "Leave out Kokkos Kernels and the triangular solves");
  CLI11_PARSE(app, argc, argv);

  print_machine();
  for (const std::string& name : names) {
    Workload workload(name);
    workload.measure_spmv();
    for (const std::string& method : methods) workload.measure_seidel(method);
    if (no_peers) continue;
    workload.measure_triangular_solves();
    for (const Peer& peer : kokkos_kernels_peers()) workload.measure_peer(peer);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_sweep: " << error.what() << '\n';
  return 1;
}
