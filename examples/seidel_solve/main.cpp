#include <Kokkos_Core.hpp>
#include <filesystem>
#include <iostream>
#include <seidel/launch/plan_cache.hpp>
#include <stdexcept>
#include "run.hpp"

namespace {

/// A mistyped folder should not cost a whole solve.
void require_folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  if (!folder.empty() && !std::filesystem::is_directory(folder)) {
    throw std::invalid_argument(path + ": cannot write it: there is no folder " + folder.string());
  }
}

Report run(const Arguments& arguments) {
  require_folder_of(arguments.write_x);
  require_folder_of(arguments.write_order);
  require_folder_of(arguments.write_graph);
  Progress progress;
  progress.now("reading the input");
  Inputs inputs(arguments);

  // Some versions of Kokkos print their warnings on stdout, amid the JSON.
  std::vector<std::string> words{"seidel_solve", "--kokkos-disable-warnings"};
  words.insert(words.end(), arguments.for_kokkos.begin(), arguments.for_kokkos.end());
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  int argc = static_cast<int>(words.size());
  const Kokkos::ScopeGuard kokkos(argc, argv.data());
  if (argc > 1) throw std::invalid_argument(std::string("Kokkos does not know the option ") + argv[1]);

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
  const auto arguments = parse_arguments(argc, argv);
  if (!arguments) return 0;
  const Report report = run(*arguments);
  (arguments->json ? print_json : print_summary)(std::cout, report);
  if (!std::cout.flush()) throw std::runtime_error("cannot write the summary to stdout");
  return report.succeeded ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "seidel_solve: " << error.what() << '\n';
  return 2;
}
