// One smoother or program on two instances, with no fence between the calls.
#include <atomic>
#include <seidel/program/program.hpp>
#include <thread>
#include "common/instances.hpp"
#include "smoother/oracle.hpp"

#ifdef SEIDEL_TEST_INSTANCES
namespace call_order_test {

using namespace test;

/// The multicolor order has no kernel that waits, so a fault here gives a wrong result and no hang.
struct SharedSmoother {
  static constexpr int n = 20000, rounds = 20;
  Matrix A = tridiagonal(n, -1, 2.5, -1);
  Smoother smoother{Space(), to_csr(A), {seidel::Ordering::multicolor}};
  std::vector<Space> instances = two_instances();
  Vector<double> x[2] = {to_vector(Numbers(n)), to_vector(Numbers(n))};
  Vector<double> b[2] = {to_vector(Numbers(n, 1)), to_vector(Numbers(n, -3))};

  void sweep(int k) const { smoother.apply(instances[k], x[k], b[k]); }

  void expect_swept(int k) const {
    EXPECT_TRUE(near(to_numbers(x[k]), expected_sweep(smoother, A, Numbers(n), to_numbers(b[k]),
                                                      {Direction::symmetric, rounds})));
  }
};

TEST(CallOrder, SweepsOnTwoInstancesDoNotMix) {
  const SharedSmoother shared;
  for (int call = 0; call < 2 * shared.rounds; ++call) shared.sweep(call % 2);
  for (const int k : {0, 1}) shared.expect_swept(k);
}

TEST(CallOrder, SweepsFromTwoHostThreadsDoNotMix) {
  const SharedSmoother shared;
  const auto sweep_often = [&](int k) {
    for (int round = 0; round < shared.rounds; ++round) shared.sweep(k);
  };
  std::thread threads[] = {std::thread(sweep_often, 0), std::thread(sweep_often, 1)};
  for (std::thread& thread : threads) thread.join();
  for (const int k : {0, 1}) shared.expect_swept(k);
}

TEST(CallOrder, AProgramKeepsItWithItsSmootherAndWithItself) {
  const SharedSmoother shared;
  seidel::program::Step step;
  const auto x = step.vector("x", shared.n), b = step.vector("b", shared.n);
  step.assign(x, x + step.smoother("M", shared.n, shared.n)(b - step.matrix("A", shared.n, shared.n)(x)));
  seidel::program::Program program(Space(), step);
  program.bind("A", to_csr(shared.A));
  program.bind("M", shared.smoother);
  program.bind("x", shared.x[0]);
  program.bind("b", shared.b[0]);
  for (int round = 0; round < shared.rounds; ++round) {
    program.run(shared.instances[round / 8 % 2]);
    shared.sweep(1);
  }
  for (const int k : {0, 1}) shared.expect_swept(k);
}

}  // namespace call_order_test
#endif
