// Temporary memory that outlives a call, so that the next call allocates nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <seidel/launch/scratch.hpp>
#include <seidel/support/arrays.hpp>
#include <thread>
#include <tuple>
#include <vector>

namespace seidel::detail {

// One for all memory spaces, since it also guards Kokkos' list of finalize hooks.
inline std::mutex workspace_mutex;

/// While this lives, the list shares in each buffer that the thread borrows. So a recording of launches keeps
/// their buffers, although the pool may drop them.
class KeepWorkspaces {
 public:
  using List = std::vector<std::shared_ptr<const void>>;

  explicit KeepWorkspaces(List& list) { current() = &list; }
  ~KeepWorkspaces() { current() = nullptr; }
  KeepWorkspaces(const KeepWorkspaces&) = delete;
  KeepWorkspaces& operator=(const KeepWorkspaces&) = delete;

  template <class View>
  static void offer(const View& buffer) {
    if (current() != nullptr) current()->push_back(std::make_shared<View>(buffer));
  }

 private:
  static List*& current() {
    thread_local List* list = nullptr;
    return list;
  }
};

/// A borrower of zeros must leave zeros.
enum class Contents { any, zeros };

/// Borrows at least `bytes` bytes. Kernels may still be using them after this object has gone:
/// only the same host thread, submitting to the same queue, can borrow them next.
template <class Memory>
class WorkspaceBytes {
 public:
  WorkspaceBytes() = default;

  template <class Space>
  WorkspaceBytes(const Space& space, Index bytes, Contents contents) {
    const Index size = ceil_power_of_two(std::max(bytes, smallest));
    const Key key{std::this_thread::get_id(), device_id(space), queue_id(space), size, contents};
    if (!borrow(key)) {
      reserve_scratch(space, 8);
      held_.push_back({key, allocate<char, Memory>(space, "seidel::workspace", size)});
      if (contents == Contents::zeros) Kokkos::deep_copy(space, held_.front().bytes, 0);
    }
    KeepWorkspaces::offer(held_.front().bytes);
  }

  ~WorkspaceBytes() {
    // A host kernel that threw may not have left zeros.
    if (held_.empty() || std::uncaught_exceptions() > 0) return;
    Pool& pool = the_pool();
    const std::lock_guard<std::mutex> lock(workspace_mutex);
    pool.idle.splice(pool.idle.begin(), held_);
    // Kokkos waits for the device before it frees memory that a kernel can reach.
    if (pool.idle.size() > capacity) held_.splice(held_.begin(), pool.idle, std::prev(pool.idle.end()));
  }

  WorkspaceBytes(WorkspaceBytes&&) noexcept = default;

  char* data() const { return held_.empty() ? nullptr : held_.front().bytes.data(); }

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
    std::list<Buffer> idle;  // most recently used first
    bool freed_at_finalize = false;
  };

  /// Never destroyed, since Kokkos may be finalized after static objects have been.
  static Pool& the_pool() {
    static Pool& pool = *new Pool;
    return pool;
  }

  bool borrow(const Key& key) {
    Pool& pool = the_pool();
    const std::lock_guard<std::mutex> lock(workspace_mutex);
    if (!pool.freed_at_finalize) Kokkos::push_finalize_hook([] { the_pool().idle.clear(); });
    pool.freed_at_finalize = true;
    const auto found = std::find_if(pool.idle.begin(), pool.idle.end(),
                                    [&](const Buffer& buffer) { return buffer.key == key; });
    if (found != pool.idle.end()) held_.splice(held_.begin(), pool.idle, found);
    return !held_.empty();
  }

  std::list<Buffer> held_;  // a list of one, so that borrowing and returning allocate no node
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
using ResultMemory = std::conditional_t<is_host_space<Space>, Kokkos::HostSpace, PinnedSpace>;

}  // namespace seidel::detail
