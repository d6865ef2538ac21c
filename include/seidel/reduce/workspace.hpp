// Temporary memory that outlives a call, so that the next call allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <seidel/launch/scratch.hpp>
#include <seidel/support/arrays.hpp>
#include <thread>
#include <tuple>

namespace seidel::detail {

// One for all memory spaces, since it also guards Kokkos' list of finalize hooks.
inline std::mutex workspace_mutex;

/// Borrows at least `bytes` bytes. Kernels may still be using them after this object has gone:
/// only the same host thread, submitting to the same queue, can borrow them next.
template <class Memory>
class Workspace {
 public:
  template <class Space>
  Workspace(const Space& space, std::size_t bytes) {
    const Index size = ceil_power_of_two(static_cast<Index>(std::max(bytes, smallest)));
    const Key key{std::this_thread::get_id(), device_id(space), queue_id(space), size};
    Pool& pool = the_pool();
    {
      const std::lock_guard<std::mutex> lock(workspace_mutex);
      const auto found = std::find_if(pool.idle.begin(), pool.idle.end(),
                                      [&](const Buffer& buffer) { return buffer.key == key; });
      if (found != pool.idle.end()) {
        held_.splice(held_.begin(), pool.idle, found);
        return;
      }
      if (!pool.freed_at_finalize) Kokkos::push_finalize_hook([] { the_pool().idle.clear(); });
      pool.freed_at_finalize = true;
    }
    reserve_scratch(space, 8);
    held_.push_back({key, Bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, "seidel::workspace"), size)});
  }

  ~Workspace() {
    Pool& pool = the_pool();
    const std::lock_guard<std::mutex> lock(workspace_mutex);
    pool.idle.splice(pool.idle.begin(), held_);
    // Kokkos waits for the device before it frees memory that a kernel can reach.
    if (pool.idle.size() > capacity) held_.splice(held_.begin(), pool.idle, std::prev(pool.idle.end()));
  }

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(held_.front().bytes.data());
  }

 private:
  static constexpr std::size_t smallest = 256;
  static constexpr std::size_t capacity = 128;

  using Key = std::tuple<std::thread::id, int, std::uintptr_t, Index>;
  using Bytes = Array<char, Memory>;

  struct Buffer {
    Key key;
    Bytes bytes;
  };

  struct Pool {
    std::list<Buffer> idle;  // most recently used first
    bool freed_at_finalize = false;
  };

  /// Never destroyed, since Kokkos may be finalized after static objects have been.
  static Pool& the_pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  std::list<Buffer> held_;  // a list of one, so that borrowing and returning allocate no node
};

}  // namespace seidel::detail
