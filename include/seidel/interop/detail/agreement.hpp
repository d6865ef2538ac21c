// Making an error on one rank an error on all, so that none is left waiting for it.
//
// `Ranks` wraps the host library's communicator: rank(), size(), minimum(values, count) in place,
// broadcast(root, characters, count), and total(number) and largest(number) of doubles.
#pragma once

#include <array>
#include <exception>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/error.hpp>
#include <string_view>

namespace seidel::detail {

/// A number on which the ranks' further communication depends.
struct Shared {
  const char* what;
  Index value;
};

/// Collective. Runs `work`, which must not communicate. If that throws anywhere, every rank throws the error
/// of the lowest rank where it did. Otherwise, every rank throws if they differ in one of `shared`.
template <class Ranks, class Work, class... Numbers>
void agree(const char* call, const Ranks& ranks, const Work& work, const Numbers&... shared) {
  if (ranks.size() == 1) return work();
  std::array<char, 1024> message{};
  // The least of a negated value gives the greatest.
  std::array<Index, 1 + 2 * sizeof...(shared)> least{ranks.size(), shared.value..., -shared.value...};
  try {
    work();
  } catch (const std::exception& error) {
    std::string_view(error.what()).copy(message.data(), message.size() - 1);
    least[0] = ranks.rank();
  }
  ranks.minimum(least.data(), static_cast<int>(least.size()));
  if (least[0] < ranks.size()) {
    ranks.broadcast(static_cast<int>(least[0]), message.data(), static_cast<int>(message.size()));
    throw Error(
        concat(message.data(), " (on rank ", least[0], " of ", ranks.size(), ", in its own numbering)"));
  }
  const std::array<const char*, sizeof...(shared)> names{shared.what...};
  for (std::size_t k = 0; k != names.size(); ++k) {
    const Index low = least[1 + k], high = -least[1 + names.size() + k];
    if (low != high) fail(call, names[k], " is ", low, " on one rank and ", high, " on another");
  }
}

}  // namespace seidel::detail
