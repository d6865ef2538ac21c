// One table of all that differs between backends. Kernels ask it, and never which backend they are on.
//
// A size marked (bits) fixes an order of operations, so that changing it changes the last bits of results.
#pragma once

#include <seidel/launch/limits.hpp>
#include <seidel/support/detail/compiler.hpp>
#include <seidel/support/detail/integers.hpp>
#include <seidel/support/detail/kokkos_bridge.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 11040
#define SEIDEL_HAS_CUDA_GRAPHS
#endif

namespace seidel::detail {

struct CpuBackend {
  /// The lanes that execute together: a warp, or AMD's wavefront.
  static constexpr int subgroup_width = 1;
  /// Whether consecutive ranks of a team form the subgroups, and can read each other's registers.
  static constexpr bool shuffles = true;
  /// Whether neighboring threads should take neighboring elements. Otherwise each takes a contiguous run.
  static constexpr bool coalesces = false;
  /// Whether a team that has started keeps running while another spins for it. A CPU may deschedule one.
  static constexpr bool teams_keep_running = false;
  /// Whether a lane keeps running while another of its subgroup spins for it.
  static constexpr bool lanes_are_independent = false;
  /// Whether those two hold on a given device.
  static constexpr bool guarantees_progress(launch::Architecture /*architecture*/) { return false; }
  static constexpr bool has_one_thread = false;

  /// Whether a kernel has finished when its launch returns.
  static constexpr bool is_synchronous = false;
  static constexpr bool replays_graphs = false;
  /// Whether a load can tell the cache to drop its value first.
  static constexpr bool streams_loads = false;
  /// Whether the host can watch pinned memory for a running kernel's `signal_host`.
  static constexpr bool can_signal_host = false;
  /// Whether a team's broadcast is also a barrier on global memory.
  static constexpr bool broadcast_is_barrier = true;
  /// Whether Kokkos grows its team scratch in the first launch that needs more.
  static constexpr bool grows_scratch = true;

  /// What Seidel's kernels ask for; 0 leaves it to the launch layer.
  static constexpr int team_size = 0;
  /// The same for teams that work together. The launch layer's choice can follow a CPU's thread count, and a
  /// compiler may fuse multiplies and adds differently for one thread and for several.
  static constexpr int cooperating_team_size = 1;
  /// Holds a kernel to the registers with which it fills a core.
  using FullOccupancy = Kokkos::LaunchBounds<>;
  /// The same for half a core.
  using HalfOccupancy = Kokkos::LaunchBounds<>;
  /// The second launch bound of the kernel for wide bundles, with values of up to 8 bytes.
  static constexpr int wide_bundle_occupancy = 1;
  /// The entries of a row that one thread loads before it uses any.
  static constexpr int loads_in_flight = 1;

  static constexpr int most_lanes_for_a_row = 1;

  static constexpr int slice_height = 4;
  static constexpr int rows_per_thread = slice_height;
  /// Whether one thread takes rows that read each other, as a tile. Otherwise a team does, as a chain or a
  /// bundle.
  static constexpr bool sweeps_tiles = true;
  /// A level with fewer entries than this does not repay waking the threads (bits).
  static constexpr Index entries_for_a_launch = 32768;
  /// From this many rows on, a sweep's vectors do not stay in a core's own cache, and it prefetches them.
  static constexpr Index rows_to_prefetch = 50000;
  /// From this many rows on, a sweep may permute the caller's vectors in passes of their own.
  static constexpr Index rows_to_permute_apart = Index{1} << 18;

  static constexpr int fold_groups = 1, fold_group_size = 8;  // (bits)
  /// A reduction's rows go to blocks that are multiples of this (bits).
  static constexpr Index reduction_block = 4096;
  /// The most blocks, for a reduction that needs few registers and for any other (bits).
  static constexpr Index most_light_blocks = 8192, most_blocks = 8192;
  /// The scratch in which a team gathers the terms of short segments.
  static constexpr Index segment_buffer_bytes = 512;
  /// Whether exact sums add integers, which no flag of the compiler can spoil, or doubles.
  static constexpr bool sums_in_integers = true;

  /// A program's lanes, and the entries that each takes at once, of up to 8 bytes and of more (bits).
  static constexpr int program_lanes = 1, program_unroll = 128, program_wide_unroll = 128;
  /// The least entries of a program's block, and the most blocks (bits).
  static constexpr Index program_block = 4096, most_program_blocks = 2048;
};

/// Assumes nothing that only some GPUs give.
struct GpuBackend {
  static constexpr int subgroup_width = 32;
  static constexpr bool shuffles = false;
  static constexpr bool coalesces = true;
  static constexpr bool teams_keep_running = false;
  static constexpr bool lanes_are_independent = false;
  static constexpr bool guarantees_progress(launch::Architecture /*architecture*/) { return false; }
  static constexpr bool has_one_thread = false;

  static constexpr bool is_synchronous = false;
  static constexpr bool replays_graphs = false;
  static constexpr bool streams_loads = false;
  static constexpr bool can_signal_host = false;
  static constexpr bool broadcast_is_barrier = true;
  static constexpr bool grows_scratch = false;

  static constexpr int team_size = 256;
  static constexpr int cooperating_team_size = 256;
  using FullOccupancy = Kokkos::LaunchBounds<>;
  using HalfOccupancy = Kokkos::LaunchBounds<>;
  static constexpr int wide_bundle_occupancy = 6;
  static constexpr int loads_in_flight = 8;

  static constexpr int slice_height = 32;
  static constexpr int rows_per_thread = 1;
  static constexpr bool sweeps_tiles = false;
  /// Clusters are swept in chains if a mean color has this many rows, and else in bundles (bits).
  static constexpr Index rows_for_chains = 32768, clusters_in_a_chain = 256;
  /// A level with this many rows fills the device with a thread for each. Thinner ones go into bundles
  /// (bits).
  static constexpr Index rows_for_a_launch = 200000;
  /// The threads of a bundle, the most that share a row, and the most that a level should have (bits).
  static constexpr int bundle_team_size = 128, most_lanes_for_a_row = subgroup_width;
  static constexpr Index threads_for_a_level = 60000;
  /// A stage is deep if its levels have fewer rows than this on average. Where each step is a launch, all
  /// are, since only the launches of the thinnest levels then pay for the deep kernel (bits).
  static constexpr Index rows_of_a_deep_level = rows_for_a_launch;
  /// A product with fewer rows than this shares as many threads among them (bits).
  static constexpr Index threads_in_lanes = Index{1} << 17;
  /// From this many bands of nodes on, a launch fills the device with three lanes for each (bits).
  static constexpr Index bands_for_few_lanes = 16384;
  /// The most rows of all panels together. Each row takes the memory of 1024 values (bits).
  static constexpr Index rows_in_panels = 4096;
  /// A matrix with more rows than this spends no memory on panels (bits).
  static constexpr Index rows_for_panels = Index{1} << 16;
  /// The host orders a matrix with fewer entries sooner than the device does.
  static constexpr Index entries_to_order_on_device = Index{1} << 18;
  /// The entries that the host orders in the time of one round on the device.
  static constexpr Index entries_for_a_round = 2000;
  static constexpr Index rows_to_permute_apart = Index{1} << 20;

  static constexpr int fold_groups = 16, fold_group_size = 16;
  static constexpr Index reduction_block = 2048;
  // A GPU is fastest when all teams run at once and so end together. A large one has room for this many.
  static constexpr Index most_light_blocks = 640, most_blocks = 384;
  static constexpr Index segment_buffer_bytes = 16384;
  static constexpr bool sums_in_integers = false;

  static constexpr int program_lanes = fold_groups * fold_group_size, program_unroll = 8,
                       program_wide_unroll = 2;
  static constexpr Index program_block = 1, most_program_blocks = 256;
};

struct CudaBackend : GpuBackend {
  static constexpr bool shuffles = true;
  static constexpr bool teams_keep_running = true;
  static constexpr bool lanes_are_independent = true;
  static constexpr bool guarantees_progress(launch::Architecture architecture) {
    return architecture >= launch::Architecture::volta && architecture <= launch::Architecture::blackwell;
  }
  static constexpr Index rows_of_a_deep_level = 400;
  static constexpr bool streams_loads = true;
  static constexpr bool can_signal_host = true;
  // With bounds checks, Kokkos fences after each launch.
#if defined(SEIDEL_HAS_CUDA_GRAPHS) && !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
  static constexpr bool replays_graphs = true;
#endif
  // These have room for 2048 threads on a core.
#if defined(KOKKOS_ARCH_VOLTA70) || defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_HOPPER90) || \
    defined(KOKKOS_ARCH_BLACKWELL100) || defined(KOKKOS_ARCH_BLACKWELL103)
  using FullOccupancy = Kokkos::LaunchBounds<1024, 2>;
  using HalfOccupancy = Kokkos::LaunchBounds<1024, 1>;
#endif
};

/// CDNA's wavefronts have 64 lanes, and RDNA's 32.
template <int width>
struct HipBackend : GpuBackend {
  static constexpr int subgroup_width = width, slice_height = width, most_lanes_for_a_row = width;
  static constexpr bool shuffles = true;
  static constexpr bool streams_loads = true;
  /// HIP's second bound counts wavefronts on a SIMD unit. CDNA 2 and 3 hold eight, of 64 registers each.
  using FullOccupancy = Kokkos::LaunchBounds<team_size, 8>;
  static constexpr int wide_bundle_occupancy = 4;  // it spills at 6
};

/// Sixteen lanes are the width that all of Intel's GPUs offer. SYCL leaves it to the device which threads
/// form a subgroup, so lanes meet in scratch. Kokkos ignores launch bounds there.
struct SyclBackend : GpuBackend {
  static constexpr int subgroup_width = 16, slice_height = 16, most_lanes_for_a_row = 16;
  static constexpr bool streams_loads = true;
  static constexpr bool broadcast_is_barrier = false;
};

}  // namespace seidel::detail
