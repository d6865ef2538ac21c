// How each method's setup, sweep and memory grow with the matrix. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <seidel/reduce/vectors.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "guards.hpp"
#include "peak_memory.hpp"
#include "timing.hpp"

namespace {

/// A method on one matrix.
class Trial {
 public:
  Trial(const seidel::CsrMatrix<>& A, const std::string& method)
      : A_(A),
        keys_("method=" + method + (method == "block" ? " block_size=2" : "")),
        b_(random_vector(A.num_rows, 1)),
        x_("x", A.num_rows) {}

  void set_up() {
    smoother_ = {};
    setups_.push_back(milliseconds([&] { bytes_ = peak_bytes([&] { smoother_ = {Space(), A_, keys_}; }); }));
  }

  void sweep() {
    smoother_.precondition(Space(), x_, b_);
    Space().fence();
  }

  void check() {
    const Vector residual("residual", A_.num_rows);
    smoother_.precondition_with_residual(Space(), x_, b_, residual);
    const double error = seidel::norm2(Space(), residual) - seidel::residual_norm(Space(), A_, x_, b_);
    if (!(std::abs(error) < 1e-8 * seidel::norm2(Space(), b_)))
      throw seidel::Error(keys_ + " gave the wrong residual");
  }

  double setup_milliseconds() const { return median(setups_); }
  double bytes() const { return bytes_; }

 private:
  seidel::CsrMatrix<> A_;
  std::string keys_;
  Vector b_, x_;
  seidel::AnySmoother<> smoother_;
  std::vector<double> setups_;
  double bytes_ = 0;
};

/// The two take turns, so that a machine's slow spells hit both.
void compare(const seidel::CsrMatrix<>& small, const seidel::CsrMatrix<>& large, const std::string& method,
             int setups, bool shows_times) {
  Trial less(small, method), more(large, method);
  for (int turn = 0; turn < setups; ++turn) {
    less.set_up();
    more.set_up();
  }
  const auto sweeps = median_milliseconds_in_turns({[&] { less.sweep(); }, [&] { more.sweep(); }});
  less.check();
  more.check();
  const double scale =
      10 * static_cast<double>(small.values.size()) / static_cast<double>(large.values.size());
  std::printf(" %.1f; %.1f; %.1f", scale * more.setup_milliseconds() / less.setup_milliseconds(),
              scale * sweeps[1] / sweeps[0], scale * more.bytes() / less.bytes());
  if (shows_times) std::printf(" (%.0f; %.3g)", more.setup_milliseconds(), sweeps[1]);
  std::cout << " |" << std::flush;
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
  std::vector<std::string> methods = seidel::detail::method_keys();
  CLI::App app("Compares each method's costs on a small and a large matrix.", "seidel_perf_scaling");
  app.add_option("MATRIX", pairs, "Pairs of them, named as for seidel_perf_sweep, with even numbers of rows");
  app.add_option("--methods", methods, "Separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  int setups = 3;
  app.add_option("--setups", setups, "How many to take the median of")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  bool shows_times = false;
  app.add_flag("--times", shows_times, "Adds the large matrix's setup and sweep, in milliseconds");
  CLI11_PARSE(app, argc, argv);
  if (pairs.size() % 2 != 0) throw seidel::Error("give a small and a large matrix for each pair");
  print_machine();
  std::printf("Setup; sweep; memory of the large over the small, scaled to ten times the entries\n\n| |");
  for (const std::string& method : methods) std::printf(" %s |", method.c_str());
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    const auto small = matrix_named(pairs[k]), large = matrix_named(pairs[k + 1]);
    std::printf("\n| %s, %s |", pairs[k].c_str(), pairs[k + 1].c_str());
    for (const std::string& method : methods) compare(small, large, method, setups, shows_times);
  }
  std::cout << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_scaling: " << error.what() << '\n';
  return 1;
}
