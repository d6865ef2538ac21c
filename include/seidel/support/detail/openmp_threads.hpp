// Kokkos deals a kernel's work to as many OpenMP threads as it asks for. If it gets fewer, part of the work
// is silently left undone.
#pragma once

#include <seidel/support/detail/kokkos_bridge.hpp>
#include <seidel/support/error.hpp>
#include <string_view>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace seidel::detail {

/// While this lives, OpenMP may not choose to start fewer threads for the calling one.
class [[maybe_unused]] FixedThreadCount {
 public:
  FixedThreadCount(const FixedThreadCount&) = delete;
  FixedThreadCount& operator=(const FixedThreadCount&) = delete;

#ifdef KOKKOS_ENABLE_OPENMP
  FixedThreadCount() : was_dynamic_(omp_get_dynamic() != 0) {
    if (was_dynamic_) omp_set_dynamic(0);
  }
  ~FixedThreadCount() {
    if (was_dynamic_) omp_set_dynamic(1);
  }

 private:
  bool was_dynamic_;
#else
  FixedThreadCount() = default;
#endif
};

/// Inside a parallel region, Kokkos 3 runs a plain loop on the calling thread, and gets all else wrong.
enum class LoopKind { plain, any };

/// Refuses where the instance cannot get its threads.
template <class Space>
void require_threads(const Space& /*space*/, std::string_view /*call*/, LoopKind /*kind*/ = LoopKind::any) {}

#ifdef KOKKOS_ENABLE_OPENMP
inline void require_threads(const Kokkos::OpenMP& space, std::string_view call,
                            [[maybe_unused]] LoopKind kind = LoopKind::any) {
#if KOKKOS_VERSION < 40000
  if (Kokkos::OpenMP::in_parallel()) {
    if (kind == LoopKind::plain) return;
    fail(std::string(call),
         "Kokkos 3 cannot launch on OpenMP inside a parallel region, nor from another thread than the one "
         "that started it; call from outside, use the Serial backend there, or take Kokkos 4");
  }
#elif KOKKOS_VERSION >= 50200 || (KOKKOS_VERSION >= 50000 && !defined(KOKKOS_ENABLE_DEPRECATED_CODE_4))
  // Kokkos would abort.
  const bool may_nest = omp_get_level() == 1 && omp_get_max_active_levels() > 1;
  if (omp_get_level() > space.impl_internal_space_instance()->get_level() && !may_nest) {
    fail(std::string(call),
         "Kokkos 5 launches on OpenMP inside one parallel region only, and only if OMP_MAX_ACTIVE_LEVELS is "
         "above 1; raise that, call from outside, or use the Serial backend there");
  }
#endif
  if (omp_get_level() > 0) return;
  const int allowed = omp_get_max_active_levels() == 0 ? 1 : omp_get_thread_limit();
  if (allowed < space.concurrency()) {
    fail(std::string(call), "Kokkos expects ", space.concurrency(),
         " OpenMP threads, but OMP_THREAD_LIMIT or OMP_MAX_ACTIVE_LEVELS allows ", allowed,
         "; lift that limit, or start Kokkos with fewer threads");
  }
}
#endif

/// Every launch runs under one of these.
class [[maybe_unused]] AllThreads : FixedThreadCount {
 public:
  template <class Space>
  AllThreads(const Space& space, std::string_view label, LoopKind kind = LoopKind::any) {
    require_threads(space, label, kind);
  }
};

}  // namespace seidel::detail
