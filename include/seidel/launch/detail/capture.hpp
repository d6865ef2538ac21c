// Launches that go into a CUDA graph, the caller's or Seidel's own, instead of running.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <seidel/launch/detail/instance.hpp>
#include <seidel/support/detail/finalize.hpp>
#include <seidel/support/error.hpp>
#include <tuple>

namespace seidel::detail {

/// A borrower of zeros must leave zeros.
enum class Contents { any, zeros };

template <class Space>
bool is_capturing(const Space& /*space*/) {
  return false;
}

/// Device memory that lasts as long as the graph which the instance is capturing.
template <class Space>
char* allocate_for_graph(const Space& /*space*/, Index /*bytes*/, Contents /*contents*/) {
  return nullptr;
}

#ifdef SEIDEL_HAS_CUDA_GRAPHS

inline void check_cuda(const char* call, cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  fail(call, "CUDA: ", cudaGetErrorString(status));
}

inline bool is_capturing(const Kokkos::Cuda& space) {
  auto status = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(space.cuda_stream(), &status) != cudaSuccess) cudaGetLastError();
  return status != cudaStreamCaptureStatusNone;
}

/// It waits for no other stream, and no other for it.
using OwnStream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

inline OwnStream new_stream(const char* call, int device) {
  cudaStream_t stream = nullptr;
  check_cuda(call, cudaSetDevice(device));
  check_cuda(call, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

/// CUDA tells when a graph is gone and its last launch done, but allows no call then. So the graph's buffers
/// wait here for the next one.
class GraphBuffers {
 public:
  static char* give(const Kokkos::Cuda& space, Index bytes, Contents contents) {
    auto status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = nullptr;
#if CUDART_VERSION < 12000
    check_cuda(call, cudaStreamGetCaptureInfo_v2(space.cuda_stream(), &status, nullptr, &graph));
#else
    check_cuda(call, cudaStreamGetCaptureInfo(space.cuda_stream(), &status, nullptr, &graph));
#endif
    if (status != cudaStreamCaptureStatusActive)
      fail(call, "the capture on this instance has already failed");
    List* const held = take({space.cuda_device(), bytes, contents}).release();
    char* const data = held->front().data;
    cudaUserObject_t owner = nullptr;
    check_cuda(call, cudaUserObjectCreate(&owner, held, take_back, 1, cudaUserObjectNoDestructorSync));
    check_cuda(call, cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove));
    return data;
  }

 private:
  static constexpr const char* call = "seidel::workspace";
  using Key = std::tuple<int, Index, Contents>;

  struct Buffer {
    Key key;
    char* data;
  };
  using List = std::list<Buffer>;

  struct Spare {
    Spare() {
      at_finalize([] {
        List freed;
        {
          const std::lock_guard<std::mutex> lock(spare().mutex);
          freed.swap(spare().buffers);
        }
        for (const Buffer& buffer : freed) cudaFree(buffer.data);
      });
    }

    std::mutex mutex;
    List buffers;
  };

  /// Never destroyed, since a graph may outlive static objects.
  static Spare& spare() {
    static Spare& the_spare = *new Spare;
    return the_spare;
  }

  /// A list of one.
  static std::unique_ptr<List> take(const Key& key) {
    auto held = std::make_unique<List>();
    {
      const std::lock_guard<std::mutex> lock(spare().mutex);
      List& buffers = spare().buffers;
      const auto found = std::find_if(buffers.begin(), buffers.end(),
                                      [&](const Buffer& buffer) { return buffer.key == key; });
      if (found != buffers.end()) held->splice(held->begin(), buffers, found);
    }
    if (held->empty()) held->push_back({key, allocate_zeros(std::get<0>(key), std::get<1>(key))});
    return held;
  }

  static void take_back(void* list) {
    const std::unique_ptr<List> held(static_cast<List*>(list));
    const std::lock_guard<std::mutex> lock(spare().mutex);
    spare().buffers.splice(spare().buffers.begin(), *held);
  }

  /// A capture forbids allocating and waiting, unless the thread says that the graph has no part in them.
  static char* allocate_zeros(int device, Index bytes) {
    struct Relaxed {
      cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
      Relaxed() { cudaThreadExchangeStreamCaptureMode(&mode); }
      ~Relaxed() { cudaThreadExchangeStreamCaptureMode(&mode); }
    } relaxed;
    const OwnStream stream = new_stream(call, device);
    void* data = nullptr;
    check_cuda(call, cudaMalloc(&data, bytes));
    check_cuda(call, cudaMemsetAsync(data, 0, bytes, stream.get()));
    check_cuda(call, cudaStreamSynchronize(stream.get()));
    return static_cast<char*>(data);
  }
};

inline char* allocate_for_graph(const Kokkos::Cuda& space, Index bytes, Contents contents) {
  return GraphBuffers::give(space, bytes, contents);
}

#endif

/// For a call that must wait for its result.
template <class Space>
void refuse_capture(const char* call, const Space& space) {
  if (is_capturing(space)) {
    fail(call,
         "it must wait for the device, which it cannot while the instance is capturing a graph; send a "
         "result to a "
         "View on the device, and make other calls before the capture");
  }
}

}  // namespace seidel::detail
