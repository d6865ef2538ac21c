// Seidel's calls inside a caller's CUDA graph, and a program's own graph beside other host threads.
#include <seidel/program/program.hpp>
#include <seidel/reduce/exact.hpp>
#include <seidel/solver/cg.hpp>
#include <thread>
#include "common/errors.hpp"
#include "common/instances.hpp"
#include "common/launch_settings.hpp"
#include "smoother/oracle.hpp"

#if defined(SEIDEL_HAS_CUDA_GRAPHS) && defined(SEIDEL_TEST_INSTANCES) && \
    !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
namespace capture_test {

using namespace test;
using seidel::program::Program;

class CallersGraph {
 public:
  /// Makes the calls once, and then captures them.
  CallersGraph(const Space& space, const std::function<void()>& calls) {
    calls();
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamBeginCapture(space.cuda_stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    EXPECT_EQ(cudaStreamEndCapture(space.cuda_stream(), &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiateWithFlags(&ready_, graph, 0), cudaSuccess);
    cudaGraphDestroy(graph);
  }
  ~CallersGraph() { cudaGraphExecDestroy(ready_); }
  CallersGraph(const CallersGraph&) = delete;

  void launch(const Space& space) const {
    EXPECT_EQ(cudaGraphLaunch(ready_, space.cuda_stream()), cudaSuccess);
  }

 private:
  cudaGraphExec_t ready_ = nullptr;
};

TEST(Capture, AReductionIsRightOnEveryReplayWhateverThePoolDoes) {
  constexpr int n = 1000000, replays = 40;
  const auto instances = two_instances();
  const Vector<double> x = to_vector(Numbers(n, 1)), y = to_vector(Numbers(n, 3)), sums("sums", replays),
                       others("others", replays);
  const Kokkos::View<double, Space> dot("dot"), exact("exact");
  const CallersGraph graph(instances[0], [&] {
    seidel::dot(instances[0], dot, x, x);
    seidel::exact_sum(instances[0], exact, x);
  });
  // The graph runs on another stream, beside calls that borrow what the capturing one had.
  for (int k = 0; k < replays; ++k) {
    graph.launch(instances[1]);
    Kokkos::deep_copy(instances[1], Kokkos::subview(sums, k), k % 2 == 0 ? dot : exact);
    seidel::dot(instances[0], Kokkos::subview(others, k), y, y);
  }
  EXPECT_EQ(to_numbers(sums), Numbers(replays, n));
  EXPECT_EQ(to_numbers(others), Numbers(replays, 9 * n));

  // This empties the pool of all that it held.
  {
    std::list<seidel::detail::Workspace<char, Space::memory_space>> many;
    while (many.size() < 300) many.emplace_back(instances[0], 8192);
  }
  const std::vector<Vector<double>> in_their_place = {to_vector(Numbers(32, 7)), to_vector(Numbers(1024, 7))};
  Kokkos::deep_copy(x, 2);
  graph.launch(instances[0]);
  double values[2] = {};
  Kokkos::deep_copy(values[0], dot);
  Kokkos::deep_copy(values[1], exact);
  EXPECT_EQ(values[0], 4 * n);
  EXPECT_EQ(values[1], 2 * n);
  EXPECT_EQ(to_numbers(in_their_place[1]), Numbers(1024, 7));
}

TEST(Capture, SweepsAndProductsReplayInOrderWithOtherCalls) {
  Random random(90);
  const Matrix A = random_matrix(random, {20000, 0, 6, {9000}});
  const auto csr = to_csr(A);
  const auto instances = two_instances();
  const Smoother smoother(Space(), csr, {seidel::Ordering::multicolor});
  const Numbers first = random_numbers(random, 20000), second = random_numbers(random, 20000);
  const auto b = to_vector(first), c = to_vector(second);
  const Vector<double> x("x", 20000), y("y", 20000), z("z", 20000);
  const CallersGraph graph(instances[0], [&] {
    smoother.precondition(instances[0], x, b);
    seidel::spmv(instances[0], y, csr, x);
  });
  for (int round = 0; round < 20; ++round) {
    Kokkos::deep_copy(y, 0);
    graph.launch(instances[0]);
    smoother.precondition(instances[1], z, c);
    graph.launch(instances[0]);
    EXPECT_TRUE(near(to_numbers(y), multiply(A, expected_sweep(smoother, A, Numbers(20000), first))));
    EXPECT_TRUE(near(to_numbers(z), expected_sweep(smoother, A, Numbers(20000), second)));
  }
}

TEST(Capture, ACallThatMustWaitIsRefusedAndLeavesTheCaptureWhole) {
  const Space space = two_instances()[0];
  const auto A = to_csr(tridiagonal(9, -1, 4, -1));
  const Vector<double> x("x", 9), b("b", 9);
  Smoother smoother(space, A);
  double host_result = 0;
  const std::function<void()> calls[] = {
      [&] { seidel::dot(space, x, x); },
      [&] { seidel::exact_sum(space, x); },
      [&] { seidel::norm2(space, Kokkos::View<double, Kokkos::HostSpace>(&host_result), x); },
      [&] { smoother.update_values(space, A); },
      [&] { Smoother(space, A); },
      [&] { seidel::cg(space, x, A, b, smoother); }};
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(space.cuda_stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
  for (const auto& call : calls) EXPECT_TRUE(refuses(call, {"seidel::", "capturing"}));
  EXPECT_EQ(cudaStreamEndCapture(space.cuda_stream(), &graph), cudaSuccess);
  cudaGraphDestroy(graph);
}

struct AddOne {
  Vector<double> x;
  KOKKOS_FUNCTION void operator()(int i) const { x(i) += 1; }
};

/// Runs a program five times, and `meanwhile` on another host thread during each call of its function.
/// Returns the number of those calls.
int run_beside(const Space& space, const std::function<void()>& meanwhile) {
  seidel::program::Step step;
  const auto x = step.vector("x", 100);
  step.assign(x, step.function("f", 100, 100)(x) + 1);
  Program program(space, step);
  const Vector<double> xs("x", 100);
  int calls = 0;
  program.bind("x", xs);
  const auto copy = [&](const Space& on, const Program<>::Output& to, const Program<>::Input& from) {
    seidel::detail::copy_vector(on, Kokkos::subview(to, Kokkos::ALL, 0),
                                Kokkos::subview(from, Kokkos::ALL, 0));
    std::thread(meanwhile).join();
    ++calls;
  };
  program.bind("f", seidel::detail::Replayable<std::decay_t<decltype(copy)>>(copy));
  for (int run = 0; run < 5; ++run) program.run(space);
  EXPECT_EQ(to_numbers(xs), Numbers(100, 5));
  return calls;
}

TEST(Capture, AnotherThreadMayLaunchAndFenceOnTheInstanceWhileAProgramRecords) {
  const Space space;
  const Vector<double> count("count", 1);
  const int calls = run_beside(space, [&] {
    Kokkos::parallel_for("test::add", Kokkos::RangePolicy<Space>(space, 0, 1), AddOne{count});
    space.fence();
  });
  // Two runs and the recording, unless this stands in for a backend without graphs.
  EXPECT_EQ(calls, seidel::detail::Backend<Space>::replays_graphs ? 3 : 5);
  EXPECT_EQ(to_numbers(count), Numbers(1, calls));
}

TEST(Capture, AnotherThreadMayFenceTheWholeDeviceIfRecordingIsOff) {
  seidel::launch::Settings settings;
  settings.records_graphs = false;
  const ScopedSettings scoped(settings);
  EXPECT_EQ(run_beside(Space(), [] { Kokkos::fence(); }), 5);
}

}  // namespace capture_test
#endif
