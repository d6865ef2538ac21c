// Temporary memory that outlives a call, so that the next call allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <mutex>
#include <seidel/launch/detail/capture.hpp>
#include <seidel/launch/detail/scratch.hpp>
#include <seidel/support/detail/arrays.hpp>
#include <thread>
#include <tuple>

namespace seidel::detail {

/// Borrows at least `bytes` bytes. Kernels may still be using them after this object has gone:
/// only the same host thread, submitting to the same queue, can borrow them next. A graph that is being
/// captured may be launched anywhere and at any time, so it gets bytes of its own.
template <class Memory>
class WorkspaceBytes {
 public:
  WorkspaceBytes() = default;

  template <class Space>
  WorkspaceBytes(const Space& space, Index bytes, Contents contents) {
    const Index size = ceil_power_of_two(std::max(bytes, smallest));
    if (is_capturing(space)) {
      data_ = allocate_for_graph(space, size, contents);
      return;
    }
    const Key key{std::this_thread::get_id(), device_id(space), queue_id(space), size, contents};
    if (!borrow(key)) {
      reserve_scratch(space, 8);
      held_.push_back({key, allocate<char, Memory>(space, "seidel::workspace", size)});
      if (contents == Contents::zeros) deep_copy_on(space, held_.front().bytes, 0);
    }
    data_ = held_.front().bytes.data();
  }

  ~WorkspaceBytes() {
    // A host kernel that threw may not have left zeros.
    if (held_.empty() || std::uncaught_exceptions() > 0) return;
    Pool& pool = the_pool();
    const std::lock_guard<std::mutex> lock(pool.mutex);
    pool.idle.splice(pool.idle.begin(), held_);
    // Kokkos waits for the device before it frees memory that a kernel can reach.
    if (pool.idle.size() > capacity) held_.splice(held_.begin(), pool.idle, std::prev(pool.idle.end()));
  }

  WorkspaceBytes(WorkspaceBytes&&) noexcept = default;

  char* data() const { return data_; }

 private:
  static constexpr Index smallest = 256;
  static constexpr std::size_t capacity = 128;

  using Key = std::tuple<std::thread::id, int, std::uintptr_t, Index, Contents>;
  using Bytes = Array<char, Memory>;

  struct Buffer {
    Key key;
    Bytes bytes;
  };

  struct Pool {
    Pool() {
      at_finalize([] { the_pool().idle.clear(); });
    }

    std::mutex mutex;
    std::list<Buffer> idle;  // most recently used first
  };

  /// Never destroyed, since Kokkos may be finalized after static objects have been.
  static Pool& the_pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  bool borrow(const Key& key) {
    Pool& pool = the_pool();
    const std::lock_guard<std::mutex> lock(pool.mutex);
    const auto found = std::find_if(pool.idle.begin(), pool.idle.end(),
                                    [&](const Buffer& buffer) { return buffer.key == key; });
    if (found != pool.idle.end()) held_.splice(held_.begin(), pool.idle, found);
    return !held_.empty();
  }

  std::list<Buffer> held_;  // a list of one, so that borrowing and returning allocate no node
  char* data_ = nullptr;
};

/// Room for `count` values that need no construction. A count of 0 borrows nothing.
template <class T, class Memory>
class Workspace {
 public:
  template <class Space>
  Workspace(const Space& space, Index count, Contents contents = Contents::any)
      : bytes_(count == 0 ? WorkspaceBytes<Memory>()
                          : WorkspaceBytes<Memory>(space, count * static_cast<Index>(sizeof(T)), contents)) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }

 private:
  WorkspaceBytes<Memory> bytes_;
};

/// Where a kernel on `Space` leaves results for the host.
template <class Space>
using ResultMemory = std::conditional_t<can_access<Space, Kokkos::HostSpace>, Kokkos::HostSpace, PinnedSpace>;

}  // namespace seidel::detail
