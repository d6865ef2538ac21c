// How each method's setup, sweep and memory grow with the matrix. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <seidel/reduce/vectors.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "guards.hpp"
#include "peak_memory.hpp"
#include "prebuilt/smoothers.hpp"
#include "timing.hpp"

namespace {

/// Setup, a sweep from zero, and the peak of the Views, each for one entry of the matrix.
using Costs = std::array<double, 3>;

Costs costs_of(const seidel::CsrMatrix<>& A, const std::string& method) {
  const std::string keys = "method=" + method + (method == "block" ? " block_size=2" : "");
  const Vector b = random_vector(A.num_rows, 1), x("x", A.num_rows), residual("residual", A.num_rows);
  seidel::AnySmoother<> smoother;
  double bytes = 0;
  const double setup = median_of_three([&] { smoother = {}; },
                                       [&] { bytes = peak_bytes([&] {
                                               smoother = {Space(), A, keys};
                                             }); });
  const double sweep = median_milliseconds([&] { smoother.precondition(Space(), x, b); });
  smoother.precondition_with_residual(Space(), x, b, residual);
  const double error = seidel::norm2(Space(), residual) - seidel::residual_norm(Space(), A, x, b);
  if (!(std::abs(error) < 1e-8 * seidel::norm2(Space(), b)))
    throw seidel::Error(method + " gave the wrong residual");
  const auto entries = static_cast<double>(A.values.size());
  return {setup / entries, sweep / entries, bytes / entries};
}

std::vector<std::string> standard_pairs() {
  if (runs_on_host) {
    return {"hpcg:64",
            "hpcg:136",
            "poisson:96",
            "poisson:206",
            "blocks:32",
            "blocks:68",
            "mesh:72",
            "mesh:154",
            "circuit:1000",
            "circuit:3162",
            "tridiagonal:2000000",
            "tridiagonal:20000000",
            "arrow:2000000",
            "arrow:20000000",
            "dense:2500",
            "dense:7906"};
  }
  return {"hpcg:80",
          "hpcg:172",
          "poisson:120",
          "poisson:258",
          "blocks:40",
          "blocks:86",
          "mesh:96",
          "mesh:206",
          "circuit:1200",
          "circuit:3794",
          "tridiagonal:3000000",
          "tridiagonal:30000000",
          "arrow:3000000",
          "arrow:30000000",
          "dense:3200",
          "dense:10120"};
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> pairs = standard_pairs();
  std::vector<std::string> methods{"auto",  "multicolor", "natural", "cluster",
                                   "block", "two-stage",  "jacobi",  "chebyshev"};
  CLI::App app("Compares each method's costs on a small and a large matrix.", "seidel_perf_scaling");
  app.add_option("MATRIX", pairs, "Pairs of them, named as for seidel_perf_sweep, with even numbers of rows");
  app.add_option("--methods", methods, "Separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  if (pairs.size() % 2 != 0) throw seidel::Error("give a small and a large matrix for each pair");
  print_machine();
  std::printf("Setup; sweep; memory of the large over the small, scaled to ten times the entries\n\n| |");
  for (const std::string& method : methods) std::printf(" %s |", method.c_str());
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    const auto small = matrix_named(pairs[k]), large = matrix_named(pairs[k + 1]);
    std::printf("\n| %s, %s |", pairs[k].c_str(), pairs[k + 1].c_str());
    for (const std::string& method : methods) {
      const Costs less = costs_of(small, method), more = costs_of(large, method);
      std::printf(" %.1f; %.1f; %.1f |", 10 * more[0] / less[0], 10 * more[1] / less[1],
                  10 * more[2] / less[2]);
      std::cout.flush();
    }
  }
  std::cout << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_scaling: " << error.what() << '\n';
  return 1;
}
