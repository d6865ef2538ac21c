#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include "types.hpp"

/// The most bytes that Views made by `work` hold at one time in the default memory space.
template <class Work>
double peak_bytes(const Work& work) {
  namespace tools = Kokkos::Tools::Experimental;
  using Kokkos::Profiling::SpaceHandle;
  static std::int64_t held, peak;
  static constexpr auto count = [](SpaceHandle space, std::int64_t bytes) {
    if (std::strcmp(space.name, Space::memory_space::name()) == 0) peak = std::max(peak, held += bytes);
  };
  held = peak = 0;
  const tools::EventSet before = tools::get_callbacks();
  tools::set_allocate_data_callback(
      [](SpaceHandle space, const char* /*label*/, const void* /*data*/, std::uint64_t bytes) {
        count(space, static_cast<std::int64_t>(bytes));
      });
  tools::set_deallocate_data_callback(
      [](SpaceHandle space, const char* /*label*/, const void* /*data*/, std::uint64_t bytes) {
        count(space, -static_cast<std::int64_t>(bytes));
      });
  work();
  tools::set_callbacks(before);
  return static_cast<double>(peak);
}
