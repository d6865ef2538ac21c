// One symmetric sweep against one SpMV, beside Kokkos Kernels. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <seidel/seidel.hpp>
#include "baseline_spmv.hpp"
#include "checks.hpp"
#include "kokkos_kernels_peers.hpp"
#include "workloads.hpp"

namespace {

/// One symmetric sweep from x, row by row in the smoother's order.
template <class HostVector>
void sweep_sequentially(const seidel::GaussSeidel<>& smoother, const HostVector& x,
                        const seidel::CsrMatrix<>& A, const Vector& device_b) {
  const auto row_map = on_host(A.row_map);
  const auto entries = on_host(A.entries);
  const auto values = on_host(A.values);
  const auto order = on_host(smoother.order());
  const auto b = on_host(device_b);
  for (std::int64_t step = 0; step < 2 * A.num_rows; ++step) {
    const int row = order(step < A.num_rows ? step : 2 * A.num_rows - 1 - step);
    double sum = 0;
    double diagonal = 0;
    for (int k = row_map(row); k < row_map(row + 1); ++k) {
      sum += values(k) * x(entries(k));
      if (entries(k) == row) diagonal += values(k);
    }
    x(row) += (b(row) - sum) / diagonal;
  }
}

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

  void measure_seidel() {
    seidel::GaussSeidel<> smoother(space_,
                                   A_);  // loads the kernels, which the timed setup should not pay for
    smoother = {};
    const double setup = milliseconds([&] { smoother = seidel::GaussSeidel<>(space_, A_); });
    measure_smoother("Seidel from zero", setup,
                     [&](const Vector& z, const Vector& r) { smoother.precondition(space_, z, r); });

    const Kokkos::View<double*, Kokkos::HostSpace> expected("expected", A_.num_rows);
    smoother.precondition(space_, x_, b_);
    sweep_sequentially(smoother, expected, A_, b_);
    require_close("Seidel's sweep from zero", x_, expected);
    smoother.apply(space_, x_, b_);
    sweep_sequentially(smoother, expected, A_, b_);
    require_close("Seidel's sweep from x", x_, expected);

    print("Seidel from x", median_milliseconds([&] { smoother.apply(space_, x_, b_); }));
    print("Seidel update_values", median_milliseconds([&] { smoother.update_values(space_, A_); }));
    has_long_rows_ = smoother.num_long_rows() > 0;
    const auto crs_bytes = static_cast<double>(12 * A_.values.size() + 4 * A_.row_map.size());
    std::cout << "  Seidel: " << smoother.num_colors() << " colors, " << smoother.num_long_rows()
              << " long rows, " << static_cast<double>(smoother.bytes()) / crs_bytes
              << " times the CRS arrays' memory\n";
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
  bool no_peers = false;
  CLI::App app("Times a symmetric Gauss-Seidel sweep against an SpMV.", "seidel_perf_sweep");
  app.add_option("MATRIX", names, "Model problems or real Matrix Market files (default: the six workloads)");
  app.add_flag("--no-peers", no_peers, "Leave out Kokkos Kernels");
  CLI11_PARSE(app, argc, argv);

  print_machine();
  for (const std::string& name : names) {
    Workload workload(name);
    workload.measure_spmv();
    workload.measure_seidel();
    if (no_peers) continue;
    for (const Peer& peer : kokkos_kernels_peers()) workload.measure_peer(peer);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_sweep: " << error.what() << '\n';
  return 1;
}
