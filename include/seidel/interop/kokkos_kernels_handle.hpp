// KokkosKernelsHandle, as far as Gauss-Seidel goes, and the names that its calls take.
#pragma once

#include <seidel/interop/kokkos_kernels_gs_handle.hpp>
#if KOKKOS_VERSION >= 40000
#include <KokkosSparse_Utils.hpp>
#endif

namespace seidel::kokkos_kernels {

// These are Kokkos Kernels' own, so either spelling works.
// NOLINTBEGIN(misc-unused-using-decls)
using KokkosGraph::ColoringAlgorithm, KokkosGraph::COLORING_DEFAULT, KokkosGraph::COLORING_SERIAL,
    KokkosGraph::COLORING_VB, KokkosGraph::COLORING_VBBIT, KokkosGraph::COLORING_VBCS,
    KokkosGraph::COLORING_VBD, KokkosGraph::COLORING_VBDBIT, KokkosGraph::COLORING_EB;
using KokkosSparse::ClusteringAlgorithm, KokkosSparse::CLUSTER_DEFAULT, KokkosSparse::CLUSTER_MIS2,
    KokkosSparse::CLUSTER_BALLOON, KokkosSparse::NUM_CLUSTERING_ALGORITHMS, KokkosSparse::getClusterAlgoName;
using KokkosSparse::GSAlgorithm, KokkosSparse::GS_DEFAULT, KokkosSparse::GS_PERMUTED, KokkosSparse::GS_TEAM,
    KokkosSparse::GS_CLUSTER, KokkosSparse::GS_TWOSTAGE;
using KokkosSparse::GSDirection, KokkosSparse::GS_FORWARD, KokkosSparse::GS_BACKWARD,
    KokkosSparse::GS_SYMMETRIC;
// NOLINTEND(misc-unused-using-decls)

#if KOKKOS_VERSION >= 40000
using KokkosSparse::SparseMatrixFormat;
#else
enum class SparseMatrixFormat { BSR, CRS };
#endif

template <class SizeType, class OrdinalType, class ScalarType, class ExecutionSpace,
          class TemporaryMemorySpace, class PersistentMemorySpace>
class KokkosKernelsHandle {
 public:
  using HandleExecSpace = typename ExecutionSpace::execution_space;
  using HandleTempMemorySpace = typename TemporaryMemorySpace::memory_space;
  using HandlePersistentMemorySpace = typename PersistentMemorySpace::memory_space;
  using size_type = std::remove_const_t<SizeType>;
  using nnz_lno_t = std::remove_const_t<OrdinalType>;
  using nnz_scalar_t = std::remove_const_t<ScalarType>;
  using const_size_type = const size_type;
  using const_nnz_lno_t = const nnz_lno_t;
  using const_nnz_scalar_t = const nnz_scalar_t;
  using GaussSeidelHandleType =
      GaussSeidelHandle<detail::StoredMatrix<nnz_scalar_t, nnz_lno_t, size_type,
                                             Kokkos::Device<HandleExecSpace, HandlePersistentMemorySpace>>>;
  using PointGaussSeidelHandleType = GaussSeidelHandleType;
  using ClusterGaussSeidelHandleType = GaussSeidelHandleType;
  using TwoStageGaussSeidelHandleType = GaussSeidelHandleType;
  using row_lno_temp_work_view_t = Kokkos::View<size_type*, HandleTempMemorySpace>;
  using nnz_lno_temp_work_view_t = Kokkos::View<nnz_lno_t*, HandleTempMemorySpace>;
  using scalar_temp_work_view_t = Kokkos::View<nnz_scalar_t*, HandleTempMemorySpace>;
  using row_lno_persistent_work_view_t = Kokkos::View<size_type*, HandlePersistentMemorySpace>;
  using nnz_lno_persistent_work_view_t = Kokkos::View<nnz_lno_t*, HandlePersistentMemorySpace>;
  using scalar_persistent_work_view_t = Kokkos::View<nnz_scalar_t*, HandlePersistentMemorySpace>;
  using row_lno_persistent_work_host_view_t =
      decltype(Kokkos::create_mirror_view(row_lno_persistent_work_view_t()));
  using nnz_lno_persistent_work_host_view_t =
      decltype(Kokkos::create_mirror_view(nnz_lno_persistent_work_view_t()));

  KokkosKernelsHandle() = default;

  /// From a handle whose types differ only in const. The two share their Gauss-Seidel handle.
  template <class... Types>
  KokkosKernelsHandle(const KokkosKernelsHandle<Types...>& other) : gs_(other.gs_) {}

  void create_gs_handle(const HandleExecSpace& space, int num_streams, GSAlgorithm algorithm = GS_DEFAULT,
                        ColoringAlgorithm coloring = COLORING_DEFAULT) {
    gs_ = std::make_shared<GaussSeidelHandleType>(space, num_streams, algorithm, coloring);
  }

  void create_gs_handle(GSAlgorithm algorithm = GS_DEFAULT, ColoringAlgorithm coloring = COLORING_DEFAULT) {
    create_gs_handle(HandleExecSpace(), 1, algorithm, coloring);
  }

  void create_gs_handle(ClusteringAlgorithm clustering, nnz_lno_t cluster_size,
                        ColoringAlgorithm coloring = COLORING_DEFAULT) {
    gs_ = std::make_shared<GaussSeidelHandleType>(HandleExecSpace(), 1, GS_CLUSTER, coloring, clustering);
    gs_->set_cluster_size(cluster_size);
  }

  void destroy_gs_handle() { gs_.reset(); }

  /// Null if there is none.
  GaussSeidelHandleType* get_gs_handle() { return gs_.get(); }
  GaussSeidelHandleType* get_point_gs_handle() {
    return of_kind(!is(GS_CLUSTER) && !is(GS_TWOSTAGE), "point");
  }
  GaussSeidelHandleType* get_cluster_gs_handle() { return of_kind(is(GS_CLUSTER), "cluster"); }
  GaussSeidelHandleType* get_twostage_gs_handle() { return of_kind(is(GS_TWOSTAGE), "two-stage"); }

  void set_gs_set_num_outer_sweeps(int sweeps) { get_twostage_gs_handle()->setNumOuterSweeps(sweeps); }
  void set_gs_set_num_inner_sweeps(int sweeps) { get_twostage_gs_handle()->setNumInnerSweeps(sweeps); }
  void set_gs_set_inner_damp_factor(nnz_scalar_t damping) {
    get_twostage_gs_handle()->setInnerDampFactor(damping);
  }
  void set_gs_twostage(bool two_stage, size_type /*rows*/) {
    get_twostage_gs_handle()->setTwoStage(two_stage);
  }
  void set_gs_twostage_compact_form(bool compact) { get_twostage_gs_handle()->setCompactForm(compact); }

  // Hints for Kokkos Kernels' own launches and printing, which change no result. seidel::launch has Seidel's.
  void set_team_work_size(int /*rows*/) {}
  void set_suggested_team_size(int /*threads*/) {}
  void set_suggested_vector_size(int /*lanes*/) {}
  void set_shmem_size(std::size_t /*bytes*/) {}
  void set_dynamic_scheduling(bool /*is_dynamic*/) {}
  void set_verbose(bool /*is_verbose*/) {}

 private:
  template <class, class, class, class, class, class>
  friend class KokkosKernelsHandle;

  bool is(GSAlgorithm algorithm) const { return gs_ && gs_->get_algorithm_type() == algorithm; }

  GaussSeidelHandleType* of_kind(bool matches, const char* kind) {
    if (gs_ && matches) return gs_.get();
    detail::fail("seidel::kokkos_kernels::KokkosKernelsHandle", "it holds no ", kind,
                 " Gauss-Seidel handle; make one with create_gs_handle");
  }

  std::shared_ptr<GaussSeidelHandleType> gs_;
};

}  // namespace seidel::kokkos_kernels
