// One source for Kokkos Kernels and for Seidel. Only the include and the namespaces differ.
#ifdef USE_SEIDEL
#include <seidel/interop/kokkos_kernels.hpp>
namespace handles = seidel::kokkos_kernels;
namespace sparse = seidel::kokkos_kernels;
#else
#include <KokkosSparse_gauss_seidel.hpp>
namespace handles = KokkosKernels::Experimental;
#if KOKKOS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif
#endif

#include <cmath>
#include <iostream>

using Space = Kokkos::DefaultExecutionSpace;
using Memory = Space::memory_space;
using Handle = handles::KokkosKernelsHandle<int, int, double, Space, Memory, Memory>;
using Indices = Kokkos::View<int*, Memory>;
using Vector = Kokkos::View<double*, Memory>;

/// Smooths a tridiagonal system whose solution is all ones, and returns the 1-norm of the error.
double smooth(Handle& handle) {
  const int n = 1000;
  const Indices row_map("row_map", n + 1), entries("entries", 3 * n - 2);
  const Vector values("values", 3 * n - 2), x("x", n), b("b", n);
  Kokkos::parallel_for(
      "assemble", Kokkos::RangePolicy<Space>(0, n), KOKKOS_LAMBDA(int i) {
        int k = i == 0 ? 0 : 3 * i - 1;
        for (int j = i - 1; j <= i + 1; ++j) {
          if (j < 0 || j == n) continue;
          entries(k) = j;
          b(i) += values(k++) = j == i ? 4 : -1;
        }
        row_map(i + 1) = k;
      });

  sparse::gauss_seidel_symbolic(&handle, n, n, row_map, entries, true);
  sparse::gauss_seidel_numeric(&handle, n, n, row_map, entries, values, true);
  sparse::symmetric_gauss_seidel_apply(&handle, n, n, row_map, entries, values, x, b, true, true, 1.0, 25);
  sparse::forward_sweep_gauss_seidel_apply(&handle, n, n, row_map, entries, values, x, b, false, false, 1.0,
                                           5);
  handle.destroy_gs_handle();

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
  double error = 0;
  for (int i = 0; i < n; ++i) error += std::abs(host(i) - 1);
  return error;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Handle handle;
  handle.create_gs_handle(KokkosSparse::GS_DEFAULT);
  const double point = smooth(handle);
  handle.create_gs_handle(KokkosSparse::CLUSTER_BALLOON, 10);
  const double cluster = smooth(handle);
  handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE);
  handle.set_gs_set_num_inner_sweeps(2);
  const double two_stage = smooth(handle);
  std::cout << "errors: point " << point << ", cluster " << cluster << ", two-stage " << two_stage << '\n';
  return point + cluster + two_stage < 1e-9 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (...) {
  return 1;
}
