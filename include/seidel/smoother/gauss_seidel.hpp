#pragma once

#include <seidel/smoother/detail/head_start.hpp>
#include <seidel/smoother/detail/point_method.hpp>
#include <seidel/smoother/detail/relax_tiles.hpp>
#include <seidel/smoother/detail/row_order.hpp>
#include <seidel/smoother/detail/smoother_base.hpp>
#include <seidel/smoother/detail/strands.hpp>
#include <seidel/smoother/detail/wavefront.hpp>

namespace seidel {
namespace detail {

template <class Split>
class GaussSeidelMethod : public PointMethod<Split> {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Narrow = Pack<Scalar, 1>;
  using Options = GaussSeidelOptions<Scalar, typename Split::ordinal_type, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::GaussSeidel";

  /// A block matrix's own block size is the default wherever one can apply.
  static Options options_for(const char* call, Options options, Index matrix_block_size) {
    const bool is_by_rows = options.ordering == Ordering::cluster || options.colors || options.order ||
                            options.subset || options.block_size == 1;
    if (!is_by_rows) options.block_size = agreed_block_size(call, options.block_size, matrix_block_size);
    return options;
  }

  GaussSeidelMethod(const char* call, const Space& space, const typename Split::Csr& A,
                    const Options& options)
      : PointMethod<Split>(call, space, A, options) {
    check_order_options(call, options, A.num_rows);
    SplitFormat format = format_for(call, A, options);
    const RowOrder<Split> rows = order_rows<Split>(call, space, A, options, format.long_row_threshold);
    const auto& schedule = rows.schedule;
    // Sorting long rows slows setup, which only many thin levels repay.
    format.nearest_last =
        schedule.has(Pace::wavefront) && (schedule.depth > 64 || length(A.entries) <= 32 * A.num_rows);
    this->split = allocate_split_matrix<Split>(call, space, A, rows.by_position, format, this->long_rows);
    boundary_ = find_boundary(space, this->split);
    this->order = rows.reported;
    this->color_offsets = rows.color_offsets;
    scatters_apart_ = !is_host_space<Space> && A.num_rows >= Index{1} << 18;
    gathers_apart_ = scatters_apart_ && is_scattered(space, rows.by_position);
    this->depth = schedule.depth;
    stages_ = schedule.stages;
    stages_for_wide_values_ = schedule.stages_without_wide_wavefronts();
    if (schedule.has(Pace::strands) || schedule.has(Pace::tiles)) {
      strands_ = {to_device<Memory>(space, "seidel::GaussSeidel::step_begin", schedule.step_begin),
                  to_device<Memory>(space, "seidel::GaussSeidel::strand_begin", schedule.strand_begin),
                  to_device<Memory>(space, "seidel::GaussSeidel::is_step", schedule.is_step)};
    }
    for (const Stage& stage : stages_) {
      if (stage.pace == Pace::wavefront) this->mailboxes = larger(this->mailboxes, stage.end - stage.begin);
    }
    if (schedule.has(Pace::wavefront))
      drawn_ = allocate<Index, Memory>(space, "seidel::GaussSeidel::drawn", 1);
  }

  int num_vectors() const { return 2; }
  std::size_t bytes() const {
    return PointMethod<Split>::bytes() +
           bytes_of(strands_.step_begin, strands_.strand_begin, strands_.is_step, drawn_, boundary_);
  }

  template <class Value>
  void sweep(const Space& space, const SweepCall<Scalar>& call,
             const WorkVectors<Value, Memory>& work) const {
    const auto& x = work[0];
    const auto& kept = work[1];
    const bool has_head_start = call.halo && !call.from_zero() && call.count > 0 && length(boundary_) > 0;
    const bool gathers_apart = gathers_apart_ && call.count > 0 && !has_head_start;
    const bool scatters_apart = scatters_apart_ && call.count > 0;
    if (gathers_apart) gather(space, this->split.position, kept, call.b);
    load_rows(space, this->split, length(this->order), x, call);
    if (has_head_start) {
      take_head_start(space, *this, boundary_, x, kept, call);
    } else {
      load_ghosts(space, this->split, x, call);
    }
    run_halves(space, *this, sizeof(Value) > 8 ? stages_for_wide_values_ : stages_, x, call, Turns::fused,
               [&](const HalfSweep& plan, const Stage& stage) {
                 Relaxation<Split, Value> on = relaxation(*this, work, call, plan);
                 on.b_is_kept = gathers_apart && plan.is_first;
                 if (has_head_start && plan.is_first) on.half.ahead = Ahead::kept;
                 if (scatters_apart) on.scatters = false;
                 relax(space, on, stage, work);
               });
    if (scatters_apart) scatter(space, this->split.position, x, call.x);
    const Index swept = call.count > 0 ? length(this->order) : 0;
    SweepCall<Scalar> in_place = call;
    if (scatters_apart && call.residual) in_place.residual = Columns<Scalar>{};
    store_residual(space, *this, this->diagonal, in_place, 0, swept, x, kept, last_ahead(call));
    if (scatters_apart && call.residual) scatter(space, this->split.position, kept, *call.residual);
    store_residual(space, *this, this->diagonal, call, swept, this->split.num_rows, x);
  }

  std::optional<Triangles<Split>> triangles(const Scalar& omega,
                                            const WorkVectors<Narrow, Memory>& work) const {
    using Vector = Array<Narrow, Memory>;
    if (this->split.format.rounds || length(this->order) != this->split.num_rows) return std::nullopt;
    const auto solve = [this, omega, &work](const Space& space, Side side, const Vector& y, const Vector& b) {
      const auto& A = this->split;
      Relaxation<Split, Narrow> on{A.triangle[side],   {}, A.order, this->diagonal, y, b, {}, {}, omega,
                                   {side, Ahead::zero}};
      on.b_is_kept = true;
      for (std::size_t k = 0; k < stages_.size(); ++k) {
        const Stage& stage = stages_[side == lower ? k : stages_.size() - 1 - k];
        this->multiply_long_rows(space, side, stage.begin, stage.end, y);
        relax(space, on, stage, work);
      }
    };
    const auto multiply = [this, omega](const Space& space, Side side, const Vector& y, const Vector& x) {
      static const std::string label = "seidel::GaussSeidel::triangle";
      multiply_rows(space, label, *this, 0, this->split.num_rows, Multiplicands<Vector>::only(side, x),
                    StoreTriangleProduct<Scalar, Memory>{y, x, this->diagonal.inverses, omega});
    };
    return Triangles<Split>{this->split, this->diagonal, omega, solve, multiply};
  }

 private:
  template <class Value>
  void relax(const Space& space, const Relaxation<Split, Value>& on, const Stage& stage,
             [[maybe_unused]] const WorkVectors<Value, Memory>& work) const {
    if (stage.pace == Pace::at_once) relax_at_once(space, on, stage);
    if (stage.pace == Pace::strands) relax_strands(space, on, stage, strands_);
    if constexpr (is_host_space<Space>) {
      if (stage.pace == Pace::tiles) relax_tiles(space, on, stage, strands_);
    }
    if constexpr (can_wait<Space>) {
      if (stage.pace == Pace::wavefront) relax_wavefront(space, *this, on, stage, work[2], drawn_);
    }
  }

  // Each color would touch most of a large vector of the caller's for a few of its entries. These move x out,
  // and b in, in one pass each, not along with the rows.
  bool scatters_apart_ = false, gathers_apart_ = false;
  std::vector<Stage> stages_;
  std::vector<Stage> stages_for_wide_values_;  // of which a wavefront can keep too few in flight
  Strands<Memory> strands_;
  Array<typename Split::ordinal_type, Memory> boundary_;
  Array<Index, Memory> drawn_;  // the rows that a wavefront has dealt out
};

}  // namespace detail

/// Gauss-Seidel and SOR. For each row i in order(): x_i += omega * dinv_i * (b_i - sum_j a_ij x_j).
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class GaussSeidel : public detail::SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = GaussSeidelOptions<Scalar, Ordinal, detail::plain_device<Device>>;

  /// Holds no matrix until another smoother is moved into it.
  GaussSeidel() = default;

  /// `matrix` is a CsrMatrix or a BsrMatrix, Seidel's or Kokkos Kernels'. Waits until setup is done.
  // Were Space fixed or Options deducible, this would outrank the deduction guide, defaults and all.
  template <class Space, class Matrix>
  GaussSeidel(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->template set_up<detail::GaussSeidelMethod>(space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
GaussSeidel(const Space&, const Matrix&,
            const GaussSeidelOptions<typename Plain::scalar_type, typename Plain::ordinal_type,
                                     detail::device_for<Space, Matrix>>& = {})
    -> GaussSeidel<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                   detail::device_for<Space, Matrix>>;

}  // namespace seidel
