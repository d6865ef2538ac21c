#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace test {

/// Records what Kokkos reports to tools while this object lives.
class ToolEvents {
 public:
  /// Kokkos fences around each kernel for a tool that listens to kernels, so choose one or the other.
  enum class Listen { allocations_and_fences, kernels };
  static constexpr bool sees_fences = KOKKOS_VERSION >= 30500;

  static inline std::vector<std::string> allocations, fences, kernels;
  static inline std::vector<std::uint32_t> kernel_devices;

  explicit ToolEvents(Listen listen = Listen::allocations_and_fences) {
    namespace tools = Kokkos::Tools::Experimental;
    allocations = fences = kernels = {};
    kernel_devices.clear();
    if (listen == Listen::kernels) {
      tools::set_begin_parallel_for_callback(
          [](const char* label, std::uint32_t device, std::uint64_t* /*id*/) {
            kernels.emplace_back(label);
            kernel_devices.push_back(device);
          });
      return;
    }
    tools::set_allocate_data_callback([](Kokkos::Profiling::SpaceHandle /*space*/, const char* label,
                                         const void* /*data*/, std::uint64_t /*size*/) {
#ifdef KOKKOS_ENABLE_THREADS
      // Any reduction of Kokkos' gives up this scratch, and the next team launch gets it back.
      if (std::string(label) == "Kokkos::thread_scratch") return;
#endif
      allocations.emplace_back(label);
    });
    tools::set_begin_fence_callback([](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
      const auto has = [label](const char* part) {
        return std::string(label).find(part) != std::string::npos;
      };
#ifndef KOKKOS_ARCH_INTEL_GPU
      // SYCL then hands over a functor that holds a View in a buffer, for whose last user it waits.
      if (has("USMObject fence")) return;
#endif
      // A debug build of Kokkos fences after each GPU launch.
      if (!has("Debug Only")) fences.emplace_back(label);
    });
  }

  ~ToolEvents() { Kokkos::Tools::Experimental::set_callbacks({}); }
  ToolEvents(const ToolEvents&) = delete;
  ToolEvents& operator=(const ToolEvents&) = delete;
};

}  // namespace test
