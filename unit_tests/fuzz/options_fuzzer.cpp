// Any text, as keys or as a command line, is either refused with a seidel::Error or sets a smoother up.
#include <cstdint>
#include <iterator>
#include <seidel/io/model_problems.hpp>
#include <seidel/smoother/any_smoother.hpp>
#include <sstream>
#include "programs/seidel_solve/arguments.hpp"

namespace options_fuzzer {

void set_up(const seidel::Parameters& keys) try {
  const Kokkos::DefaultHostExecutionSpace host;
  const seidel::AnySmoother smoother(host, seidel::model_problem(host, "blocks:2"), keys);
} catch (const seidel::Error&) {
}

}  // namespace options_fuzzer

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Kokkos::ScopeGuard kokkos;
  const std::string text(data, data + size);
  std::istringstream stream(text);
  const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  std::vector<const char*> argv{"fuzzer"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  try {
    std::ostringstream help;
    const auto arguments =
        parse_arguments(static_cast<int>(argv.size()), argv.data(), static_cast<Executable>(size % 2), help);
    if (arguments) options_fuzzer::set_up(arguments->smoother);
  } catch (const seidel::Error&) {
  }
  try {
    options_fuzzer::set_up(text);
  } catch (const seidel::Error&) {
  }
  return 0;
}
