// A run of launches, recorded once and then replayed as one graph, on the backends that gain from it.
#pragma once

#include <functional>
#include <memory>
#include <seidel/reduce/workspace.hpp>

namespace seidel::detail {

template <class Space>
struct Replay {
  static bool is_possible(const Space& /*space*/) { return false; }
  bool is_recorded() const { return false; }
  void record(const Space& /*space*/, const std::function<void()>& /*launch*/) {}
  void run(const Space& /*space*/) const {}
};

// With bounds checks, Kokkos fences after each launch.
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 11040 && !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
template <>
class Replay<Kokkos::Cuda> {
 public:
  /// A tool must see every kernel, and the caller may be recording a graph of their own.
  static bool is_possible(const Kokkos::Cuda& space) {
    auto status = cudaStreamCaptureStatusActive;
    return space.cuda_stream() != nullptr && !Kokkos::Tools::profileLibraryLoaded() &&
           cudaStreamIsCapturing(space.cuda_stream(), &status) == cudaSuccess &&
           status == cudaStreamCaptureStatusNone;
  }

  bool is_recorded() const { return graph_ != nullptr; }

  /// Runs nothing. `launch` must have just run, so that it need allocate nothing. A failure leaves no
  /// recording.
  void record(const Kokkos::Cuda& space, const std::function<void()>& launch) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    if (cudaStreamBeginCapture(space.cuda_stream(), cudaStreamCaptureModeThreadLocal) == cudaSuccess) {
      bool is_whole = true;
      try {
        const KeepWorkspaces keep(workspaces_);
        launch();
      } catch (const std::exception&) {
        is_whole = false;
      }
      if (cudaStreamEndCapture(space.cuda_stream(), &graph) == cudaSuccess && is_whole &&
          cudaGraphInstantiateWithFlags(&ready, graph, 0) == cudaSuccess) {
        graph_.reset(ready, cudaGraphExecDestroy);
      }
    }
    if (graph != nullptr) cudaGraphDestroy(graph);
    if (!graph_) cudaGetLastError();
  }

  void run(const Kokkos::Cuda& space) const {
    const cudaError_t status = cudaGraphLaunch(graph_.get(), space.cuda_stream());
    if (status != cudaSuccess) fail("seidel::program::Program::run", "CUDA: ", cudaGetErrorString(status));
  }

 private:
  std::shared_ptr<CUgraphExec_st> graph_;
  KeepWorkspaces::List workspaces_;
};
#endif

}  // namespace seidel::detail
