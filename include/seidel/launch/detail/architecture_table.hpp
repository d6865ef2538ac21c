// Each architecture's rule for choosing a team size. docs/launch.md gives the reasons.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <seidel/launch/limits.hpp>
#include <seidel/launch/request.hpp>

namespace seidel::detail {

enum class Family { host, kepler, later_nvidia, hip, other };

struct ArchitectureFacts {
  const char* name;
  Family family;
  int warp_size;  // 0 if not known
};

inline ArchitectureFacts facts_of(launch::Architecture architecture) {
  // In the order of the enumeration.
  constexpr std::array<ArchitectureFacts, 16> table{{
      {"Serial", Family::host, 1},
      {"OpenMP", Family::host, 1},
      {"Threads", Family::host, 1},
      {"Kepler", Family::kepler, 32},
      {"Maxwell", Family::later_nvidia, 32},
      {"Pascal", Family::later_nvidia, 32},
      {"Volta", Family::later_nvidia, 32},
      {"Turing", Family::later_nvidia, 32},
      {"Ampere", Family::later_nvidia, 32},
      {"Ada", Family::later_nvidia, 32},
      {"Hopper", Family::later_nvidia, 32},
      {"Blackwell", Family::later_nvidia, 32},
      {"HIP, wavefront 32", Family::hip, 32},
      {"HIP, wavefront 64", Family::hip, 64},
      {"SYCL", Family::other, 0},
      {"unknown architecture", Family::other, 0},
  }};
  static_assert(table.size() == static_cast<std::size_t>(launch::Architecture::unknown) + 1);
  return table.at(static_cast<std::size_t>(architecture));
}

inline launch::Architecture nvidia_architecture(int major, int minor) {
  using launch::Architecture;
  switch (major) {
    case 3: return Architecture::kepler;
    case 5: return Architecture::maxwell;
    case 6: return Architecture::pascal;
    case 7: return minor < 5 ? Architecture::volta : Architecture::turing;
    case 8: return minor < 9 ? Architecture::ampere : Architecture::ada;
    case 9: return Architecture::hopper;
    default: return major > 9 ? Architecture::blackwell : Architecture::unknown;
  }
}

enum class AutoIs { best, valid, unsafe };

struct Rule {
  AutoIs kokkos_auto;
  int max_threads;  // a cap on team_size_recommended times the vector length
  const char* reason;
};

inline Rule rule_for(launch::Pattern pattern, launch::Variant variant, const launch::Limits& limits) {
  switch (facts_of(limits.architecture).family) {
    case Family::host:
      if (limits.architecture == launch::Architecture::threads) {
        return {AutoIs::unsafe, 1024, "AUTO divides by zero on Threads with three or more threads a core"};
      }
      return {AutoIs::best, 1024, "AUTO is safe on this host backend"};
    case Family::kepler: return {AutoIs::unsafe, 1024, "AUTO can exceed the maximum on Kepler"};
    case Family::later_nvidia:
      if (pattern == launch::Pattern::parallel_reduce && limits.kokkos_version < 30500) {
        return {AutoIs::unsafe, 1024, "AUTO can exceed a reduction's maximum before Kokkos 3.5"};
      }
      if (variant != launch::Variant::no_scratch && limits.kokkos_version < 40400) {
        return {AutoIs::unsafe, 1024, "AUTO overlooks scratch overhead before Kokkos 4.4"};
      }
      return {AutoIs::best, 1024, "AUTO is safe on this GPU with this Kokkos"};
    case Family::hip: return {AutoIs::valid, 256, "AUTO can pick oversized blocks on HIP"};
    case Family::other: break;
  }
  return {AutoIs::valid, 1024, "AUTO is not known to be good here"};
}

/// How many teams' level-1 scratch Kokkos allocates for a launch.
inline std::size_t level1_copies(const launch::Limits& limits, std::int64_t league_size, int threads) {
  const std::int64_t resident = std::max(1, limits.concurrency / threads);
  std::int64_t copies = resident;
  switch (facts_of(limits.architecture).family) {
    case Family::host: copies = limits.concurrency; break;
    case Family::other: copies = std::max(resident, league_size); break;
    default:
      if (limits.kokkos_version >= 30600) copies = std::min(resident, league_size);
  }
  return static_cast<std::size_t>(std::max<std::int64_t>(1, copies));
}

}  // namespace seidel::detail
