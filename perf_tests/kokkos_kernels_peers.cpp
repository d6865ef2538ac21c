#include "kokkos_kernels_peers.hpp"

#ifdef SEIDEL_HAS_KOKKOS_KERNELS
#include <KokkosSparse_gauss_seidel.hpp>
#include <memory>

namespace {

#if KOKKOS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif

using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Space::memory_space,
                                                                Space::memory_space>;

Peer peer(const std::string& name, bool takes_long_rows, const std::function<void(Handle&)>& choose_mode) {
  return {name, takes_long_rows,
          [choose_mode](const Indices& row_map, const Indices& entries,
                        const Vector::const_type& values) -> Precondition {
            const int n = row_map.extent_int(0) - 1;
            const auto handle = std::make_shared<Handle>();
            choose_mode(*handle);
            sparse::gauss_seidel_symbolic(handle.get(), n, n, row_map, entries, true);
            sparse::gauss_seidel_numeric(handle.get(), n, n, row_map, entries, values, true);
            return [=](const Vector& z, const Vector& r) {
              sparse::symmetric_gauss_seidel_apply(handle.get(), n, n, row_map, entries, values, z, r, true,
                                                   true, 1.0, 1);
            };
          }};
}

}  // namespace

std::vector<Peer> kokkos_kernels_peers() {
  return {
    peer("KK default", true, [](Handle& handle) { handle.create_gs_handle(KokkosSparse::GS_DEFAULT); }),
        peer("KK permuted", true, [](Handle& handle) { handle.create_gs_handle(KokkosSparse::GS_PERMUTED); }),
#if KOKKOS_VERSION >= 30500
        peer("KK long rows", true,
             [](Handle& handle) {
               handle.create_gs_handle(KokkosSparse::GS_PERMUTED);
               handle.get_point_gs_handle()->set_long_row_threshold(256);
             }),
#endif
        peer("KK cluster", false,
             [](Handle& handle) { handle.create_gs_handle(KokkosSparse::CLUSTER_DEFAULT, 8); }),
        peer("KK two-stage", true,
             [](Handle& handle) { handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE); }),
  };
}
#else
std::vector<Peer> kokkos_kernels_peers() { return {}; }
#endif
