#include <algorithm>
#include <cmath>
#include <seidel/reduce/exact.hpp>
#include "common/device.hpp"
#include "common/errors.hpp"
#include "common/exact_reference.hpp"
#include "common/launch_settings.hpp"
#include "common/tool_events.hpp"

namespace exact_test {

using namespace test;
using Doubles = std::vector<double>;

/// A full mantissa, and an exponent in [low, high].
double random_double(Random& random, int low, int high) {
  return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())),
                    random_int(random, low, high) - 63);
}

Doubles random_doubles(Random& random, int n, int low, int high) {
  Doubles numbers(n);
  for (double& number : numbers) number = random_double(random, low, high);
  return numbers;
}

double reference_dot(const Doubles& x, const Doubles& y) {
  ExactReference sum;
  for (std::size_t i = 0; i < x.size(); ++i) sum.add(x[i], y[i]);
  return sum.to_double();
}

double reference_sum(const Doubles& x) { return reference_dot(x, Doubles(x.size(), 1)); }
double exact_sum(const Doubles& x) { return seidel::exact_sum(Space(), upload(x)).value(); }
double exact_dot(const Doubles& x, const Doubles& y) {
  return seidel::exact_dot(Space(), upload(x), upload(y)).value();
}

/// Appends terms that cancel the dot, one double at a time, until about `target` is left.
void cancel_down_to(double target, Doubles& x, Doubles& y) {
  for (double left = reference_dot(x, y); std::abs(left - target) > target / 2; left = reference_dot(x, y)) {
    x.push_back(target - left);
    y.push_back(1);
  }
}

TEST(Exact, IsCorrectlyRoundedInAnyOrderUpToCondition1e30AndBeyond) {
  Random random(50);
  for (const double condition : {1.0, 1e8, 1e16, 1e24, 1e30, 1e100}) {
    for (const bool is_dot : {false, true}) {
      const int n = 20000;
      Doubles x = random_doubles(random, n, -std::ilogb(condition), 0);
      Doubles y = is_dot ? random_doubles(random, n, 0, 3) : Doubles(n, 1);
      double magnitudes = 0;
      for (int i = 0; i < n; ++i) magnitudes += std::abs(x[i] * y[i]);
      cancel_down_to(magnitudes / condition, x, y);
      const double expected = reference_dot(x, y);
      ASSERT_GT(magnitudes / std::abs(expected), condition / 2);
      for (int order = 0; order < 3; ++order) {
        EXPECT_EQ(is_dot ? exact_dot(x, y) : exact_sum(x), expected) << condition;
        Random twin = random;
        std::shuffle(x.begin(), x.end(), random);
        std::shuffle(y.begin(), y.end(), twin);
      }
    }
  }
}

/// What is left after subtracting the rounded result, and so on, tests bits far below the first 53.
void expect_every_bit(Doubles x, Doubles y) {
  for (int round = 0; round < 5; ++round) {
    const double expected = reference_dot(x, y);
    ASSERT_EQ(exact_dot(x, y), expected) << "round " << round;
    ASSERT_EQ(exact_sum(x), reference_sum(x)) << "round " << round;
    if (!std::isfinite(expected)) return;
    x.push_back(round % 2 == 0 ? -expected : -reference_sum(x));
    y.push_back(round % 2 == 0 ? 1 : 0);
  }
}

TEST(Exact, KeepsEveryBitForAnyRangeOfExponentsInEveryVariant) {
  Random random(51);
  for_each_variant("seidel::exact_dot", [&] {
    for (const int span : {0, 60, 130, 1000}) {
      const int low = random_int(random, -1080, 1000 - span);
      const int n = random_int(random, 0, 9000);
      expect_every_bit(random_doubles(random, n, low, low + span), random_doubles(random, n, -20, 0));
    }
  });
}

/// One thread's window on its own, so that host backends, which never choose it, test it too.
template <bool multiplies>
struct AddInAWindow {
  Vector<double> x, y, result;
  Vector<std::int64_t> words{"words", seidel::detail::exact::words};

  KOKKOS_FUNCTION void operator()(int /*i*/) const {
    namespace exact = seidel::detail::exact;
    exact::Window<multiplies> window(exact::SharedSum{words.data()});
    for (int i = 0; i < x.extent_int(0); ++i) {
      window.add(x(i), y(i));
      if ((i + 1) % window.capacity == 0) window.flush();
    }
    window.flush();
    result(0) = exact::round<double>(words.data());
  }
};

template <bool multiplies>
double in_a_window(const Doubles& x, const Doubles& y) {
  const AddInAWindow<multiplies> kernel{upload(x), upload(y), Vector<double>("result", 1)};
  Kokkos::parallel_for("test::window", Kokkos::RangePolicy<Space>(0, 1), kernel);
  return download(kernel.result)[0];
}

TEST(Exact, AWindowKeepsEveryBit) {
  Random random(55);
  for (const int span : {0, 60, 130, 1000}) {
    const int low = span < 1000 ? random_int(random, -300, 300) : -500;
    for (const bool is_dot : {false, true}) {
      Doubles x = random_doubles(random, 2000, low, low + span);
      Doubles y = is_dot ? random_doubles(random, 2000, -20, 0) : Doubles(2000, 1);
      // Each rounded sum is taken away in turn, until nothing is left.
      for (double expected = 1; expected != 0; x.push_back(-expected), y.push_back(1)) {
        expected = reference_dot(x, y);
        ASSERT_EQ(is_dot ? in_a_window<true>(x, y) : in_a_window<false>(x, y), expected) << span;
      }
    }
  }
}

TEST(Exact, TakesLongRunsOfTheLargestTermsThatAWindowHolds) {
  Doubles x(3000000, std::nextafter(4096.0, 0));
  std::fill_n(x.begin(), 256, 1);
  EXPECT_EQ(exact_sum(x), reference_sum(x));
  EXPECT_EQ(exact_dot(x, x), reference_dot(x, x));
  x.resize(3000);
  EXPECT_EQ(in_a_window<false>(x, x), reference_sum(x));
  EXPECT_EQ(in_a_window<true>(x, x), reference_dot(x, x));
}

TEST(Exact, RoundsTiesToEvenAndReachesTheEndsOfTheRange) {
  const double most = std::numeric_limits<double>::max();
  const double least = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(exact_sum({}), 0);
  EXPECT_EQ(exact_sum({1, 0x1p-53}), 1);
  EXPECT_EQ(exact_sum({1, 0x1p-53, least}), 1 + 0x1p-52);
  EXPECT_EQ(exact_sum({-1, -0x1p-52, -0x1p-53}), -1 - 0x1p-51);
  EXPECT_EQ(exact_sum({2, -0x1p-53}), 2);
  EXPECT_EQ(exact_sum({most, most, -most, least, -most}), least);
  EXPECT_EQ(exact_sum({most, 0x1p969}), most);
  EXPECT_EQ(exact_sum({most, 0x1p970}), infinity);
  EXPECT_EQ(exact_dot({most, 3, most}, {most, 5, -most}), 15);
  EXPECT_EQ(exact_dot({most}, {-most}), -infinity);
  EXPECT_EQ(exact_dot({least}, {0.5}), 0);
  EXPECT_EQ(exact_dot({least, least}, {0.5, least}), least);
}

TEST(Exact, TreatsInfinitiesAndNaNsAsIeeeDoes) {
  EXPECT_EQ(exact_sum({1, infinity, infinity}), infinity);
  EXPECT_EQ(exact_dot({1, infinity}, {1, -2}), -infinity);
  EXPECT_TRUE(std::isnan(exact_sum({infinity, 1, -infinity})));
  EXPECT_TRUE(std::isnan(exact_sum({1, test::nan})));
  EXPECT_TRUE(std::isnan(exact_dot({1, infinity}, {1, 0})));
}

TEST(Exact, PartsMergeAsTheyWouldAcrossRanks) {
  Random random(52);
  Doubles x = random_doubles(random, 10000, -100, 0);
  Doubles ones(x.size(), 1);
  cancel_down_to(1e-30, x, ones);
  const auto all = upload(x);
  for (const std::size_t ranks : {1, 2, 7}) {
    seidel::ExactSum<> merged, word_by_word;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const auto rows = Kokkos::make_pair(rank * x.size() / ranks, (rank + 1) * x.size() / ranks);
      const seidel::ExactSum<> part = seidel::exact_sum(Space(), Kokkos::subview(all, rows));
      merged += part;
      for (int w = 0; w < seidel::ExactSum<>::num_words; ++w) word_by_word.words()[w] += part.words()[w];
    }
    EXPECT_EQ(merged.value(), reference_sum(x));
    EXPECT_EQ(word_by_word.value(), reference_sum(x));
  }
  static_assert(std::is_trivially_copyable_v<seidel::ExactSum<>>);
}

TEST(Exact, TakesComplexFloatMultivectorsAndDeviceResults) {
  using Scalar = Kokkos::complex<float>;
  Random random(53);
  const int n = 4500;
  const int k = 35;
  const Kokkos::View<Scalar**, Kokkos::LayoutRight, Space> x("x", n, k);
  const Kokkos::View<Scalar**, Kokkos::LayoutLeft, Space> y("y", n, k);
  Numbers sums, dots;
  for (int j = 0; j < k; ++j) {
    const auto draw = [&] {
      return widen(Scalar(static_cast<float>(random_double(random, -4 * j, 0)),
                          static_cast<float>(random_double(random, -9, 0))));
    };
    Numbers a(n), b(n);
    std::generate(a.begin(), a.end(), draw);
    std::generate(b.begin(), b.end(), draw);
    set_column(x, j, a);
    set_column(y, j, b);
    ExactReference parts[4];
    for (int i = 0; i < n; ++i) {
      parts[0].add(a[i].real());
      parts[1].add(a[i].imag());
      parts[2].add(a[i].real(), b[i].real());
      parts[2].add(a[i].imag(), b[i].imag());
      parts[3].add(a[i].real(), b[i].imag());
      parts[3].add(-a[i].imag(), b[i].real());
    }
    sums.emplace_back(parts[0].to_float(), parts[1].to_float());
    dots.emplace_back(parts[2].to_float(), parts[3].to_float());
  }

  const Vector<Scalar> result("result", k);
  seidel::exact_sum(Space(), result, x);
  EXPECT_EQ(to_numbers(result), sums);
  seidel::exact_dot(Space(), result, x, y);
  EXPECT_EQ(to_numbers(result), dots);
  EXPECT_EQ(widen(seidel::exact_dot(Space(), x, y).at(k - 1).value()), dots.back());

  const ToolEvents events;
  seidel::exact_dot(Space(), result, x, y);
  EXPECT_TRUE(ToolEvents::allocations.empty() && ToolEvents::fences.empty());
}

TEST(Exact, RefusesDifferentLengths) {
  EXPECT_TRUE(refuses([] { exact_dot({1, 2}, {1}); }, {"seidel::exact_dot", "2 rows", "has 1"}));
}

}  // namespace exact_test
