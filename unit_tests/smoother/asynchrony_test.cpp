// How every method launches: what it waits for, what it allocates, and where and in what shape it runs.
#include <set>
#include <thread>
#include "common/instances.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"
#include "methods.hpp"

namespace asynchrony_test {

using namespace test;
using Labels = std::vector<std::string>;

/// Ghosts and long rows, so that a sweep runs every kind of kernel.
struct Problem {
  MethodCase method;
  Random random;
  Matrix A = random_matrix(random, {3000, 5, 6, {4000}});
  Numbers x0 = random_numbers(random, A.num_cols);
  Numbers rhs = random_numbers(random, A.num_rows());
  Vector<double> x = to_vector(x0), b = to_vector(rhs), residual = to_vector(rhs);
  Space space;
  seidel::AnySmoother<> smoother = method.build(A, "", space);

  Problem(MethodCase chosen, std::uint64_t seed, const Space& instance = Space())
      : method(std::move(chosen)), random(seed), space(instance) {}

  Sweep gentle(int count) const { return method.allowed({Direction::symmetric, count, 0.125}); }
  void sweep() const { smoother.apply_with_residual(space, x, b, residual, gentle(1)); }

  void expect_swept(int count) const {
    space.fence();
    EXPECT_TRUE(near(to_numbers(x), smooth(method.recipe_for(smoother, A, gentle(count)), A, x0, rhs)));
  }
};

class Asynchrony : public testing::TestWithParam<MethodCase> {};

INSTANTIATE_TEST_SUITE_P(, Asynchrony, testing::ValuesIn(all_methods()), testing::PrintToStringParamName());

TEST_P(Asynchrony, EvenTheFirstSweepNeitherAllocatesNorFences) {
  const Problem p(GetParam(), 29);
  const ToolEvents events;
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::symmetric}) {
    p.smoother.apply_with_residual(p.space, p.x, p.b, p.residual, p.method.allowed({direction, 2}));
    p.smoother.precondition(p.space, p.x, p.b, p.method.allowed({direction, 2}));
  }
  EXPECT_EQ(ToolEvents::allocations, Labels());
  EXPECT_EQ(ToolEvents::fences, Labels());

  // The control: the callbacks do see these.
  p.space.fence();
  EXPECT_EQ(ToolEvents::fences.empty(), !ToolEvents::sees_fences);
  const Vector<double> control("control", 1);
  EXPECT_EQ(ToolEvents::allocations, Labels{"control"});
}

TEST_P(Asynchrony, TheWorkspaceGrowsOnceForMultivectors) {
  const Problem p(GetParam(), 30);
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

TEST_P(Asynchrony, TwoSmoothersShareNoState) {
  const Problem first(GetParam(), 31), second(GetParam(), 32);
  for (int k = 0; k < 5; ++k) {
    first.sweep();
    second.sweep();
  }
  first.expect_swept(5);
  second.expect_swept(5);
}

#ifdef SEIDEL_TEST_INSTANCES
TEST_P(Asynchrony, EveryKernelRunsOnTheGivenInstance) {
  const Problem p(GetParam(), 33, two_instances()[1]);
  const ToolEvents events(ToolEvents::Listen::kernels);
  p.sweep();
  p.smoother.precondition(p.space, p.x, p.b);
  const auto& devices = ToolEvents::kernel_devices;
  EXPECT_EQ(std::set(devices.begin(), devices.end()),
            std::set{Kokkos::Tools::Experimental::device_id(p.space)});
}

TEST_P(Asynchrony, TwoHostThreadsSweepOnTwoInstances) {
  const auto instances = two_instances();
  const Problem first(GetParam(), 34, instances[0]), second(GetParam(), 35, instances[1]);
  const auto sweep_often = [](const Problem* p) {
    for (int k = 0; k < 30; ++k) p->sweep();
  };
  std::thread threads[] = {std::thread(sweep_often, &first), std::thread(sweep_often, &second)};
  for (std::thread& thread : threads) thread.join();
  first.expect_swept(30);
  second.expect_swept(30);
}
#endif

TEST_P(Asynchrony, EveryLaunchVariantIsRight) {
  Random random(37);
  const Matrix A = random_matrix(random, {420, 5, 6, {100, 3000}});
  const auto earlier = GetParam().build(A);
  for_each_variant("seidel::LongRows::multiply", [&] {
    expect_method(random, GetParam(), earlier, A, {Direction::symmetric, 1, 0.75});
    // A pretended device also decides the schedule.
    expect_method(random, GetParam(), GetParam().build(A), A, {Direction::symmetric, 1, 0.75});
  });
}

TEST_P(Asynchrony, KeplerNeverGetsAutoNorASyncFreeStage) {
  using namespace seidel::launch;
  Random random(38);
  const Matrix A = random_matrix(random, {420, 0, 6, {3000}});
  Settings settings;
  settings.strategy = Strategy::kokkos_auto;
  settings.limits.emplace().architecture = Architecture::kepler;
  const ScopedSettings kepler(settings);
  expect_method(random, GetParam(), GetParam().build(A), A);
  EXPECT_GE(plans().size(), 2U);
  for (const CachedPlan& cached : plans()) {
    EXPECT_NE(cached.plan.shape.source, Source::kokkos_auto) << cached.label;
    EXPECT_NE(cached.label, "seidel::GaussSeidel::sync_free");
  }
}

Labels kernels_of(const std::function<void()>& call) {
  call();
  const ToolEvents events(ToolEvents::Listen::kernels);
  call();
  return ToolEvents::kernels;
}

TEST(Passes, ABatchOfColumnsTakesOneAndItsResidualOneKernelMore) {
  const int n = 2 * seidel::detail::GpuBackend::rows_for_a_launch;
  const Smoother smoother(Space(), large_tridiagonal(n), {seidel::Ordering::multicolor});
  const Kokkos::View<double**, Space> z("z", n, 4), r("r", n, 4), residual("residual", n, 4);
  Labels expected{"seidel::GaussSeidel::forward", "seidel::GaussSeidel::forward",
                  "seidel::GaussSeidel::backward"};

  EXPECT_EQ(kernels_of([&] { smoother.precondition(Space(), z, r); }), expected);
  expected.emplace_back("seidel::Smoother::residual");
  EXPECT_EQ(kernels_of([&] { smoother.precondition_with_residual(Space(), z, r, residual); }), expected);
}

TEST(Passes, ATwoStageHalfIsTwoKernels) {
  const seidel::TwoStage smoother(Space(), to_csr(tridiagonal(100, -1, 4, -1)));
  const Vector<double> z("z", 100), r("r", 100);
  EXPECT_EQ(kernels_of([&] { smoother.precondition(Space(), z, r, {Direction::forward}); }),
            Labels({"seidel::TwoStage::residual", "seidel::TwoStage::inner"}));
}

TEST(Passes, SmallColorsShareALaunch) {
  const Smoother smoother(Space(), to_csr(clique(40)));
  const Vector<double> z("z", 40), r("r", 40);
  EXPECT_LE(kernels_of([&] { smoother.precondition(Space(), z, r); }).size(), 4U);
}

TEST(Passes, ThinLevelsShareALaunch) {
  const Smoother smoother(Space(), to_csr(tridiagonal(5000, -1, 4, -1)), {seidel::Ordering::natural});
  const Vector<double> z("z", 5000), r("r", 5000);
  EXPECT_EQ(smoother.num_levels(), 5000);
  // Teams that may not wait take two launches for each of eight panels and one for the rest, in each half.
  const bool has_one_stage = sweeps_tiles || seidel::detail::threads_may_wait(Space());
  EXPECT_LE(kernels_of([&] { smoother.precondition(Space(), z, r); }).size(), has_one_stage ? 4U : 34U);
}

}  // namespace asynchrony_test
