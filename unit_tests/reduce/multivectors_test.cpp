#include <cmath>
#include <seidel/reduce/exact.hpp>
#include <seidel/reduce/inner_products.hpp>
#include <seidel/reduce/vectors.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/launch_settings.hpp"

namespace multivectors_test {

using namespace test;
template <class Scalar = double>
using Left = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Space>;
template <class Scalar = double>
using Right = Kokkos::View<Scalar**, Kokkos::LayoutRight, Space>;

template <class View>
std::vector<Numbers> fill(Random& random, const View& view) {
  std::vector<Numbers> columns;
  for (int j = 0; j < view.extent_int(1); ++j) {
    set_column(view, j,
               columns.emplace_back(
                   random_numbers(random, view.extent_int(0), is_complex<typename View::value_type>)));
  }
  return columns;
}

/// Exact, as the numbers have few bits.
Number dot(const Numbers& x, const Numbers& y) {
  Number sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += std::conj(x[i]) * y[i];
  return sum;
}

template <class X, class Y>
void expect_columns(Random& random, const X& x, const Y& y) {
  const auto xs = fill(random, x);
  const auto ys = fill(random, y);
  const Vector<double> norms("norms", xs.size());
  const auto [dots, least] = seidel::reduce(Space(), seidel::op::dot(x, y), seidel::op::norm2(y).into(norms),
                                            seidel::op::located_min(x));
  const std::vector<double> host_norms = download(norms);
  ASSERT_EQ(dots.size(), xs.size());
  for (std::size_t j = 0; j < xs.size(); ++j) {
    const auto first =
        std::min_element(xs[j].begin(), xs[j].end(), [](Number a, Number b) { return a.real() < b.real(); });
    ASSERT_EQ(dots[j], dot(xs[j], ys[j])) << j;
    ASSERT_DOUBLE_EQ(host_norms[j], std::sqrt(dot(ys[j], ys[j]).real())) << j;
    ASSERT_EQ(least[j].index, xs[j].empty() ? -1 : first - xs[j].begin()) << j;
  }
}

TEST(Multivectors, HaveAnyWidthLayoutAndStride) {
  Random random(60);
  for (const auto& [n, k] : {std::pair(100, 0), {0, 3}, {9000, 1}, {9000, 200}, {300, 1000}}) {
    expect_columns(random, Left<>("x", n, k), Right<>("y", n, k));
  }
  const Kokkos::View<double***, Kokkos::LayoutRight, Space> both("both", 5000, 7, 2);
  expect_columns(random, Kokkos::subview(both, Kokkos::ALL, Kokkos::ALL, 0),
                 Kokkos::subview(both, Kokkos::ALL, Kokkos::ALL, 1));
}

struct RowPlusColumn {
  KOKKOS_FUNCTION long operator()(std::int64_t i, std::int64_t j) const { return i + j; }
};

struct Add {
  KOKKOS_FUNCTION long operator()(long a, long b) const { return a + b; }
};

TEST(Multivectors, TooWideForOneLaunchGoInBatches) {
  const long n = 4097;
  const auto [sums] =
      seidel::reduce(Space(), seidel::op::transform_reduce(n, 40000, 0L, Add{}, RowPlusColumn{}));
  for (long j = 0; j < 40000; ++j) ASSERT_EQ(sums.at(j), n * (n - 1) / 2 + n * j) << j;
}

TEST(Multivectors, GiveTheirResultsToVectorsAndToViews) {
  const Right<> x("x", 2, 2);
  set_column(x, 0, {3, -4});
  set_column(x, 1, {5, 12});
  EXPECT_EQ(seidel::norm2(Space(), x), std::vector<double>({5, 13}));
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> host("host", 2, 2);
  seidel::norm2(Space(), Kokkos::subview(host, Kokkos::ALL, 1), x);
  EXPECT_EQ(std::vector<double>(host.data(), host.data() + 4), std::vector<double>({0, 5, 0, 13}));
  EXPECT_TRUE(refuses([&] { seidel::norm2(Space(), Vector<double>("r", 3), x); },
                      {"seidel::norm2", "3 by 1", "2 by 1"}));
  EXPECT_TRUE(refuses([&] { seidel::dot(Space(), x, Right<>("y", 2, 3)); }, {"x has 2 columns", "y has 3"}));
}

template <class Scalar>
void expect_inner_products(Random& random, int n, int p, int q) {
  const Left<Scalar> x("x", n, p);
  const Right<Scalar> y("y", n, q);
  const Right<Scalar> result("result", p, q);
  const Vector<Scalar> column("column", p);
  Kokkos::deep_copy(result, Scalar(test::nan));
  const auto xs = fill(random, x);
  const auto ys = fill(random, y);
  seidel::inner_products(Space(), result, x, y);
  for (int b = 0; b < q; ++b) {
    Numbers expected;
    for (const Numbers& a : xs) expected.push_back(dot(a, ys[b]));
    EXPECT_EQ(get_column(result, b), expected) << p << " by " << q;
    seidel::inner_products(Space(), column, x, Kokkos::subview(y, Kokkos::ALL, b));
    EXPECT_EQ(to_numbers(column), expected);
  }
}

TEST(InnerProducts, AreEveryDotOfTwoMultivectors) {
  Random random(61);
  for (const auto& [n, p, q] :
       {std::tuple(10, 0, 2), {10, 2, 0}, {0, 2, 2}, {700, 1, 1}, {9000, 4, 4}, {9000, 9, 6}, {300, 51, 1}}) {
    expect_inner_products<double>(random, n, p, q);
    expect_inner_products<Kokkos::complex<double>>(random, n, p, q);
  }
  for_each_variant("seidel::inner_products", [&] { expect_inner_products<double>(random, 5000, 5, 2); });
}

TEST(InnerProducts, RefuseWrongShapes) {
  const auto call = [](int rows, int result_columns) {
    return [=] {
      seidel::inner_products(Space(), Right<>("r", 2, result_columns), Left<>("x", 5, 2),
                             Right<>("y", rows, 3));
    };
  };
  EXPECT_TRUE(refuses(call(6, 3), {"X has 5 rows", "Y has 6"}));
  EXPECT_TRUE(refuses(call(5, 2), {"2 by 2", "2 by 3"}));
  const Right<> square("square", 2, 2);
  EXPECT_TRUE(
      refuses([&] { seidel::inner_products(Space(), square, Left<>("x", 2, 2), square); }, {"overlaps"}));
}

TEST(Multivectors, AResultMayLieBetweenTheColumnsButNotInThem) {
  const Left<> whole("whole", 6, 3);
  Kokkos::deep_copy(whole, 2);
  const auto x = Kokkos::subview(whole, Kokkos::make_pair(0, 5), Kokkos::ALL);
  const auto inside = Kokkos::subview(whole, 4, Kokkos::ALL), below = Kokkos::subview(whole, 5, Kokkos::ALL);
  EXPECT_TRUE(refuses([&] { seidel::dot(Space(), inside, x, x); }, {"overlap"}));
  EXPECT_TRUE(refuses([&] { seidel::exact_sum(Space(), inside, x); }, {"overlap"}));
  seidel::dot(Space(), below, x, x);
  EXPECT_EQ(get_column(whole, 2), Numbers({2, 2, 2, 2, 2, 20}));
}

}  // namespace multivectors_test
