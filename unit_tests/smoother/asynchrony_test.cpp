#include <set>
#include <thread>
#include "common/instances.hpp"
#include "common/tool_events.hpp"
#include "oracle.hpp"

namespace asynchrony_test {

using namespace test;
using Labels = std::vector<std::string>;

/// Ghosts and long rows, so that a sweep runs every kind of kernel.
struct Problem {
  Random random;
  Matrix A = random_matrix(random, {3000, 5, 6, {4000}});
  Numbers x0 = random_numbers(random, A.num_cols);
  Numbers rhs = random_numbers(random, A.num_rows());
  Vector<double> x = to_vector(x0);
  Vector<double> b = to_vector(rhs);
  Space space;
  Smoother smoother{space, to_csr(A)};

  explicit Problem(std::uint64_t seed, const Space& instance = Space()) : random(seed), space(instance) {}

  void sweep() const { smoother.apply(space, x, b, {Direction::symmetric, 1, 0.125}); }

  void expect_swept(int count) const {
    space.fence();
    EXPECT_TRUE(
        near(to_numbers(x), expected_sweep(smoother, A, x0, rhs, {Direction::symmetric, count, 0.125})));
  }
};

TEST(Asynchrony, EvenTheFirstSweepNeitherAllocatesNorFences) {
  const Problem p(29);
  const ToolEvents events;
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
    p.smoother.apply(p.space, p.x, p.b, {direction, 2});
    p.smoother.precondition(p.space, p.x, p.b, {direction, 2});
  }
  EXPECT_EQ(ToolEvents::allocations, Labels());
  EXPECT_EQ(ToolEvents::fences, Labels());

  // The control: the callbacks do see these.
  p.space.fence();
  EXPECT_EQ(ToolEvents::fences.empty(), !ToolEvents::sees_fences);
  const Vector<double> control("control", 1);
  EXPECT_EQ(ToolEvents::allocations, Labels{"control"});
}

TEST(Asynchrony, TheWorkspaceGrowsOnceForMultivectors) {
  const Problem p(30);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Space> x("x", p.A.num_cols, 40),
      b("b", p.A.num_rows(), 40);
  const auto sweep_columns = [&](int count) {
    const auto columns = Kokkos::make_pair(0, count);
    p.smoother.apply(p.space, Kokkos::subview(x, Kokkos::ALL, columns),
                     Kokkos::subview(b, Kokkos::ALL, columns));
  };
  const std::size_t bytes = p.smoother.bytes();
  sweep_columns(2);
  EXPECT_GT(p.smoother.bytes(), bytes);
  const ToolEvents events;
  for (const int count : {40, 1, 5}) sweep_columns(count);
  EXPECT_EQ(ToolEvents::allocations, Labels());
  EXPECT_EQ(ToolEvents::fences, Labels());
}

TEST(Asynchrony, ABatchOfColumnsTakesOnePassOverTheMatrix) {
  const Smoother smoother(Space(), to_csr(tridiagonal(100, -1, 4, -1)));
  const Kokkos::View<double**, Space> z("z", 100, 4), r("r", 100, 4);
  smoother.precondition(Space(), z, r);
  const ToolEvents events(ToolEvents::Listen::kernels);
  smoother.precondition(Space(), z, r);
  const std::string forward = "seidel::GaussSeidel::forward";
  const std::string backward = "seidel::GaussSeidel::backward";
  EXPECT_EQ(ToolEvents::kernels, Labels({forward, forward, backward}));
}

TEST(Asynchrony, TwoSmoothersShareNoState) {
  const Problem first(31), second(32);
  for (int k = 0; k < 5; ++k) {
    first.sweep();
    second.sweep();
  }
  first.expect_swept(5);
  second.expect_swept(5);
}

#ifdef SEIDEL_TEST_INSTANCES
TEST(Asynchrony, EveryKernelRunsOnTheGivenInstance) {
  const Problem p(33, two_instances()[1]);
  const ToolEvents events(ToolEvents::Listen::kernels);
  p.sweep();
  p.smoother.precondition(p.space, p.x, p.b);
  const auto& devices = ToolEvents::kernel_devices;
  EXPECT_EQ(std::set(devices.begin(), devices.end()),
            std::set{Kokkos::Tools::Experimental::device_id(p.space)});
}

TEST(Asynchrony, TwoHostThreadsSweepOnTwoInstances) {
  const auto instances = two_instances();
  const Problem first(34, instances[0]), second(35, instances[1]);
  const auto sweep_often = [](const Problem* p) {
    for (int k = 0; k < 30; ++k) p->sweep();
  };
  std::thread threads[] = {std::thread(sweep_often, &first), std::thread(sweep_often, &second)};
  for (std::thread& thread : threads) thread.join();
  first.expect_swept(30);
  second.expect_swept(30);
}
#endif

}  // namespace asynchrony_test
