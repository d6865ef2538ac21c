// What programs cost to compile, and what they save. docs/performance.md has the method.
#include <CLI/CLI.hpp>
#include <iostream>
#include <seidel/io/model_problems.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <seidel/solver/detail/plain_cg.hpp>
#include "checks.hpp"
#include "timing.hpp"
#include "workloads.hpp"

namespace {

using seidel::program::Expression;

/// Calls, waits and kernels in turn, each needing the last.
seidel::program::Step chain(int instructions) {
  seidel::program::Step step;
  const auto exchange = step.function("exchange", 10, 10, {true, true});
  const Expression x = step.vector("x", 10);
  Expression y = x;
  for (int k = 0; k < instructions / 3; ++k) y = x + 0.5 * exchange(y);
  step.assign(x, y);
  return step;
}

/// Kernels that are all ready at once, each over a length of its own.
seidel::program::Step fan(int instructions) {
  seidel::program::Step step;
  const Expression x = step.vector("x", std::int64_t{2} * instructions);
  Expression total = 0;
  for (int k = 1; k <= instructions; ++k) total = total + sum(slice(x, k, std::int64_t{2} * k));
  step.assign(step.scalar("total"), total);
  return step;
}

void time_compiling(int most) {
  for (const auto state : {chain, fan}) {
    double before = 0;
    for (int instructions = 1000; instructions <= most; instructions *= 10) {
      std::int64_t made = 0;
      const double time = median_milliseconds(
          [&] { made = seidel::program::Program(Space(), state(instructions)).num_instructions(); });
      if (std::abs(made - instructions) > 2)
        throw seidel::Error("the program has the wrong number of instructions");
      std::cout << (state == chain ? "chain" : "fan") << " of " << made << " instructions: " << time << " ms";
      if (before > 0) std::cout << ", " << time / before << " times the last";
      std::cout << '\n';
      before = time;
    }
  }
}

/// The host reads the residual's norm after each iteration, on both sides; only a program can go on without.
void time_iterations(const std::string& name) {
  using seidel::detail::add_scaled;
  constexpr int iterations = 20;
  const Space space;
  const auto A = seidel::model_problem(space, name);
  const seidel::GaussSeidel smoother(space, A);
  const auto n = A.num_rows;
  const Vector b = random_vector(n, 1), r("r", n), p("p", n), z("z", n), fused_x("x", n), separate_x("x", n);
  const auto start = [&](const Vector& x) {
    seidel::detail::set_zero(space, x);
    seidel::detail::set_zero(space, p);
    seidel::detail::copy_vector(space, r, b);
  };

  seidel::program::Program program(space, seidel::detail::cg_step(n, true));
  program.bind("A", A);
  program.bind("M", smoother);
  program.bind("e", fused_x);
  program.bind("r", r);
  program.bind("p", p);
  const auto fused = [&](int reads_every) {
    start(fused_x);
    program.set("rho", 0);
    for (int k = 0; k < iterations; ++k) {
      program.run(space);
      if ((k + 1) % reads_every == 0) program.get(space, "norm");
    }
  };
  const auto separate = [&] {
    start(separate_x);
    double rho = 0;
    for (int k = 0; k < iterations; ++k) {
      smoother.precondition(space, z, r);
      const double previous = std::exchange(rho, seidel::dot(space, r, z));
      add_scaled(space, p, z, k > 0 ? rho / previous : 0, p);
      seidel::spmv(space, z, A, p);
      const double alpha = rho / seidel::dot(space, p, z);
      add_scaled(space, separate_x, separate_x, alpha, p);
      add_scaled(space, r, r, -alpha, z);
      seidel::norm2(space, r);
    }
  };
  const auto times = median_milliseconds_in_turns({[&] { fused(1); }, separate, [&] { fused(iterations); }});
  require_close("the program's iterate", fused_x, separate_x);
  std::cout << "an iteration of CG on " << name << ": " << 1e3 * times[0] / iterations << " us as a program, "
            << 1e3 * times[1] / iterations << " us as separate calls, " << times[1] / times[0]
            << " times that; " << 1e3 * times[2] / iterations << " us as a program whose norm is read once\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  int most = 1000000;
  std::vector<std::string> matrices{"coarse", standard_workloads()[1]};
  CLI::App app("Times the compiling of programs, and CG as one.", "seidel_perf_program");
  app.add_option("MATRIX", matrices, "Model problems")->capture_default_str();
  app.add_option("--instructions", most, "Compile programs of 1000, 10000 and so on, up to this many")
      ->check(CLI::Range(0, 100000000))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  print_machine();
  time_compiling(most);
  for (const std::string& name : matrices) time_iterations(name);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "seidel_perf_program: " << error.what() << '\n';
  return 1;
}
