// Kokkos Kernels' matrices, colorings and aggregation in Seidel's own calls.
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <seidel/interop/kokkos_kernels_graph.hpp>
#include <seidel/sparse/detail/sparse_product.hpp>
#include <seidel/sparse/spmv.hpp>
#include "common/blocks.hpp"
#include "smoother/methods.hpp"
#if KOKKOS_VERSION >= 40000
#include <KokkosSparse_BsrMatrix.hpp>
#endif

namespace matrices_test {

using namespace test;

TEST(KokkosKernels, ACrsMatrixIsAMatrix) {
  using Crs = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, std::size_t>;
  Random random(36);
  const Matrix A = random_matrix(random, {200, 3, 6, {}});
  const auto csr = to_csr<double, int, std::size_t>(A);
  const Crs crs("A", 200, 203, csr.values.size(), upload(download(csr.values)), upload(download(csr.row_map)),
                upload(download(csr.entries)));
  static_assert(std::is_same_v<decltype(seidel::GaussSeidel(Space(), crs)),
                               seidel::GaussSeidel<double, int, std::size_t>>);

  Smoother smoother(Space(), crs);
  smoother.update_values(Space(), crs);
  expect_sweep(random, smoother, A);

  const Numbers x = random_numbers(random, 203);
  const auto y = to_vector(Numbers(200));
  seidel::spmv(Space(), y, crs, to_vector(x));
  EXPECT_TRUE(near(to_numbers(y), multiply(A, x)));
}

#if KOKKOS_VERSION >= 40000
TEST(KokkosKernels, ABsrMatrixIsABlockMatrix) {
  using Bsr = KokkosSparse::Experimental::BsrMatrix<double, int, Space::device_type, void, int>;
  Random random(110);
  const BlockMatrix A(random, 40, 5);
  const Bsr bsr("A", 40, 41, A.entries.size(), to_vector(A.values), upload(A.row_map), upload(A.entries), 5);
  seidel::BlockGaussSeidel inverted(Space(), bsr);
  inverted.update_values(Space(), bsr);
  expect_method(random, {"", "", {Recipe::Kind::block, 5}}, inverted, A.points);
  const seidel::GaussSeidel pointwise(Space(), bsr);
  EXPECT_EQ(download(pointwise.order()), download(inverted.order()));
  expect_method(random, {}, pointwise, A.points);
}
#endif

TEST(KokkosKernels, ItsColoringsAndAggregationGiveExactSweeps) {
  using namespace KokkosGraph;
  namespace kk = seidel::kokkos_kernels;
  Random random(111);
  for (const Shape& shape : {Shape{600, 3, 6, {300}}, Shape{6, 0, 0}, Shape{0}}) {
    const Matrix A = random_matrix(random, shape);
    for (const auto algorithm : {COLORING_DEFAULT, COLORING_SERIAL, COLORING_VB, COLORING_VBBIT,
                                 COLORING_VBCS, COLORING_VBD, COLORING_VBDBIT, COLORING_EB}) {
      SCOPED_TRACE(algorithm);
      Smoother::Options options;
      options.coloring = kk::coloring(algorithm);
      expect_sweep(random, Smoother(Space(), to_csr(A), options), A);
      options.ordering = seidel::Ordering::cluster;
      options.clustering = kk::mis2_clustering();
      expect_sweep(random, Smoother(Space(), to_csr(A), options), A);
    }
  }
}

TEST(KokkosKernels, ItsSparseProductIsSeidels) {
  using Memory = Space::memory_space;
  using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Memory, Memory>;
  using Crs = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, int>;
  const auto to_crs = [](const seidel::CsrMatrix<>& M) {
    return Crs("M", static_cast<int>(M.num_rows), static_cast<int>(M.num_cols), M.values.extent_int(0),
               upload(download(M.values)), upload(download(M.row_map)), upload(download(M.entries)));
  };
  Random random(37);
  const auto A = to_csr(random_matrix(random, {289, 0, 12, {400}})), B = to_csr(laplacian(17));
  Handle handle;
  handle.create_spgemm_handle(KokkosSparse::SPGEMM_SERIAL);
  Crs C;
  KokkosSparse::spgemm_symbolic(handle, to_crs(A), false, to_crs(B), false, C);
  KokkosSparse::spgemm_numeric(handle, to_crs(A), false, to_crs(B), false, C);
  using Nodes = seidel::detail::NodeMatrix<seidel::CsrMatrix<>>;
  const Nodes product = seidel::detail::sparse_product("test", Space(), Nodes{A}, Nodes{B});
  EXPECT_TRUE(to_matrix(product.blocks).rows == sorted(to_matrix(seidel::detail::as_csr(C))).rows);
}

}  // namespace matrices_test
