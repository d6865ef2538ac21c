#include <cmath>
#include <seidel/reduce/vectors.hpp>
#include <thread>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/instances.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace reduce_test {

using namespace test;
namespace op = seidel::op;
using Scalar0 = Kokkos::View<double, Space::memory_space>;

double read(const Scalar0& view) {
  double value = 0;
  Kokkos::deep_copy(value, view);
  return value;
}

TEST(Reduce, UpdatesAndReducesInOneKernel) {
  Random random(70);
  const int n = 20011;
  for_each_variant("seidel::reduce", [&] {
    const Numbers x = random_numbers(random, n);
    const Numbers old_y = random_numbers(random, n);
    Numbers y(n);
    Number old_sum = 0;
    Number dot = 0;
    double squares = 0;
    for (int i = 0; i < n; ++i) {
      y[i] = old_y[i] - 0.5 * x[i];
      old_sum += old_y[i];
      dot += x[i] * y[i];
      squares += std::norm(y[i]);
    }
    const auto X = to_vector(x);
    const auto Y = to_vector(old_y);
    const auto step = [&] {
      return seidel::reduce(Space(), op::sum(Y), op::axpy(Y, -0.5, X), op::dot(X, Y), op::norm2(Y));
    };
    const auto [sum_before, dot_after, norm_after] = step();
    EXPECT_EQ(to_numbers(Y), y);
    EXPECT_EQ(sum_before, old_sum);
    EXPECT_EQ(dot_after, dot);
    EXPECT_DOUBLE_EQ(norm_after, std::sqrt(squares));

    const ToolEvents events(ToolEvents::Listen::kernels);
    step();
    EXPECT_EQ(ToolEvents::kernels, std::vector<std::string>{"seidel::reduce"});
  });
}

TEST(Reduce, UpdatesOnlyOnceWhenANormNeedsASecondLook) {
  const auto y = to_vector({1e200, 0});
  const auto [norm] = seidel::reduce(Space(), op::axpy(y, 2, to_vector({1e200, 2e200})), op::norm2(y));
  EXPECT_TRUE(near(to_numbers(y), {3e200, 4e200}));
  EXPECT_DOUBLE_EQ(norm, 5e200);
}

TEST(Reduce, AStepBeforeAnUpdateSeesTheOldValuesEvenBesideAZeroNorm) {
  const auto ones = to_vector(Numbers(100, 1));
  const auto y = to_vector(Numbers(100, 0));
  EXPECT_EQ(seidel::reduce(Space(), op::norm2(y), op::axpy(y, 1, ones)), std::tuple(0.0));
  EXPECT_EQ(seidel::reduce(Space(), op::dot(y, ones), op::axpy(y, -1, ones), op::norm2(y)),
            std::tuple(100.0, 0.0));
  EXPECT_EQ(seidel::reduce(Space(), op::axpy(y, 0, ones), op::norm2(y), op::axpy(y, 1, ones)),
            std::tuple(0.0));
}

TEST(Reduce, TakesAComplexAlphaAndOneForEachColumn) {
  using Complex = Kokkos::complex<double>;
  const auto z = to_vector<Complex>({1});
  seidel::reduce(Space(), op::axpy(z, Complex(0, 2), to_vector<Complex>({Number(3, 4)})));
  EXPECT_EQ(to_numbers(z), Numbers{Number(-7, 6)});
  seidel::reduce(Space(),
                 op::axpy(z, Kokkos::subview(to_vector({2}), 0), to_vector<Complex>({Number(3, 4)})));
  EXPECT_EQ(to_numbers(z), Numbers{Number(-1, 14)});

  const Kokkos::View<double**, Space> x("x", 3, 2), y("y", 3, 2);
  Kokkos::deep_copy(x, 1.0);
  const auto [sums] = seidel::reduce(Space(), op::axpy(y, to_vector({2, 5}), x), op::sum(y));
  EXPECT_EQ(sums, std::vector<double>({6, 15}));
  EXPECT_TRUE(refuses([&] { op::axpy(y, to_vector({2}), x); }, {"alpha has 1 entries", "2 columns"}));
}

TEST(Reduce, ChainsThroughDeviceScalarsWithNoFenceOrAllocation) {
  const auto x = to_vector(Numbers(10000, 0.5));
  const auto y = to_vector(Numbers(10000, 0));
  const Scalar0 alpha("alpha"), norm("norm");
  const auto chain = [&] {
    seidel::dot(Space(), alpha, x, x);
    seidel::reduce(Space(), op::axpy(y, alpha, x), op::norm2(y).into(norm));
  };
  chain();
  {
    const ToolEvents events;
    chain();
    EXPECT_EQ(ToolEvents::allocations, std::vector<std::string>());
    EXPECT_EQ(ToolEvents::fences, std::vector<std::string>());
  }
  EXPECT_EQ(read(alpha), 2500);
  EXPECT_EQ(read(norm), 250000);
}

TEST(Reduce, RefusesMismatchedStepsBeforeUpdatingAnything) {
  const auto y = to_vector({1, 2});
  const auto x = to_vector({1, 1});
  EXPECT_TRUE(refuses([&] { seidel::reduce(Space(), op::axpy(y, 1, x), op::sum(to_vector({1}))); },
                      {"2 by 1", "1 by 1"}));
  EXPECT_TRUE(refuses([&] { seidel::reduce(Space(), op::axpy(y, 1, x), op::sum(y).into(Scalar0())); },
                      {"not allocated"}));
  EXPECT_TRUE(refuses([&] { op::axpy(y, 1, y); }, {"overlap"}));
  EXPECT_TRUE(refuses([&] { op::axpy(y, Kokkos::subview(y, 1), x); }, {"y and alpha overlap"}));
  EXPECT_EQ(to_numbers(y), Numbers({1, 2}));
}

/// Too large for level-0 scratch on a GPU.
struct Histogram {
  int counts[50];
};

Histogram histogram_of_squares(int n) {
  return seidel::transform_reduce(
      Space(), n, Histogram{},
      KOKKOS_LAMBDA(Histogram a, const Histogram& b) {
        for (int k = 0; k < 50; ++k) a.counts[k] += b.counts[k];
        return a;
      },
      KOKKOS_LAMBDA(std::int64_t i) {
        Histogram one{};
        one.counts[i * i % 50] = 1;
        return one;
      });
}

long product_of_three(int n) {
  return seidel::transform_reduce(
      Space(), n, 1L, KOKKOS_LAMBDA(long a, long b) { return a * b % 1000003; },
      KOKKOS_LAMBDA(std::int64_t) { return 3; });
}

TEST(TransformReduce, TakesTheUsersValueIdentityAndJoin) {
  for (const int n : {0, 5, 30000}) {
    std::vector<int> expected(50);
    long product = 1;
    for (long i = 0; i < n; ++i) {
      ++expected[i * i % 50];
      product = product * 3 % 1000003;
    }
    const Histogram histogram = histogram_of_squares(n);
    EXPECT_EQ(std::vector<int>(histogram.counts, histogram.counts + 50), expected);
    EXPECT_EQ(product_of_three(n), product);
  }
  EXPECT_TRUE(refuses([] { product_of_three(-1); }, {"transform_reduce", "-1"}));
}

#ifdef SEIDEL_TEST_INSTANCES
/// Sums vectors of `value` many times over, with no fence in between.
struct ManySums {
  static constexpr int count = 200;
  Space space;
  Vector<double> x;
  Vector<double> results{"results", count};

  ManySums(const Space& instance, double value)
      : space(instance), x(upload(std::vector<double>(100000, value))) {
    Kokkos::fence();
  }

  void add(int k) const { seidel::sum(space, Kokkos::subview(results, k), x); }

  void expect(double sum) const {
    space.fence();
    EXPECT_EQ(download(results), std::vector<double>(count, sum));
  }
};

TEST(Workspace, IsSafeAcrossInstances) {
  const auto instances = two_instances();
  const ManySums first(instances[0], 1), second(instances[1], 3);
  for (int k = 0; k < ManySums::count; ++k) {
    first.add(k);
    second.add(k);
  }
  first.expect(100000);
  second.expect(300000);
}

TEST(Workspace, IsSafeAcrossHostThreadsOnOneInstanceOrTwo) {
  for (const auto& instances : {std::vector<Space>(2), two_instances()}) {
    const ManySums first(instances[0], 1), second(instances[1], 3);
    const auto add_all = [](const ManySums* sums, double expected) {
      for (int k = 0; k < ManySums::count; ++k) {
        sums->add(k);
        EXPECT_EQ(seidel::sum(sums->space, sums->x), expected);
      }
    };
    std::thread threads[] = {std::thread(add_all, &first, 100000), std::thread(add_all, &second, 300000)};
    for (std::thread& thread : threads) thread.join();
    first.expect(100000);
    second.expect(300000);
  }
}
#endif

#if defined(KOKKOS_ENABLE_SERIAL) && !defined(__CUDACC__) && !defined(__HIPCC__)
TEST(Workspace, OutlivesATransformThatThrows) {
  const auto count_up_to = [](std::int64_t last) {
    return seidel::transform_reduce(Kokkos::Serial(), 100000, 0.0, std::plus<>(), [=](std::int64_t i) {
      if (i > last) throw std::range_error("too far");
      return static_cast<double>(last);
    });
  };
  EXPECT_THROW(count_up_to(50000), std::range_error);
  EXPECT_EQ(count_up_to(100000), 1e10);
}
#endif

TEST(Workspace, IsNeverLentTwiceAtOnceAndIsReusedBySizeClass) {
  using Workspace = seidel::detail::Workspace<double, Space::memory_space>;
  const double* first = nullptr;
  {
    const Workspace inner(Space(), 70000), outer(Space(), 70000);
    EXPECT_NE(inner.data(), outer.data());
    first = inner.data();
  }
  const ToolEvents events;
  EXPECT_EQ(Workspace(Space(), 131072).data(), first);
  EXPECT_EQ(ToolEvents::allocations, std::vector<std::string>());
}

}  // namespace reduce_test
