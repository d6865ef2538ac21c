// Kokkos fixes its thread count at start, so this test runs itself again under several.
#include <cmath>
#include <cstdlib>
#include <seidel/reduce/inner_products.hpp>
#include <seidel/reduce/segments.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "common/device.hpp"
#include "common/folder.hpp"

namespace thread_count_test {

using namespace test;
namespace op = seidel::op;

/// Results of every kind of kernel, on numbers whose products and sums all round.
std::string all_bits() {
  Random random(100);
  const int n = 200003;
  const auto draw = [&] {
    std::vector<double> numbers(n);
    for (double& number : numbers) number = std::sin(random_int(random, 1, 1000000));
    return upload(numbers);
  };
  const Vector<double> x = draw(), y = draw(), sums("sums", 4), products("products", 1);
  const auto offsets = upload<int>({0, 300, 100000, 100900, n});
  const auto A = seidel::csr(4, n, offsets, upload(std::vector<int>(n, 7)), x);

  const auto [sum, dot, norm] =
      seidel::reduce(Space(), op::axpy(y, 0.3, x), op::sum(x), op::dot(x, y), op::norm2(y));
  seidel::reduce_segments(Space(), sums, offsets, op::dot(x, y));
  seidel::inner_products(Space(), products, Kokkos::View<double**, Kokkos::LayoutLeft, Space>(x.data(), n, 1),
                         y);
  std::ostringstream text;
  text << std::hexfloat << sum << dot << norm << download(products)[0]
       << seidel::residual_norm(Space(), A, y, sums);
  for (const double value : download(sums)) text << value;
  return text.str();
}

TEST(ThreadCount, ChangesNoBitOfAnyReduction) {
  if (const char* expected = std::getenv("SEIDEL_TEST_EXPECTED_BITS")) {
    EXPECT_EQ(all_bits(), expected);
    return;
  }
  const Folder folder;
  for (const int threads : {1, 2, 5, 32}) {
    const std::string command = "SEIDEL_TEST_EXPECTED_BITS=" + all_bits() +
                                " OMP_PROC_BIND=false OMP_NUM_THREADS=" + std::to_string(threads) +
                                " $SEIDEL_TEST_EMULATOR '" +
                                std::filesystem::read_symlink("/proc/self/exe").string() +
                                "' --gtest_filter='ThreadCount.*' >'" + folder.path("log") + "' 2>&1";
    EXPECT_EQ(std::system(command.c_str()), 0) << threads << " threads:\n" << folder.read("log");
  }
}

}  // namespace thread_count_test
