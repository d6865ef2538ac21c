#include <seidel/interop/kokkos_kernels.hpp>
#include "common/blocks.hpp"
#include "common/errors.hpp"
#include "common/instances.hpp"
#include "common/tool_events.hpp"
#include "smoother/methods.hpp"

namespace drop_in_test {

using namespace test;
namespace kk = seidel::kokkos_kernels;
using Memory = Space::memory_space;

template <class Scalar>
using HandleFor = kk::KokkosKernelsHandle<const int, const int, const Scalar, Space, Memory, Memory>;
using Handle = HandleFor<double>;

class KokkosKernelsDropIn : public testing::Test {
 protected:
  static constexpr int n = 300, m = 304;

  /// SOR in the handle's order.
  template <class SomeHandle>
  static Recipe sor(SomeHandle& any, const Matrix& matrix, Number omega, int count, int block_size = 1) {
    Recipe recipe;
    for (const int block : download(any.get_gs_handle()->get_color_adj())) {
      for (int i = 0; i < block_size; ++i) recipe.order.push_back(block * block_size + i);
    }
    EXPECT_EQ(recipe.order.size(), matrix.rows.size());
    recipe.inverses = inverse_diagonal(matrix);
    recipe.omega = omega;
    recipe.count = count;
    return recipe;
  }

  void symmetric(bool from_zero = false, double omega = 1, int count = 1) {
    kk::symmetric_gauss_seidel_apply(&handle, n, m, csr.row_map, csr.entries, csr.values, x, y, from_zero,
                                     true, omega, count);
  }

  /// Also readies x for the next call.
  void expect_x(const Recipe& recipe, const Numbers& start) {
    EXPECT_TRUE(near(to_numbers(x), smooth(recipe, A, start, b)));
    Kokkos::deep_copy(x, to_vector(x0));
  }

  Random random{120};
  Matrix A = random_matrix(random, {n, m - n, 6, {700}});
  seidel::CsrMatrix<> csr = to_csr(A);
  Numbers x0 = random_numbers(random, m), b = random_numbers(random, n);
  Vector<double> x = to_vector(x0), y = to_vector(b);
  Handle handle;
};

TEST_F(KokkosKernelsDropIn, EveryExactModeSweepsInItsReportedOrder) {
  const std::function<void()> modes[] = {
      [&] { handle.create_gs_handle(); },
      [&] { handle.create_gs_handle(KokkosSparse::GS_TEAM, KokkosGraph::COLORING_VB); },
      [&] { handle.create_gs_handle(Space(), 1, kk::GS_PERMUTED); },
      [&] { handle.create_gs_handle(kk::CLUSTER_DEFAULT, 5); },
      [&] { handle.create_gs_handle(kk::CLUSTER_MIS2, 5, kk::COLORING_SERIAL); },
      [&] {
        handle.create_gs_handle(kk::GS_TWOSTAGE);
        handle.set_gs_twostage(false, n);
      }};
  for (const auto& create : modes) {
    create();
    EXPECT_FALSE(handle.get_gs_handle()->is_symbolic_called());
    kk::gauss_seidel_symbolic(&handle, n, m, csr.row_map, csr.entries, false);
    EXPECT_TRUE(handle.get_gs_handle()->is_symbolic_called() && !handle.get_gs_handle()->is_numeric_called());
    EXPECT_EQ(handle.get_gs_handle()->get_color_xadj()(handle.get_gs_handle()->get_num_colors()), n);
    Recipe recipe = sor(handle, A, 0.75, 2);
    kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values, false);

    symmetric(false, 0.75, 2);
    expect_x(recipe, x0);
    symmetric(true, 0.75, 2);
    expect_x(recipe, Numbers(m));  // the ghosts become zero too
    recipe.backward = false;
    kk::forward_sweep_gauss_seidel_apply(&handle, n, m, csr.row_map, csr.entries, csr.values, x, y, false,
                                         false, 0.75, 2);
    expect_x(recipe, x0);
    std::swap(recipe.forward, recipe.backward);
    kk::backward_sweep_gauss_seidel_apply(&handle, n, m, csr.row_map, csr.entries, csr.values, x, y, false,
                                          true, 0.75, 2);
    expect_x(recipe, x0);
  }
}

TEST_F(KokkosKernelsDropIn, AnApplySetsUpAndNumericTakesOrDropsAnInverseDiagonal) {
  handle.create_gs_handle();
  symmetric();
  Recipe recipe = sor(handle, A, 1, 1);
  expect_x(recipe, x0);

  recipe.inverses = Numbers(n, 0x1p-10);
  kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values, to_vector(recipe.inverses));
  symmetric();
  expect_x(recipe, x0);
  kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values);
  symmetric();
  expect_x(sor(handle, A, 1, 1), x0);

  kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values, to_vector(Numbers(m, 9)));
  handle.get_gs_handle()->set_call_numeric(false);
  symmetric();
  expect_x(sor(handle, A, 1, 1), x0);
}

TEST_F(KokkosKernelsDropIn, XMayBeY) {
  kk::KokkosKernelsHandle<int, int, double, Space, Memory, Memory> plain;
  plain.create_gs_handle();
  handle = plain;
  y = x;
  b = x0;
  symmetric(true);
  expect_x(sor(plain, A, 1, 1), Numbers(m));
}

TEST_F(KokkosKernelsDropIn, TwoStageSettingsCountEvenAfterNumeric) {
  handle.create_gs_handle(kk::GS_TWOSTAGE);
  Recipe recipe{Recipe::Kind::two_stage, 1, 3, 1, 0.5, true};
  recipe.inverses = Numbers(n, 0x1p-10);
  kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values, to_vector(recipe.inverses),
                           true);
  handle.set_gs_set_num_inner_sweeps(3);
  handle.set_gs_set_inner_damp_factor(0.5);
  handle.set_gs_twostage_compact_form(true);
  handle.set_gs_set_num_outer_sweeps(3);
  for (const int iterations : {2, 4}) {
    symmetric(false, 1, iterations);
    recipe.count = std::max(iterations, 3);
    expect_x(recipe, x0);
  }
}

TEST_F(KokkosKernelsDropIn, TakesAComplexOmegaAndLongerMultivectors) {
  using Complex = Kokkos::complex<double>;
  const auto complex = to_csr<Complex>(A);
  const Kokkos::View<Complex**, Kokkos::LayoutLeft, Space> xs("x", m + 1, 2), ys("y", m, 2);
  x0.emplace_back(7);
  b.resize(m);
  set_column(xs, 1, x0);
  set_column(ys, 1, b);
  HandleFor<Complex> complex_handle;
  complex_handle.create_gs_handle();
  kk::symmetric_gauss_seidel_apply(&complex_handle, n, m, complex.row_map, complex.entries, complex.values,
                                   xs, ys, false, true, Complex(0.5, -0.25), 1);
  EXPECT_TRUE(near(get_column(xs, 1), smooth(sor(complex_handle, A, {0.5, -0.25}, 1), A, x0, b)));
}

template <kk::SparseMatrixFormat format>
void expect_blocks(Handle& handle, const BlockMatrix& B, const Vector<const double>& values,
                   const std::function<Recipe()>& recipe_of) {
  Random random(121);
  const int rows = B.block_rows();
  const auto row_map = upload(B.row_map), entries = upload(B.entries);
  const Numbers x0 = random_numbers(random, B.points.num_cols),
                b = random_numbers(random, B.points.num_rows());
  const auto x = to_vector(x0), y = to_vector(b);
  handle.create_gs_handle();
  kk::block_gauss_seidel_symbolic(&handle, rows, rows + 1, B.size, row_map, entries, false);
  kk::block_gauss_seidel_numeric<format>(&handle, rows, rows + 1, B.size, row_map, entries, values, false);
  kk::symmetric_block_gauss_seidel_apply<format>(&handle, rows, rows + 1, B.size, row_map, entries, values, x,
                                                 y, false, true, 0.5, 1);
  kk::forward_sweep_block_gauss_seidel_apply<format>(&handle, rows, rows + 1, B.size, row_map, entries,
                                                     values, x, y, false, true, 0.5, 1);
  kk::backward_sweep_block_gauss_seidel_apply<format>(&handle, rows, rows + 1, B.size, row_map, entries,
                                                      values, x, y, false, true, 0.5, 1);
  EXPECT_TRUE(near(to_numbers(x), smooth(recipe_of(), B.points, x0, b)));
}

TEST_F(KokkosKernelsDropIn, BlockFormsTakeBothFormats) {
  for (const int size : {1, 4, 64}) {
    const BlockMatrix B(random, 12, size);
    const auto recipe = [&] { return sor(handle, B.points, 0.5, 2, size); };
    expect_blocks<kk::SparseMatrixFormat::BSR>(handle, B, to_vector(B.values), recipe);
    expect_blocks<kk::SparseMatrixFormat::CRS>(handle, B, to_csr(B.points).values, recipe);
  }
}

TEST_F(KokkosKernelsDropIn, RunsOnTheGivenInstanceOrTheHandlesWithoutWaiting) {
#ifdef SEIDEL_TEST_INSTANCES
  const Space space = two_instances()[1];
#else
  const Space space;
#endif
  handle.create_gs_handle(space, 1);
  kk::gauss_seidel_symbolic(space, &handle, n, m, csr.row_map, csr.entries);
  kk::gauss_seidel_numeric<Space, kk::SparseMatrixFormat::CRS>(space, &handle, n, m, csr.row_map, csr.entries,
                                                               csr.values);
  const auto sweep_three_times = [&] {
    symmetric(true);
    kk::symmetric_gauss_seidel_apply(space, &handle, n, m, csr.row_map, csr.entries, csr.values, x, y, false,
                                     true, 1, 1);
    kk::forward_sweep_gauss_seidel_apply(space, &handle, n, m, csr.row_map, csr.entries, csr.values, x, y,
                                         false, true, 1, 1);
    kk::backward_sweep_gauss_seidel_apply(space, &handle, n, m, csr.row_map, csr.entries, csr.values, x, y,
                                          false, true, 1, 1);
  };
  {
    const ToolEvents events;
    sweep_three_times();
    EXPECT_TRUE(ToolEvents::allocations.empty() && ToolEvents::fences.empty());
  }
#ifdef SEIDEL_TEST_INSTANCES
  const ToolEvents events(ToolEvents::Listen::kernels);
  sweep_three_times();
  const auto& devices = ToolEvents::kernel_devices;
  EXPECT_EQ(std::set(devices.begin(), devices.end()),
            std::set{Kokkos::Tools::Experimental::device_id(space)});
#endif
  space.fence();
  expect_x(sor(handle, A, 1, 3), Numbers(m));
}

TEST_F(KokkosKernelsDropIn, MisuseIsNamedAndLosesNothing) {
  EXPECT_TRUE(refuses([&] { symmetric(); }, {"symmetric_gauss_seidel_apply", "create_gs_handle"}));
  handle.create_gs_handle(kk::CLUSTER_DEFAULT, 4);
  EXPECT_TRUE(refuses([&] { handle.set_gs_set_num_inner_sweeps(2); }, {"no two-stage"}));
  EXPECT_TRUE(refuses([&] { kk::block_gauss_seidel_symbolic(&handle, n, m, 2, csr.row_map, csr.entries); },
                      {"no point"}));
  kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, csr.entries, csr.values);

  const auto numeric = [&](const auto& entries, const auto& values) {
    return [=, &handle = handle, &csr = csr] {
      kk::gauss_seidel_numeric(&handle, n, m, csr.row_map, entries, values);
    };
  };
  const Vector<double> zeros("zeros", csr.values.size());
  EXPECT_TRUE(refuses(numeric(csr.entries, zeros), {"gauss_seidel_numeric", "diagonal of row 0"}));
  EXPECT_TRUE(refuses(numeric(csr.entries, y), {"300 values"}));
  EXPECT_TRUE(refuses(numeric(Vector<int>("zeros", zeros.size()), zeros), {"differ from those at setup"}));
  EXPECT_TRUE(
      refuses([&] { kk::gauss_seidel_symbolic(&handle, n, n, csr.row_map, csr.entries); }, {"outside"}));
  EXPECT_TRUE(refuses([&] { symmetric(true, test::nan); }, {"omega"}));
  symmetric();
  expect_x(sor(handle, A, 1, 1), x0);

  handle.create_gs_handle();
  EXPECT_TRUE(
      refuses([&] { kk::block_gauss_seidel_numeric(&handle, n, m, 3, csr.row_map, csr.entries, csr.values); },
              {"blocks of size 3"}));
  EXPECT_TRUE(refuses([&] { symmetric(false, 1, -1); }, {"sweep count"}));
  EXPECT_FALSE(handle.get_gs_handle()->is_numeric_called());
  symmetric();
  handle.get_gs_handle()->set_block_size(0);
  expect_x(sor(handle, A, 1, 1), x0);
}

TEST(KokkosKernelsDropInWithoutEntries, LeavesXAsItIs) {
  static_assert(std::is_same_v<Handle::nnz_lno_persistent_work_host_view_t::memory_space, Kokkos::HostSpace>);
  const auto empty = to_csr({4, std::vector<Matrix::Row>(4)});
  for (const auto algorithm : {kk::GS_DEFAULT, kk::GS_CLUSTER, kk::GS_TWOSTAGE}) {
    Handle handle;
    algorithm == kk::GS_CLUSTER ? handle.create_gs_handle(kk::CLUSTER_DEFAULT, 10)
                                : handle.create_gs_handle(algorithm);
    const auto x = to_vector({1, 2, 3, 4}), y = to_vector(Numbers(4, 1));
    kk::symmetric_gauss_seidel_apply(&handle, 4, 4, empty.row_map, empty.entries, empty.values, x, y, false,
                                     true, 0.9, 3);
    EXPECT_EQ(to_numbers(x), (Numbers{1, 2, 3, 4}));
  }
}

}  // namespace drop_in_test
