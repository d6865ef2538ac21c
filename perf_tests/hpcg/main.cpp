// HPCG's problem, solved by CG with its V-cycle. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "on_peer.hpp"
#include "on_seidel.hpp"

namespace {

struct Arguments {
  int size = 32, levels = 4, iterations = 50, repeats = 1;
  double tolerance = 0;
  std::string method = "auto", color_order = "descending";
  bool json = false, listing = false;
};

/// "KK two-stage" is kk-two-stage.
std::string method_name(const Peer& peer) {
  std::string name = "kk" + peer.name.substr(2);
  std::replace(name.begin(), name.end(), ' ', '-');
  return name;
}

class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        levels_(make_levels(arguments.size, arguments.levels)),
        b_("b", levels_[0].A.num_rows),
        x_("x", b_.size()) {
    Kokkos::deep_copy(x_, 1.0);
    seidel::spmv(space_, b_, levels_[0].A, x_);
    initial_norm_ = seidel::norm2(space_, b_);
  }

  nlohmann::ordered_json operator()() {
    residuals_.clear();
    Kokkos::deep_copy(x_, 0.0);
    const std::vector<Peer> peers = kokkos_kernels_peers();
    const auto peer = std::find_if(peers.begin(), peers.end(),
                                   [&](const Peer& each) { return method_name(each) == arguments_.method; });
    peer == peers.end() ? solve_on_seidel() : solve_on(*peer);
    return {{"size", arguments_.size},
            {"levels", arguments_.levels},
            {"method", arguments_.method},
            {"backend", Space::name()},
            {"initial_norm", initial_norm_},
            {"iterations", residuals_.size()},
            {"residuals", residuals_},
            {"relative_residual", seidel::residual_norm(space_, levels_[0].A, x_, b_) / initial_norm_},
            {"setup_seconds", setup_ / 1e3},
            {"solve_seconds", solve_ / 1e3}};
  }

 private:
  void solve_on_seidel() {
    const bool has_colors =
        arguments_.method == "auto" || arguments_.method == "multicolor" || arguments_.method == "cluster";
    const std::string smoother =
        "method=" + arguments_.method + (has_colors ? " color_order=" + arguments_.color_order : "");
    const auto levels = multigrid_levels(levels_, smoother);
    seidel::Multigrid<> multigrid;
    setup_ = milliseconds([&] { multigrid = {space_, levels}; });
    if (arguments_.listing) std::cerr << multigrid;
    seidel::SolveOptions options{arguments_.tolerance, arguments_.iterations};
    options.monitor = [&](int /*iteration*/, double estimate) { residuals_.push_back(estimate); };
    solve_ = milliseconds([&] { seidel::cg(space_, x_, levels_[0].A, b_, multigrid, options); });
  }

  void solve_on(const Peer& peer) {
    PeerCycle cycle(levels_);
    setup_ = milliseconds([&] { cycle.set_up(peer); });
    solve_ = milliseconds([&] {
      textbook_cg(x_, cycle.multiply(), b_, std::ref(cycle), arguments_.tolerance, arguments_.iterations,
                  [&](double norm) { residuals_.push_back(norm / initial_norm_); });
    });
  }

  const Arguments& arguments_;
  Space space_;
  std::vector<Level> levels_;
  Vector b_, x_;
  double initial_norm_ = 0, setup_ = 0, solve_ = 0;
  std::vector<double> residuals_;
};

void declare_options(CLI::App& app, Arguments& to) {
  std::vector<std::string> methods = seidel::detail::method_keys();
  methods.erase(std::find(methods.begin(), methods.end(), "block"));  // this matrix has no blocks
  for (const Peer& peer : kokkos_kernels_peers()) methods.push_back(method_name(peer));
  app.option_defaults()->always_capture_default();
  app.add_option("--size", to.size, "The grid's width")->check(CLI::Range(1, 424));
  app.add_option("--levels", to.levels, "Of the V-cycle")->check(CLI::Range(1, 8));
  app.add_option("--method", to.method, "The smoother; the kk ones are Kokkos Kernels'")
      ->check(CLI::IsMember(methods));
  app.add_option("--color-order", to.color_order, "Of Seidel's colors")
      ->check(CLI::IsMember({"ascending", "descending"}));
  app.add_option("--iterations", to.iterations, "The most")->check(CLI::PositiveNumber);
  app.add_option("--tolerance", to.tolerance, "Stop at this relative residual")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--repeats", to.repeats, "Set up and solve this often, and report the last")
      ->check(CLI::PositiveNumber);
  app.add_flag("--listing", to.listing, "Print Seidel's levels on stderr");
  app.add_flag("--json", to.json, "Print the summary as JSON");
}

}  // namespace

int main(int argc, char** argv) try {
  // Some versions of Kokkos print their warnings on stdout, amid the JSON.
  std::string quiet = "--kokkos-disable-warnings";
  std::vector<char*> words(argv, argv + argc + 1);
  words.insert(words.begin() + 1, quiet.data());
  ++argc;
  argv = words.data();
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Arguments arguments;
  CLI::App app("Solves HPCG's problem by CG with a V-cycle.", "seidel_hpcg");
  declare_options(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (const int factor = 1 << (arguments.levels - 1); arguments.size % factor != 0)
    seidel::detail::fail("--size", arguments.levels, " levels need a multiple of ", factor, ", not ",
                         arguments.size);

  Run run(arguments);
  nlohmann::ordered_json report;
  for (int k = 0; k < arguments.repeats; ++k) report = run();
  if (arguments.json) {
    std::cout << report.dump(2) << '\n';
  } else {
    for (const auto& item : report.items()) std::cout << item.key() << ": " << item.value() << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_hpcg: " << error.what() << '\n';
  return 2;
}
