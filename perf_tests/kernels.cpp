// The kernels around a sweep: products, block storage, triangular solves and incomplete factors.
// docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <seidel/prepared/prepared_matrix.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/smoother/triangular_solver.hpp>
#include "baseline_spmv.hpp"
#include "kokkos_kernels_products.hpp"
#include "matrix_sets.hpp"
#include "plain_loop.hpp"
#include "ratio_table.hpp"
#include "triangular_peers.hpp"
#include "workloads.hpp"

namespace {

using Matrix = seidel::CsrMatrix<>;

/// A contender whose y is checked against that of the first.
void add_checked(Calls& calls, const std::string& name, const Operator& apply, const Vector& expected,
                 const Vector& x) {
  if (!apply) return;
  const Vector y("y", expected.size());
  apply(calls.empty() ? expected : y, x);
  if (!calls.empty()) require_close(name, y, expected);
  calls.emplace_back(name, [=] { apply(y, x); });
}

Times time_products(const Matrix& A, bool has_peer) {
  const Space space;
  const Vector x = random_vector(A.num_cols, 1), y("y", A.num_rows);
  const seidel::PreparedMatrix full(space, A), single(space, A, {seidel::Precision::single});
  Calls calls;
  add_checked(calls, "SpMV, us", baseline_spmv(A), y, x);
  add_checked(
      calls, "prepared", [&](const Vector& to, const Vector& from) { seidel::spmv(space, to, full, from); },
      y, x);
  add_checked(
      calls, "plain", [&](const Vector& to, const Vector& from) { seidel::spmv(space, to, A, from); }, y, x);
  if (has_peer) add_checked(calls, "KK", kokkos_kernels_spmv(A), y, x);
  const Vector rounded("rounded", A.num_rows);
  calls.emplace_back("single", [&] { seidel::spmv(space, rounded, single, x); });
  calls.back().second();
  require_close("single", rounded, y, 1e-5);
  return time_calls(calls);
}

Times time_blocks(const Matrix& A) {
  const Space space;
  const std::int64_t size = seidel::PreparedMatrix(space, A).stored_block_size();
  if (size == 1) return {};
  seidel::GaussSeidelOptions options;
  options.zero_diagonal = seidel::ZeroDiagonal::skip;
  const seidel::GaussSeidel by_rows(space, A, options);
  options.block_size = size;
  const seidel::GaussSeidel pointwise(space, A, options);
  seidel::BlockGaussSeidelOptions<> block_options{size};
  block_options.singular_block = seidel::SingularBlock::skip;
  const seidel::BlockGaussSeidel by_blocks(space, A, block_options);
  const Vector b = random_vector(A.num_rows, 1), z("z", A.num_rows);
  check_against_plain_loop(pointwise, A, b);
  const Operator spmv = baseline_spmv(A);
  return time_calls({{"SpMV, us", [&] { spmv(z, b); }},
                     {"GaussSeidel with block_size", [&] { pointwise.precondition(space, z, b); }},
                     {"BlockGaussSeidel", [&] { by_blocks.precondition(space, z, b); }},
                     {"GaussSeidel", [&] { by_rows.precondition(space, z, b); }}});
}

Times time_solves(const Matrix& A, bool has_peer) {
  const Space space;
  const Matrix L = triangle_of(A, seidel::TriangularPart::lower);
  const seidel::TriangularSolver solver(space, L);
  const Vector b("b", A.num_rows), x("x", A.num_rows);
  baseline_spmv(L)(b, random_vector(A.num_rows, 1));
  Calls calls;
  add_checked(calls, std::string(baseline_solve_name) + ", us", baseline_lower_solve(L), x, b);
  add_checked(
      calls, "Seidel", [&](const Vector& to, const Vector& from) { solver.solve(space, to, from); }, x, b);
  if (has_peer) add_checked(calls, "KK", kokkos_kernels_lower_solve(L), x, b);
  return time_calls(calls, 3);
}

Times time_factors(const Matrix& A) {
  const Space space;
  const seidel::FactorOptions<int, seidel::DefaultDevice> natural{seidel::Ordering::natural,
                                                                  seidel::SmallPivot::shift},
      automatic{seidel::Ordering::automatic, seidel::SmallPivot::shift};
  seidel::Ilu0 in_order(space, A, {natural}), reordered(space, A, {automatic});
  seidel::Dilu dilu(space, A, {automatic});
  return time_calls({{std::string(baseline_solve_name) + ", us", baseline_ilu0(A)},
                     {"ILU(0), natural", [&] { in_order.update_values(space, A); }},
                     {"ILU(0)", [&] { reordered.update_values(space, A); }},
                     {"DILU", [&] { dilu.update_values(space, A); }}},
                    1);
}

Times time_applications(const Matrix& A) {
  const Space space;
  const seidel::GaussSeidel sweep(space, A, {seidel::Ordering::automatic, seidel::ZeroDiagonal::skip});
  const seidel::Dilu dilu(space, A, {{seidel::Ordering::automatic, seidel::SmallPivot::shift}});
  const seidel::Ilu0 ilu(space, A, {{seidel::Ordering::automatic, seidel::SmallPivot::shift}});
  const Vector b = random_vector(A.num_rows, 1), z("z", A.num_rows);
  return time_calls({{"sweep, us", [&] { sweep.precondition(space, z, b); }},
                     {"DILU", [&] { dilu.precondition(space, z, b); }},
                     {"ILU(0)", [&] { ilu.precondition(space, z, b); }}});
}

/// A hierarchy's transfers only multiply.
std::vector<std::filesystem::path> members_for(const MatrixSet& set, const std::string& part) {
  std::vector<std::filesystem::path> members = set.members;
  for (std::size_t k = 0;
       k < set.members.size() && set.kind == MatrixSet::Kind::hierarchy && part == "products"; ++k) {
    for (const char* name : {"P", "R"}) {
      const auto path = set.members[k].parent_path() / (name + std::to_string(k));
      if (std::filesystem::exists(path)) members.push_back(path);
    }
  }
  return members;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> names, parts{"products", "blocks", "solves", "factors", "applications"};
  std::int64_t least_rows = 1;
  bool has_peer = true;
  const std::map<std::string, std::function<Times(const Matrix&)>> timers{
      {"products", [&](const Matrix& A) { return time_products(A, has_peer); }},
      {"blocks", time_blocks},
      {"solves", [&](const Matrix& A) { return time_solves(A, has_peer); }},
      {"factors", time_factors},
      {"applications", time_applications}};
  CLI::App app("Times products, block sweeps, triangular solves and incomplete factors beside their peers.",
               "seidel_perf_kernels");
  app.add_option("MATRICES", names, "As for seidel_perf_levels.")->required();
  app.add_option("--parts", parts, "Separated by commas.")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(timers))
      ->capture_default_str();
  app.add_option("--least-rows", least_rows, "Leave out the matrices with fewer.")->capture_default_str();
  app.add_flag("!--no-peer", has_peer, "Leave out Kokkos Kernels.");
  CLI11_PARSE(app, argc, argv);
  print_machine();
  for (const std::string& part : parts) {
    RatioTable table({part, "rows", "entries a row"});
    for (const std::string& name : names) {
      const MatrixSet set(name);
      for (const std::filesystem::path& member : members_for(set, part)) {
        try {
          const Matrix A = set.load(member);
          if (A.num_rows < std::max<std::int64_t>(least_rows, 1)) continue;
          if (const Times times = timers.at(part)(A); !times.empty())
            table.add(seidel::detail::concat(member.string(), " | ", A.num_rows, " | ",
                                             A.values.size() / A.num_rows),
                      times);
        } catch (const seidel::Error& error) {
          if (set.kind != MatrixSet::Kind::folder) throw seidel::Error(member.string() + ": " + error.what());
          std::cerr << "Left out: " << member.string() << ": " << error.what() << '\n';
        }
      }
    }
    table.print_summary();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_kernels: " << error.what() << '\n';
  return 1;
}
