// Storage of more than 2^31 entries. The reference is SOR on the input's own arrays, a color at a time.
#include <seidel/io/model_problems.hpp>
#include <seidel/sparse/spmv.hpp>
#include "common/errors.hpp"
#include "oracle.hpp"

namespace large_indices_test {

using namespace test;
using Long = std::int64_t;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<Long>>;
using Values = Vector<double>;

Values varied(Long n, int period) {
  Values values("varied", n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Long i) { values(i) = 1 + static_cast<double>(i % period) / period; });
  return values;
}

Long count_differences(const Values& actual, const Values& expected) {
  Long count = 0;
  Kokkos::parallel_reduce(
      Range(0, static_cast<Long>(expected.size())),
      KOKKOS_LAMBDA(Long i, Long & sum) {
        const double error = actual(i) - expected(i);
        sum += error < 1e-11 && error > -1e-11 ? 0 : 1;
      },
      count);
  return count;
}

template <class Csr>
KOKKOS_FUNCTION double row_product(const Csr& A, const Values& x, Long row, double& diagonal) {
  double sum = 0;
  for (Long k = A.row_map(row); k < A.row_map(row + 1); ++k) {
    sum += A.values(k) * x(A.entries(k));
    if (A.entries(k) == row) diagonal = A.values(k);
  }
  return sum;
}

template <class Csr, class SomeSmoother>
void expect_sweep_by_colors(const Csr& A, const SomeSmoother& smoother) {
  const Values b = varied(A.num_rows, 101), x = varied(A.num_rows, 97), expected = varied(A.num_rows, 97);
  const auto order = smoother.order();
  const auto offsets = smoother.color_offsets();
  for (Long step = 0; step < 2 * smoother.num_colors(); ++step) {
    const Long color = std::min(step, 2 * smoother.num_colors() - 1 - step);
    Kokkos::parallel_for(
        Range(offsets[color], offsets[color + 1]), KOKKOS_LAMBDA(Long p) {
          double diagonal = 0;
          const double rest = b(order(p)) - row_product(A, expected, order(p), diagonal);
          expected(order(p)) += rest / diagonal;
        });
  }
  const Values residual("residual", A.num_rows), product("product", A.num_rows), rest("rest", A.num_rows);
  smoother.apply_with_residual(Space(), x, b, residual);
  EXPECT_EQ(count_differences(x, expected), 0);

  seidel::spmv(Space(), product, A, x);
  Kokkos::parallel_for(
      Range(0, A.num_rows), KOKKOS_LAMBDA(Long row) {
        double diagonal = 0;
        expected(row) = row_product(A, x, row, diagonal);
        rest(row) = b(row) - expected(row);
      });
  EXPECT_EQ(count_differences(product, expected), 0);
  EXPECT_EQ(count_differences(residual, rest), 0);
}

/// One row in each slice has 64 entries, among the last 1000 columns. The others have only a diagonal.
seidel::CsrMatrix<> badly_padded(Long slices) {
  const Long height = seidel::detail::Backend<Space>::slice_height, rows = slices * height + 1000;
  const Vector<int> row_map("row_map", rows + 1), entries("entries", rows + 63 * slices);
  const Values values("values", entries.size());
  Kokkos::parallel_for(
      Range(0, rows + 1), KOKKOS_LAMBDA(Long row) {
        const Long wide_before = (row + height - 1) / height;
        const Long first = row + 63 * (wide_before < slices ? wide_before : slices);
        row_map(row) = static_cast<int>(first);
        const int count = row == rows ? 0 : row % height == 0 && row / height < slices ? 64 : 1;
        for (int j = 0; j < count; ++j) {
          entries(first + j) = static_cast<int>(j == 0 ? row : rows - 1 - (row + j) % 1000);
          values(first + j) = j == 0 ? 70 : -1 + static_cast<double>((row + j) % 7) / 8;
        }
      });
  return seidel::csr(rows, rows, row_map, entries, values);
}

TEST(LargeIndices, PaddingMayPass2To31WhereTheInputDoesNot) {
  const auto A = badly_padded((Long{9} << 28) / 63 / seidel::detail::Backend<Space>::slice_height);
  Smoother::Options options;
  options.ordering = seidel::Ordering::multicolor;
  Smoother smoother(Space(), A, options);
  ASSERT_GT(smoother.impl_engine().layout().triangle[seidel::detail::upper].columns.size(), Long{1} << 31);
  smoother.update_values(Space(), A);
  expect_sweep_by_colors(A, smoother);
}

TEST(LargeIndices, AMatrixOfMoreThan2To31EntriesTakes64BitOffsets) {
  EXPECT_TRUE(refuses([] { seidel::model_problem(Space(), "hpcg:432"); }, {"32-bit Offset"}));
  const auto A = seidel::model_problem<double, int, Long>(Space(), "hpcg:432");
  ASSERT_GT(A.values.size(), Long{1} << 31);
  Smoother::Options options;
  options.ordering = seidel::Ordering::multicolor;
  expect_sweep_by_colors(A, seidel::GaussSeidel(Space(), A, options));
}

#ifdef KOKKOS_ENABLE_CUDA
TEST(LargeIndices, ADeviceThatIsReallyFullIsAnErrorAndIsUsableAfterwards) {
  const auto A = seidel::model_problem(Space(), "hpcg:160");
  std::size_t free = 0, total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  Vector<char> ballast("ballast", free - (std::size_t{1} << 30));
  EXPECT_TRUE(refuses([&] { Smoother(Space(), A); }, {"seidel::GaussSeidel", "out of memory", "Cuda"}));
  ballast = {};
  expect_sweep_by_colors(A, Smoother(Space(), A));
}
#endif

}  // namespace large_indices_test
