// The calls on an object that has a workspace run one after another, whichever host threads and instances
// they come from. Two at once would mix their results, and a kernel whose threads wait for each other's
// values could wait forever.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <seidel/launch/detail/capture.hpp>
#include <seidel/support/detail/openmp_threads.hpp>
#include <set>

namespace seidel::detail {

/// Makes an instance wait for the launches of the last call. Without events, that takes a fence, and one of
/// the whole device, since the last call's instance may be gone.
template <class Space>
class LastCall {
 public:
  explicit LastCall(const Space& /*space*/) {}

  void wait(const char* /*call*/, const Space& space) const {
    if (!Backend<Space>::is_synchronous && queue_ && *queue_ != queue_id(space)) Kokkos::fence();
  }
  void mark(const Space& space) { queue_ = queue_id(space); }

 private:
  std::optional<std::uintptr_t> queue_;
};

#ifdef SEIDEL_HAS_CUDA_GRAPHS
/// In a caller's graph, the wait and the mark become nodes, so that each replay keeps the order too.
template <>
class LastCall<Kokkos::Cuda> {
 public:
  explicit LastCall(const Kokkos::Cuda& space) {
    cudaEvent_t event = nullptr;
    check_cuda("seidel", cudaSetDevice(space.cuda_device()));
    check_cuda("seidel", cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    event_.reset(event);
  }

  void wait(const char* call, const Kokkos::Cuda& space) {
    is_capturing_ = is_capturing(space);
    is_in_a_graph_ = is_in_a_graph_ || is_capturing_;
    if (!is_in_a_graph_ && is_last_stream(space.cuda_stream())) return;
    check_cuda(call, cudaStreamWaitEvent(space.cuda_stream(), event_.get(),
                                         is_capturing_ ? cudaEventWaitExternal : 0));
  }

  /// A stream that has failed reports that at its next fence.
  void mark(const Kokkos::Cuda& space) {
    cudaEventRecordWithFlags(event_.get(), space.cuda_stream(), is_capturing_ ? cudaEventRecordExternal : 0);
  }

 private:
  /// A new stream can have an old one's address, but not its number.
  bool is_last_stream([[maybe_unused]] cudaStream_t stream) {
#if CUDART_VERSION >= 12000
    const auto last = std::exchange(stream_number_, 0);
    return cudaStreamGetId(stream, &stream_number_) == cudaSuccess && stream_number_ == last;
#else
    return false;
#endif
  }

  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
  unsigned long long stream_number_ = 0;
  bool is_capturing_ = false, is_in_a_graph_ = false;
};
#endif

template <class Space>
class CallOrder {
 public:
  explicit CallOrder(const Space& space) : state_(std::make_shared<State>(space)) {}

  /// By address, so that whoever takes several turns takes them in one order.
  bool operator<(const CallOrder& other) const { return state_ < other.state_; }

  /// Set while this thread records launches for a Replay, which takes these objects' turns when it runs.
  static std::set<CallOrder>*& recorded() {
    thread_local std::set<CallOrder>* orders = nullptr;
    return orders;
  }

  /// A call makes its launches while it holds one. It may take another inside.
  class Hold {
   public:
    Hold(const CallOrder& order, const char* call, const Space& space) : order_(order), space_(space) {
      if (recorded() != nullptr) {
        recorded()->insert(order);
        return;
      }
      require_threads(space, call);
      lock_ = std::unique_lock(order.state_->mutex);
      order.state_->last.wait(call, space);
    }

    ~Hold() {
      if (lock_) order_.state_->last.mark(space_);
    }

    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

   private:
    const CallOrder& order_;
    const Space& space_;
    std::unique_lock<std::recursive_mutex> lock_;
  };

  Hold hold(const char* call, const Space& space) const { return {*this, call, space}; }

 private:
  struct State {
    explicit State(const Space& space) : last(space) {}
    std::recursive_mutex mutex;
    LastCall<Space> last;
  };

  std::shared_ptr<State> state_;
};

}  // namespace seidel::detail
