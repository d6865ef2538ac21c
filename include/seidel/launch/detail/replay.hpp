// A run of launches, recorded once and then replayed as one graph, on the backends that gain from it.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <seidel/launch/detail/call_order.hpp>
#include <seidel/launch/detail/scratch.hpp>

namespace seidel::detail {

/// Injected limits can put a kernel in level-1 scratch, which Kokkos may move.
inline bool may_record_graphs() {
  const launch::Settings settings = PlanCache::instance().settings();
  return settings.records_graphs && !settings.limits;
}

template <class Space>
struct Replay {
  static_assert(!Backend<Space>::replays_graphs, "Replay is not specialized for this backend.");
  static bool is_possible(const Space& /*space*/) { return false; }
  bool is_recorded() const { return false; }
  void record(const Space& /*space*/, const std::function<void(const Space&)>& /*launch*/) {}
  void run(const Space& /*space*/) const {}
};

#ifdef SEIDEL_HAS_CUDA_GRAPHS
template <>
class Replay<Kokkos::Cuda> {
 public:
  /// A tool must see every kernel, and the caller may be recording a graph of their own.
  static bool is_possible(const Kokkos::Cuda& space) {
    return Backend<Kokkos::Cuda>::replays_graphs && !Kokkos::Tools::profileLibraryLoaded() &&
           !is_capturing(space);
  }

  bool is_recorded() const { return graph_ != nullptr; }

  /// Runs nothing, and hands `launch` an instance of Seidel's own, so that other threads can go on using
  /// `space`. `launch` must have just run, so that it need allocate nothing. A failure leaves no recording.
  void record(const Kokkos::Cuda& space, const std::function<void(const Kokkos::Cuda&)>& launch) {
    static std::mutex one_at_a_time;
    const std::lock_guard<std::mutex> lock(one_at_a_time);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    const Kokkos::Cuda& own = recording_instance(space.cuda_device());
    if (cudaStreamBeginCapture(own.cuda_stream(), cudaStreamCaptureModeThreadLocal) == cudaSuccess) {
      bool is_whole = true;
      Order::recorded() = &orders_;
      try {
        launch(own);
      } catch (...) {
        is_whole = false;
      }
      Order::recorded() = nullptr;
      if (cudaStreamEndCapture(own.cuda_stream(), &graph) == cudaSuccess && is_whole &&
          cudaGraphInstantiateWithFlags(&ready, graph, 0) == cudaSuccess) {
        graph_.reset(ready, cudaGraphExecDestroy);
      }
    }
    if (graph != nullptr) cudaGraphDestroy(graph);
    if (!graph_) cudaGetLastError();
  }

  void run(const Kokkos::Cuda& space) const {
    std::list<Order::Hold> holds;
    for (const Order& order : orders_) holds.emplace_back(order, call, space);
    check_cuda(call, cudaGraphLaunch(graph_.get(), space.cuda_stream()));
  }

 private:
  using Order = CallOrder<Kokkos::Cuda>;
  static constexpr const char* call = "seidel: replaying a graph";

  struct Instance {
    explicit Instance(int device) : stream(new_stream(call, device)), space(stream.get()) {
      reserve_scratch(space, 8);
    }
    OwnStream stream;
    Kokkos::Cuda space;
  };

  /// One for each device, since making one allocates.
  static const Kokkos::Cuda& recording_instance(int device) {
    static auto& instances = *new std::map<int, Instance>;
    if (instances.empty()) at_finalize([] { instances.clear(); });
    return instances.try_emplace(device, device).first->second.space;
  }

  std::shared_ptr<CUgraphExec_st> graph_;
  std::set<Order> orders_;  // of the smoothers that the graph sweeps
};
#endif

/// Launches that are always the same. The first run records them if it can, and later ones replay that.
template <class Space>
class ReplayedLaunches {
 public:
  template <class Launch>
  void run(const Space& space, const Launch& launch) {
    const bool is_possible = Replay<Space>::is_possible(space) && CallOrder<Space>::recorded() == nullptr;
    if (is_possible && replay_.is_recorded()) return replay_.run(space);
    launch(space);
    if (is_possible && may_record_graphs() && !std::exchange(has_tried_, true)) replay_.record(space, launch);
  }

 private:
  Replay<Space> replay_;
  bool has_tried_ = false;
};

}  // namespace seidel::detail
