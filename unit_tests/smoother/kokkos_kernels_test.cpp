#include <KokkosSparse_CrsMatrix.hpp>
#include <seidel/sparse/spmv.hpp>
#include "oracle.hpp"

namespace kokkos_kernels_test {

using namespace test;

TEST(KokkosKernels, ACrsMatrixIsAMatrix) {
  using Crs = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, std::size_t>;
  Random random(36);
  const Matrix A = random_matrix(random, {200, 3, 6, {}});
  const auto csr = to_csr<double, int, std::size_t>(A);
  const Crs crs("A", 200, 203, csr.values.size(), upload(download(csr.values)), upload(download(csr.row_map)),
                upload(download(csr.entries)));

  seidel::GaussSeidel smoother(Space(), crs);
  static_assert(std::is_same_v<decltype(smoother), seidel::GaussSeidel<double, int, std::size_t>>);
  smoother.update_values(Space(), crs);
  expect_sweep(random, smoother, A);

  const Numbers x = random_numbers(random, 203);
  const auto y = to_vector(Numbers(200));
  seidel::spmv(Space(), y, crs, to_vector(x));
  EXPECT_TRUE(near(to_numbers(y), multiply(A, x)));
}

}  // namespace kokkos_kernels_test
