// Loops that run on the host's threads, or on the calling thread alone.
#pragma once

#include <exception>
#include <mutex>
#include <seidel/launch/detail/backend.hpp>
#include <seidel/support/detail/loops.hpp>

namespace seidel::detail {

/// Whether the calling thread may do a little work itself, and so wake no others. A tool must see every
/// kernel.
template <class Space>
bool may_run_alone() {
  return Backend<Space>::is_synchronous && !Kokkos::Tools::profileLibraryLoaded();
}

/// For the steps of setup that read host memory: on the instance if it is a CPU's, and else on Kokkos'
/// default host space. It waits for the tasks, and passes on an exception that one of them throws.
template <class Space, class Task>
void run_host_tasks(const Space& space, const std::string& label, Index count, const Task& task) {
  if (count == 1) return task(0);
  std::exception_ptr failure;
  std::mutex mutex;
  const auto guarded = [&](Index i) {
    try {
      task(i);
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex);
      failure = std::current_exception();
    }
  };
  const auto run_on = [&](const auto& host) {
    for_each(host, label, count, guarded);
    fence(host, label.c_str());
  };
  if constexpr (can_access<Space, Kokkos::HostSpace>) {
    run_on(space);
  } else {
    run_on(Kokkos::DefaultHostExecutionSpace());
  }
  if (failure) std::rethrow_exception(failure);
}

/// Consecutive items cut into parts, each of which is a task. The cut does not depend on the number of
/// threads.
struct Parts {
  Index items, count;

  /// `work` is about the number of entries that all items read together.
  static Parts of(Index items, Index work) {
    return {items, std::clamp<Index>(smaller(items, work / 32768), 1, 256)};
  }

  Index begin(Index part) const { return items / count * part + smaller(part, items % count); }
  Index end(Index part) const { return begin(part + 1); }
};

template <class Space, class Body>
void for_each_on_host(const Space& space, const std::string& label, const Parts& parts, const Body& body) {
  run_host_tasks(space, label, parts.count, [&](Index part) {
    for (Index i = parts.begin(part), end = parts.end(part); i < end; ++i) body(i);
  });
}

}  // namespace seidel::detail
