#include "kokkos_kernels_products.hpp"

#ifdef SEIDEL_HAS_KOKKOS_KERNELS
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <memory>

namespace {

#if KOKKOS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif

using Memory = Space::memory_space;
using Crs = KokkosSparse::CrsMatrix<double, int, Kokkos::Device<Space, Memory>, void, int>;
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Memory, Memory>;

template <class View>
auto copy_of(const View& view) {
  Kokkos::View<typename View::non_const_value_type*, Memory> copy("Kokkos Kernels' copy", view.size());
  Kokkos::deep_copy(copy, view);
  return copy;
}

}  // namespace

Operator kokkos_kernels_spmv(const seidel::CsrMatrix<>& A) {
  const Crs matrix("A", static_cast<int>(A.num_rows), static_cast<int>(A.num_cols), A.values.extent_int(0),
                   copy_of(A.values), copy_of(A.row_map), copy_of(A.entries));
  return [matrix](const Vector& y, const Vector& x) { KokkosSparse::spmv("N", 1.0, matrix, x, 0.0, y); };
}

Operator kokkos_kernels_lower_solve(const seidel::CsrMatrix<>& L) {
  const auto handle = std::make_shared<Handle>();
  handle->create_sptrsv_handle(KokkosSparse::Experimental::SPTRSVAlgorithm::SEQLVLSCHD_TP1,
                               static_cast<int>(L.num_rows), true);
  sparse::sptrsv_symbolic(handle.get(), L.row_map, L.entries);
  return [=](const Vector& x, const Vector& b) {
    sparse::sptrsv_solve(handle.get(), L.row_map, L.entries, L.values, b, x);
  };
}
#else
Operator kokkos_kernels_spmv(const seidel::CsrMatrix<>& /*A*/) { return {}; }
Operator kokkos_kernels_lower_solve(const seidel::CsrMatrix<>& /*L*/) { return {}; }
#endif
