#pragma once

#include <Kokkos_Core.hpp>
#include <optional>
#include <seidel/support/detail/openmp_threads.hpp>
#include <seidel/support/error.hpp>
#include <string>
#include <vector>

/// Kokkos, started with the options that the command line held for it. The program's own copies need all
/// threads too.
class KokkosRuntime : seidel::detail::FixedThreadCount {
 public:
  explicit KokkosRuntime(const std::vector<std::string>& options) {
    // Some versions of Kokkos print their warnings on stdout, amid the JSON.
    std::vector<std::string> words{"seidel_solve", "--kokkos-disable-warnings"};
    words.insert(words.end(), options.begin(), options.end());
    std::vector<char*> argv(words.size() + 1, nullptr);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    int argc = static_cast<int>(words.size());
    guard_.emplace(argc, argv.data());
    if (argc > 1) throw seidel::Error(std::string("Kokkos does not know the option ") + argv[1]);
  }

 private:
  std::optional<Kokkos::ScopeGuard> guard_;
};
