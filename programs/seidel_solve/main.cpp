#include <Kokkos_Core.hpp>
#include <iostream>
#include <seidel/launch/plan_cache.hpp>
#include <stdexcept>
#include "kokkos_runtime.hpp"
#include "run.hpp"

namespace {

Report run(const Arguments& arguments) {
  Progress progress;
  progress.now("reading the input");
  Inputs inputs(arguments);

  const KokkosRuntime kokkos(arguments.for_kokkos);
  const auto run_typed = inputs.is_complex() ? run_complex : run_real;
  Report report = run_typed(arguments, std::move(inputs), progress);
  if (arguments.explain) {
    for (const auto& cached : seidel::launch::plans()) {
      report.launches.push_back({cached.label, cached.size, cached.plan.explanation});
    }
  }
  return report;
}

}  // namespace

int main(int argc, char** argv) try {
  const auto arguments = parse_arguments(argc, argv, Executable::solve, std::cout);
  if (!arguments) return 0;
  require_writable_outputs(*arguments);
  const Report report = run(*arguments);
  (arguments->json ? print_json : print_summary)(std::cout, report);
  if (!std::cout.flush()) throw std::runtime_error("cannot write the summary to stdout");
  if (!report.warning.empty()) std::cerr << "seidel_solve: warning: " << report.warning << '\n';
  return report.succeeded ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "seidel_solve: " << error.what() << '\n';
  return 2;
}
