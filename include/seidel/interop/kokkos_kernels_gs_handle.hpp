// The one type behind Kokkos Kernels' point, cluster and two-stage Gauss-Seidel handles.
#pragma once

#include <KokkosSparse_gauss_seidel_handle.hpp>
#include <seidel/interop/kokkos_kernels_graph.hpp>
#include <seidel/smoother/gauss_seidel.hpp>
#include <seidel/smoother/two_stage.hpp>

namespace seidel::detail {

template <class Stored>
class DropInCalls;

}  // namespace seidel::detail

namespace seidel::kokkos_kernels {

/// Name it as KokkosKernelsHandle::GaussSeidelHandleType. Its members are those of Kokkos Kernels' handles.
template <class Stored>
class GaussSeidelHandle {
 public:
  using Scalar = typename Stored::scalar_type;
  using Ordinal = typename Stored::ordinal_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;

  GaussSeidelHandle(const Space& space, int streams, KokkosSparse::GSAlgorithm algorithm,
                    KokkosGraph::ColoringAlgorithm coloring,
                    KokkosSparse::ClusteringAlgorithm clustering = KokkosSparse::CLUSTER_DEFAULT)
      : space_(space), streams_(streams), coloring_(coloring), clustering_(clustering) {
    set_algorithm_type(algorithm);
  }

  Space get_execution_space() const { return space_; }
  void set_execution_space(const Space& space) { space_ = space; }
  int get_num_streams() const { return streams_; }

  bool is_symbolic_called() const { return engine_ != nullptr; }
  bool is_numeric_called() const { return has_values_; }
  void set_call_numeric(bool call = true) {
    if (call) return;
    has_values_ = false;
    given_inverses_.reset();
  }
  void set_call_symbolic(bool call = true) {
    if (!call) engine_.reset();
    set_call_numeric(call);
  }

  KokkosSparse::GSAlgorithm get_algorithm_type() const { return algorithm_; }
  void set_algorithm_type(KokkosSparse::GSAlgorithm algorithm) {
    const auto usual =
        detail::can_access<Space, Kokkos::HostSpace> ? KokkosSparse::GS_PERMUTED : KokkosSparse::GS_TEAM;
    change(algorithm_, algorithm == KokkosSparse::GS_DEFAULT ? usual : algorithm);
  }

  KokkosGraph::ColoringAlgorithm get_coloring_algorithm() const { return coloring_; }
  void set_coloring_algorithm(KokkosGraph::ColoringAlgorithm coloring) { change(coloring_, coloring); }
  Ordinal get_block_size() const { return block_size_; }
  void set_block_size(Ordinal size) { change(block_size_, size); }
  Ordinal get_long_row_threshold() const { return long_row_threshold_; }
  void set_long_row_threshold(Ordinal threshold) { change(long_row_threshold_, threshold); }
  KokkosSparse::ClusteringAlgorithm get_clustering_algo() const { return clustering_; }
  Ordinal get_cluster_size() const { return cluster_size_; }
  void set_cluster_size(Ordinal size) { change(cluster_size_, size); }

  // NOLINTBEGIN(readability-identifier-naming)
  KokkosSparse::GSDirection getSweepDirection() const { return direction_; }
  void setSweepDirection(KokkosSparse::GSDirection direction) {
    direction_ = direction;
  }  // each apply names its own
  bool isTwoStage() const { return has_inner_sweeps_; }
  void setTwoStage(bool two_stage) { change(has_inner_sweeps_, two_stage); }
  bool isCompactForm() const { return is_compact_; }
  void setCompactForm(bool compact) { change(is_compact_, compact); }
  int getNumOuterSweeps() const { return outer_sweeps_; }
  void setNumOuterSweeps(int sweeps) { outer_sweeps_ = sweeps; }
  int getNumInnerSweeps() const { return inner_sweeps_; }
  void setNumInnerSweeps(int sweeps) { change(inner_sweeps_, sweeps); }
  Scalar getInnerDampFactor() const { return inner_damping_; }
  void setInnerDampFactor(Scalar damping) { change(inner_damping_, damping); }
  // NOLINTEND(readability-identifier-naming)

  Ordinal get_num_colors() const {
    return engine_ ? static_cast<Ordinal>(engine_->layout().color_offsets.size() - 1) : 0;
  }

  /// Where each color begins in get_color_adj().
  Kokkos::View<Ordinal*, Kokkos::HostSpace> get_color_xadj() const {
    std::vector<Ordinal> offsets;
    if (engine_) {
      for (const detail::Index offset : engine_->layout().color_offsets) {
        offsets.push_back(static_cast<Ordinal>(offset / engine_block_size_));
      }
    }
    return detail::host_array("seidel::kokkos_kernels::color_xadj", offsets);
  }

  /// The rows, or the block rows, in the order of a forward sweep.
  Kokkos::View<Ordinal*, Memory> get_color_adj() const {
    std::vector<Ordinal> rows;
    if (engine_) {
      const auto order = detail::to_host(space_, engine_->layout().sweep_order);
      for (detail::Index p = 0; p < detail::length(order); p += engine_block_size_)
        rows.push_back(order(p) / engine_block_size_);
    }
    return detail::to_device<Memory>(space_, "seidel::kokkos_kernels::color_adj", rows);
  }

 private:
  friend class detail::DropInCalls<Stored>;
  using Device = Kokkos::Device<Space, Memory>;

  /// Kokkos Kernels reads some settings as late as the apply, so the next call sets up again.
  template <class Setting>
  void change(Setting& setting, const Setting& value) {
    is_stale_ = is_stale_ || setting != value;
    setting = value;
  }

  std::unique_ptr<detail::Engine<Stored>> new_engine(const char* call, const Space& space,
                                                     const typename Stored::Csr& A,
                                                     detail::Index block_size) const {
    if (algorithm_ == KokkosSparse::GS_TWOSTAGE && has_inner_sweeps_) {
      return detail::make_engine<detail::TwoStageMethod, Stored>(call, space, A,
                                                                 suited_to(A, two_stage_options(call)));
    }
    return detail::make_engine<detail::GaussSeidelMethod, Stored>(call, space, A,
                                                                  suited_to(A, exact_options(block_size)));
  }

  /// Kokkos Kernels lets a matrix without any entries pass.
  template <class Options>
  static Options suited_to(const typename Stored::Csr& A, Options options) {
    if (detail::length(A.entries) == 0) options.zero_diagonal = ZeroDiagonal::skip;
    return options;
  }

  TwoStageOptions<Scalar, Device> two_stage_options(const char* call) const {
    if (inner_damping_ != Scalar(detail::real_part(inner_damping_))) {
      detail::fail(call, "the inner damping factor is ", inner_damping_, "; it must be real");
    }
    TwoStageOptions<Scalar, Device> options;
    options.inner_sweeps = inner_sweeps_;
    options.inner_damping = detail::real_part(inner_damping_);
    options.form = is_compact_ ? TwoStageForm::compact : TwoStageForm::residual;
    return options;
  }

  GaussSeidelOptions<Scalar, Ordinal, Device> exact_options(detail::Index block_size) const {
    GaussSeidelOptions<Scalar, Ordinal, Device> options;
    options.long_row_threshold = long_row_threshold_;
    if (algorithm_ == KokkosSparse::GS_TWOSTAGE) {
      options.ordering = Ordering::natural;
      return options;
    }
    options.ordering = algorithm_ == KokkosSparse::GS_CLUSTER ? Ordering::cluster : Ordering::multicolor;
    options.block_size = block_size;
    if (coloring_ != KokkosGraph::COLORING_DEFAULT) {
      options.coloring = coloring<Ordinal, Device>(coloring_);
    }
    if (options.ordering == Ordering::cluster && clustering_ == KokkosSparse::CLUSTER_MIS2) {
      options.clustering = mis2_clustering<Ordinal, Device>();
    } else if (options.ordering == Ordering::cluster) {
      options.cluster_size = cluster_size_;
    }
    return options;
  }

  Space space_;
  int streams_;
  KokkosSparse::GSAlgorithm algorithm_ = KokkosSparse::GS_DEFAULT;
  KokkosGraph::ColoringAlgorithm coloring_;
  KokkosSparse::ClusteringAlgorithm clustering_;
  Ordinal block_size_ = 1;
  Ordinal long_row_threshold_ = 0;
  Ordinal cluster_size_ = 0;
  KokkosSparse::GSDirection direction_ = KokkosSparse::GS_SYMMETRIC;
  bool has_inner_sweeps_ = true;
  bool is_compact_ = false;
  int outer_sweeps_ = 1;
  int inner_sweeps_ = 1;
  Scalar inner_damping_ = 1;

  std::unique_ptr<detail::Engine<Stored>> engine_;
  Ordinal engine_block_size_ = 1;
  typename detail::Engine<Stored>::Inverses given_inverses_;  // for setting up again
  detail::Array<Scalar, Memory> y_copy_;                      // only if y overlaps x
  bool has_values_ = false;
  bool is_stale_ = false;
};

}  // namespace seidel::kokkos_kernels
