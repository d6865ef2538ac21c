// Sweeps and setups on the levels of multigrid hierarchies and on folders of matrices, in units of one SpMV.
// docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include "baseline_spmv.hpp"
#include "kokkos_kernels_peers.hpp"
#include "matrix_sets.hpp"
#include "plain_loop.hpp"
#include "ratio_table.hpp"
#include "workloads.hpp"

namespace {

using Smoother = seidel::GaussSeidel<>;

struct Choices {
  Smoother::Options options;
  bool has_loop = true, has_peer = true;
};

Times measure(const seidel::CsrMatrix<>& A, const Choices& choices, Smoother& smoother) {
  const Space space;
  const Vector b = random_vector(A.num_rows, 1), y("y", A.num_rows), z("z", A.num_rows), x("x", A.num_rows);
  const double setup =
      median_of_three([&] { smoother = {}; }, [&] { smoother = Smoother(space, A, choices.options); });
  if (!check_against_plain_loop(smoother, A, b))
    std::cerr << "The next row is not checked: its sweep overflows.\n";
  const Operator spmv = baseline_spmv(A);
  Calls calls{{"SpMV, us", [&] { spmv(y, b); }},
              {"sweep", [&] { smoother.precondition(space, z, b); }},
              {"from x", [&] { smoother.apply(space, x, b); }}};
  if (choices.has_loop) {
    calls.emplace_back("loop", [loop = PlainLoop<double>(A, b)]() mutable {
      std::fill(loop.x.begin(), loop.x.end(), 0);
      loop.sweep_symmetrically([](int row) { return row; });
    });
  }
  const std::vector<Peer> peers = kokkos_kernels_peers();
  if (choices.has_peer && !peers.empty())
    calls.emplace_back(peers[0].name,
                       [&, sweep = peers[0].set_up(A.row_map, A.entries, A.values)] { sweep(z, b); });

  Times times = time_calls(calls);
  times.emplace_back("setup", 1e3 * setup);
  times.emplace_back("update", 1e3 * median_milliseconds([&] { smoother.update_values(space, A); }));
  return times;
}

void report(const std::string& name, const Choices& choices) {
  const MatrixSet set(name);
  Times sums;
  for (const std::filesystem::path& member : set.members) {
    seidel::CsrMatrix<> A;
    try {
      A = set.load(member);
      if (A.num_rows != A.num_cols || A.num_rows == 0)
        throw seidel::Error(member.string() + " is empty or not square");
    } catch (const seidel::Error& error) {
      if (set.kind != MatrixSet::Kind::folder) throw;
      std::cerr << "Left out: " << error.what() << '\n';
      continue;
    }
    Smoother smoother;
    Times times;
    try {
      times = measure(A, choices, smoother);
    } catch (const std::exception& error) {
      throw seidel::Error(member.string() + ": " + error.what());
    }
    if (sums.empty()) print_headings({name, "rows", "entries a row", "colors"}, times);
    print_row(seidel::detail::concat(member.filename().string(), " | ", A.num_rows, " | ",
                                     A.values.size() / A.num_rows, " | ", smoother.num_colors()),
              times);
    sums.resize(times.size());
    for (std::size_t k = 0; k < times.size(); ++k) sums[k].second += times[k].second;
  }
  if (sums.empty()) throw seidel::Error(name + " holds no real square matrix");
  if (set.kind != MatrixSet::Kind::single) print_row("sum | | |", sums);
}

void print_launches() {
  std::cout << "\nThe unit is the " << baseline_spmv_name << ".\n\n";
  for (const auto& cached : seidel::launch::plans())
    std::cout << cached.label << ", size " << cached.size << ": " << cached.plan.explanation << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> names;
  std::string ordering = "auto";
  Choices choices;
  bool explains = false;
  const std::map<std::string, seidel::Ordering> orderings{{"auto", seidel::Ordering::automatic},
                                                          {"multicolor", seidel::Ordering::multicolor},
                                                          {"natural", seidel::Ordering::natural},
                                                          {"cluster", seidel::Ordering::cluster}};
  CLI::App app("Times a symmetric sweep and its setup on each matrix, in units of one SpMV.",
               "seidel_perf_levels");
  app.add_option("MATRICES", names,
                 "A hierarchy's folder, a folder of .mtx files, or a matrix as for seidel_perf_sweep.")
      ->required();
  app.add_option("--ordering", ordering, "Seidel's ordering.")
      ->check(CLI::IsMember(orderings))
      ->capture_default_str();
  app.add_flag("!--no-loop", choices.has_loop, "Leave out the sequential loop on the host.");
  app.add_flag("!--no-peer", choices.has_peer, "Leave out Kokkos Kernels' default Gauss-Seidel.");
  app.add_flag("--explain", explains, "Also print Kokkos' configuration and the launch decisions.");
  CLI11_PARSE(app, argc, argv);
  choices.options.ordering = orderings.at(ordering);
  choices.options.zero_diagonal = seidel::ZeroDiagonal::skip;
  print_machine();
  if (explains) Kokkos::print_configuration(std::cout, true);
  for (const std::string& name : names) report(name, choices);
  if (explains) print_launches();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_levels: " << error.what() << '\n';
  return 1;
}
