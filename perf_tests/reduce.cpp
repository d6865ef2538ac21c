// Seidel's reductions beside Kokkos Kernels, cuBLAS and CUB. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <seidel/io/model_problems.hpp>
#include <seidel/reduce/exact.hpp>
#include <seidel/reduce/segments.hpp>
#include <seidel/reduce/vectors.hpp>
#include "checks.hpp"
#include "reduction_peers.hpp"
#include "timing.hpp"
#include "workloads.hpp"

namespace {

/// Times the contenders in turns, so that drift in the machine touches all alike, and prints each
/// beside the fastest of the first `references`. Contenders that wait for their result need no fence.
void compare(const std::string& title, const std::vector<ReductionPeer>& contenders, std::size_t references) {
  std::vector<std::function<void()>> runs;
  runs.reserve(contenders.size());
  for (const ReductionPeer& contender : contenders) runs.emplace_back(contender.run);
  const std::vector<double> times = median_milliseconds_in_turns(runs);
  const double reference = *std::min_element(
      times.begin(), times.begin() + std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(references)));
  for (std::size_t k = 0; k < times.size(); ++k) {
    std::printf("  %-14s %-28s %10.2f us %7.2f\n", k == 0 ? title.c_str() : "", contenders[k].name.c_str(),
                1e3 * times[k], times[k] / reference);
  }
}

void require_results(const std::vector<ReductionPeer>& contenders, double expected, double scale) {
  for (const ReductionPeer& contender : contenders) {
    const bool is_close = std::abs(contender.run() - expected) <= 1e-10 * scale;
    if (!is_close) throw seidel::Error(contender.name + " has a wrong result");
  }
}

void compare_with_peers(const std::string& title, std::vector<ReductionPeer> peers,
                        const std::function<double()>& ours, double expected, double scale) {
  const std::size_t count = peers.size();
  peers.push_back({count > 0 ? "Seidel" : "Seidel (no peer)", ours});
  // On CUDA, Seidel returns when its result has arrived, a little before a fence would.
  if (!runs_on_host) {
    peers.push_back({"Seidel, and then a fence", [&] {
                       const double result = ours();
                       Space().fence();
                       return result;
                     }});
  }
  require_results(peers, expected, scale);
  compare(title, peers, count);
}

void measure_vectors(std::int64_t n) {
  const Space space;
  const Vector x = random_vector(n, 1);
  const Vector y = random_vector(n, 2);
  const Vector wide = random_vector(n, 3, 100);
  const double x_norm = std::sqrt(seidel::exact_dot(space, x, x).value());
  const double y_norm = std::sqrt(seidel::exact_dot(space, y, y).value());
  const double xy = seidel::exact_dot(space, x, y).value();
  const auto dot = [&] { return seidel::dot(space, x, y); };
  std::cout << '\n' << n << " entries\n";
  compare_with_peers("dot", dot_peers(x, y), dot, xy, x_norm);
  compare_with_peers(
      "norm2", norm2_peers(x), [&] { return seidel::norm2(space, x); }, x_norm, x_norm);

  const ReductionPeer fused{"dot and two norms, fused", [&] {
                              namespace op = seidel::op;
                              const auto [d, a, b] =
                                  seidel::reduce(space, op::dot(x, y), op::norm2(x), op::norm2(y));
                              return d + a + b;
                            }};
  require_results({fused}, xy + x_norm + y_norm, x_norm);
  const char* const spans = "exact, x spans 100 bits";
  const ReductionPeer wide_dot{spans, [&] { return seidel::exact_dot(space, wide, y).value(); }};
  const ReductionPeer wide_sum{spans, [&] { return seidel::exact_sum(space, wide).value(); }};
  require_results({wide_dot}, seidel::dot(space, wide, y), seidel::norm2(space, wide));
  require_results({wide_sum}, seidel::sum(space, wide), seidel::norm2(space, wide));
  compare(
      "dot",
      {{"default", dot}, fused, {"exact", [&] { return seidel::exact_dot(space, x, y).value(); }}, wide_dot},
      1);

  std::vector<ReductionPeer> sums{{"default", [&] { return seidel::sum(space, x); }},
                                  {"exact", [&] { return seidel::exact_sum(space, x).value(); }}};
  require_results(sums, sums[1].run(), x_norm);
  sums.push_back(wide_sum);
  compare("sum", sums, 1);
}

void measure_row_sums(const std::string& name) {
  const Space space;
  const auto A = seidel::model_problem(space, name);
  const Vector values = random_vector(static_cast<std::int64_t>(A.values.size()), 4);
  const Vector ours("ours", A.num_rows);
  const Vector theirs("theirs", A.num_rows);
  const ReductionPeer peer = segmented_sum_peer(theirs, A.row_map, values);
  const auto run_theirs = [&] { return peer.run(), space.fence(), 0.0; };
  const auto run_ours = [&] {
    seidel::reduce_segments(space, ours, A.row_map, seidel::op::sum(values));
    return space.fence(), 0.0;
  };
  compare(name, {{peer.name, run_theirs}, {"Seidel", run_ours}}, 1);
  require_close("Seidel's row sums", ours, theirs);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::int64_t> sizes{1000, 100000, 10000000, runs_on_host ? 40000000 : 200000000};
  std::vector<std::string> matrices = standard_workloads();
  CLI::App app("Times reductions. The last column is the ratio to the fastest peer, or to the default.",
               "seidel_perf_reduce");
  app.add_option("--sizes", sizes, "Vector lengths")->check(CLI::Range(1, 2000000000));
  app.add_option("--matrices", matrices, "Model problems whose rows are summed");
  CLI11_PARSE(app, argc, argv);

  print_machine();
  for (const std::int64_t n : sizes) measure_vectors(n);
  std::cout << "\nrow sums\n";
  for (const std::string& name : matrices) measure_row_sums(name);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_reduce: " << error.what() << '\n';
  return 1;
}
