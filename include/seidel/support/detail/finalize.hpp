#pragma once

#include <mutex>
#include <seidel/support/detail/kokkos_bridge.hpp>

namespace seidel::detail {

/// Kokkos does not guard its list of hooks.
inline void at_finalize(void (*hook)()) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  Kokkos::push_finalize_hook(hook);
}

}  // namespace seidel::detail
