// A fence learns of a kernel's end microseconds after its result has reached the host. For a short
// reduction that is much of its time, so the host watches for the result instead.
#pragma once

#include <atomic>
#include <chrono>
#include <seidel/reduce/detail/operations.hpp>
#include <seidel/reduce/detail/workspace.hpp>

namespace seidel::detail {

struct NoTerms {
  KOKKOS_FUNCTION void operator()(Index /*i*/, Index /*j*/) const {}
};

/// The last operation of a sequence: when it stores, all updates are made and all other results stored.
struct Signal : Update<NoTerms> {
  int* flag;

  KOKKOS_FUNCTION void store(Index /*j*/, Nothing /*value*/) const {
    if (flag != nullptr) signal_host(flag);
  }
};

template <class Space>
class Completion {
 public:
  Completion(const Space& space, bool watches) : flag_(space, watches ? 1 : 0) {
    if (watches) *flag_.data() = 0;
  }

  Signal operation() const { return {{}, flag_.data()}; }

  /// After a while it fences after all, which also reports a kernel that has failed.
  void wait(const Space& space, const char* label) const {
    using Clock = std::chrono::steady_clock;
    const volatile int* flag = flag_.data();
    const auto give_up = Clock::now() + std::chrono::microseconds(200);
    while (flag != nullptr && Clock::now() < give_up) {
      if (*flag != 0) return std::atomic_thread_fence(std::memory_order_acquire);
    }
    fence(space, label);
  }

 private:
  Workspace<int, ResultMemory<Space>> flag_;
};

}  // namespace seidel::detail
