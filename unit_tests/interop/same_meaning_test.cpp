// The same calls on Kokkos Kernels and on the drop-in, in the modes whose order both fix.
#include <KokkosSparse_gauss_seidel.hpp>
#include <seidel/interop/kokkos_kernels.hpp>
#include "common/blocks.hpp"
#include "smoother/methods.hpp"

namespace same_meaning_test {

using namespace test;
using Memory = Space::memory_space;
using Columns = Kokkos::View<double**, Kokkos::LayoutLeft, Space>;

namespace ours = seidel::kokkos_kernels;
#if KOKKOS_VERSION < 40600
namespace theirs = KokkosSparse::Experimental;
#else
namespace theirs = KokkosSparse;
#endif

struct Both {
  // Kokkos Kernels' packages come with these types compiled.
  KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, int, double, Space, Memory, Memory>
      their_handle;
  ours::KokkosKernelsHandle<int, int, double, Space, Memory, Memory> our_handle;
  Columns their_x, our_x, y;

  Both(Random& random, const Matrix& A)
      : their_x("x", A.num_cols, 2), our_x("x", A.num_cols, 2), y("y", A.num_rows(), 2) {
    for (int j = 0; j < 2; ++j) {
      set_column(our_x, j, random_numbers(random, A.num_cols));
      set_column(y, j, random_numbers(random, A.num_rows()));
    }
    Kokkos::deep_copy(their_x, our_x);
  }

  void expect_same() const {
    for (int j = 0; j < 2; ++j) EXPECT_TRUE(near(get_column(our_x, j), get_column(their_x, j), 1e-12));
  }
};

/// Calls the function of both libraries. `handle` and `x` stand for each one's own.
#define ON_BOTH(both, function, ...)                   \
  {                                                    \
    auto* const handle = &(both).their_handle;         \
    [[maybe_unused]] const Columns x = (both).their_x; \
    theirs::function(__VA_ARGS__);                     \
  }                                                    \
  {                                                    \
    auto* const handle = &(both).our_handle;           \
    [[maybe_unused]] const Columns x = (both).our_x;   \
    ours::function(__VA_ARGS__);                       \
  }

/// Kokkos Kernels needs each diagonal stored once.
Matrix plain_matrix(Random& random, int rows, int ghosts) {
  Matrix A = random_hermitian(random, rows, false);
  for (int g = 0; g < ghosts; ++g) A.rows[random_int(random, 0, rows - 1)].emplace_back(A.num_cols++, 0.5);
  return A;
}

TEST(KokkosKernelsAndTheDropIn, AgreeOnTwoStageSweeps) {
  Random random(130);
  for (int trial = 0; trial < 16; ++trial) {
    SCOPED_TRACE(trial);
    // Kokkos Kernels 4's compact form throws on ghost columns.
    const int n = 80, m = n + (trial >= 8 && KOKKOS_VERSION >= 40000 ? 0 : trial % 3);
    const Matrix A = plain_matrix(random, n, m - n);
    const auto csr = to_csr<double, int, std::size_t>(A);
    Both both(random, A);
    const auto configure = [&](auto& handle) {
      handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE);
      handle.set_gs_set_num_inner_sweeps(trial % 4);
      handle.set_gs_set_num_outer_sweeps(1 + trial % 3);
      handle.set_gs_set_inner_damp_factor(trial % 5 == 0 ? 1 : 0.75);
      handle.set_gs_twostage_compact_form(trial >= 8);
    };
    configure(both.their_handle);
    configure(both.our_handle);
    ON_BOTH(both, gauss_seidel_symbolic, handle, n, m, csr.row_map, csr.entries, true)
    if (trial % 2 == 0) {
      ON_BOTH(both, gauss_seidel_numeric, handle, n, m, csr.row_map, csr.entries, csr.values, true)
    } else {
      const Vector<const double> inverses = to_vector(Numbers(n, 0.03125));
      ON_BOTH(both, gauss_seidel_numeric, handle, n, m, csr.row_map, csr.entries, csr.values, inverses, true)
    }
    ON_BOTH(both, symmetric_gauss_seidel_apply, handle, n, m, csr.row_map, csr.entries, csr.values, x, both.y,
            false, true, 0.875, 2)
    both.expect_same();
    ON_BOTH(both, backward_sweep_gauss_seidel_apply, handle, n, m, csr.row_map, csr.entries, csr.values, x,
            both.y, false, true, 1.0, 1)
    both.expect_same();
  }
}

// Serial coloring is first-fit in row order. Kokkos Kernels 3 cannot be told to use it.
#if KOKKOS_VERSION >= 40000
TEST(KokkosKernelsAndTheDropIn, AgreeOnPointSweepsOnAnInstance) {
  Random random(131);
  const int n = 200, m = 203;
  const Matrix A = plain_matrix(random, n, m - n);
  const auto csr = to_csr<double, int, std::size_t>(A);
  const Space space;
  Both both(random, A);
  both.their_handle.create_gs_handle(space, 1, KokkosSparse::GS_PERMUTED, KokkosGraph::COLORING_SERIAL);
  both.our_handle.create_gs_handle(space, 1, KokkosSparse::GS_PERMUTED);
  ON_BOTH(both, gauss_seidel_symbolic, space, handle, n, m, csr.row_map, csr.entries)
  ON_BOTH(both, gauss_seidel_numeric, space, handle, n, m, csr.row_map, csr.entries, csr.values)
  for (const bool from_zero : {false, true}) {
    ON_BOTH(both, symmetric_gauss_seidel_apply, space, handle, n, m, csr.row_map, csr.entries, csr.values, x,
            both.y, from_zero, true, 1.25, 2)
    ON_BOTH(both, forward_sweep_gauss_seidel_apply, space, handle, n, m, csr.row_map, csr.entries, csr.values,
            x, both.y, false, false, -0.25, 1)
    both.expect_same();
  }
}

TEST(KokkosKernelsAndTheDropIn, AgreeOnBlockSweeps) {
  Random random(132);
  const int n = 30, m = 31, size = 3;
  const BlockMatrix B(random, n, size);
  const auto row_map = upload(std::vector<std::size_t>(B.row_map.begin(), B.row_map.end()));
  const auto entries = upload(B.entries);
  const auto values = to_vector(B.values);
  Both both(random, B.points);
  both.their_handle.create_gs_handle(KokkosSparse::GS_DEFAULT, KokkosGraph::COLORING_SERIAL);
  both.our_handle.create_gs_handle();
  ON_BOTH(both, block_gauss_seidel_symbolic, handle, n, m, size, row_map, entries, false)
  ON_BOTH(both, block_gauss_seidel_numeric, handle, n, m, size, row_map, entries, values, false)
  ON_BOTH(both, symmetric_block_gauss_seidel_apply, handle, n, m, size, row_map, entries, values, x, both.y,
          false, true, 0.75, 2)
  both.expect_same();
}
#endif

}  // namespace same_meaning_test
