#pragma once

#include <seidel/smoother/detail/smoother_base.hpp>
#include <seidel/smoother/detail/two_stage_steps.hpp>

namespace seidel {

enum class TwoStageForm {
  residual,  ///< solves for a correction to x
  compact    ///< solves for x itself: it reads less, but is unsymmetric and moves the fixed point
};

template <class Scalar = double, class Device = DefaultDevice>
struct TwoStageOptions : detail::PointOptions<Scalar, Device> {
  int inner_sweeps = 1;  ///< Jacobi steps in place of each triangular solve
  int outer_sweeps = 1;  ///< multiplies each call's sweep count
  double inner_damping = 1;
  TwoStageForm form = TwoStageForm::residual;
};

namespace detail {

template <class Split>
class TwoStageMethod : public UnorderedMethod<Split> {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Options = TwoStageOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::TwoStage";

  TwoStageMethod(const char* call, const Space& space, const typename Split::Csr& A, const Options& options)
      : UnorderedMethod<Split>(call, space, A, options),
        inner_(options.inner_sweeps),
        outer_(options.outer_sweeps),
        gamma_(static_cast<real_t<Scalar>>(options.inner_damping)),
        is_compact_(options.form == TwoStageForm::compact) {
    if (inner_ < 0) fail(call, "inner_sweeps is ", inner_, "; it must not be negative");
    if (outer_ < 1) fail(call, "outer_sweeps is ", outer_, "; it must be at least 1");
    if (!is_finite(gamma_) || gamma_ <= 0) {
      fail(call, "inner_damping is ", options.inner_damping, "; it must be positive and finite");
    }
  }

  bool is_symmetric() const { return !is_compact_; }

  /// x, t, up to two z, and perhaps the ghosts alone.
  int num_vectors() const { return 2 + std::clamp(inner_ - 1, 0, 2) + (needs_ghosts_alone() ? 1 : 0); }

  template <class Value>
  void sweep(const Space& space, const SweepCall<Scalar>& call,
             const WorkVectors<Value, Memory>& work) const {
    load_x(space, this->split, work[0], call);
    if (needs_ghosts_alone()) load_ghosts(space, this->split, work.back(), call);
    const Index halves = call.halves() * outer_;
    for (Index h = 0; h < halves; ++h) {
      const Side behind = call.is_forward(h) ? lower : upper;
      const bool is_zero = h == 0 && call.from_zero();
      scale_residual(space, call, work, behind, is_zero);
      solve_inexactly(space, call, work, behind, is_zero, h + 1 == halves);
    }
    store_residual(space, *this, this->diagonal, call, 0, this->split.num_rows, work[0]);
  }

 private:
  /// A compact backward half reads L and the ghosts, which are stored with U.
  bool needs_ghosts_alone() const { return is_compact_ && this->split.num_cols > this->split.num_rows; }

  template <class Value>
  void scale_residual(const Space& space, const SweepCall<Scalar>& call,
                      const WorkVectors<Value, Memory>& work, Side behind, bool is_zero) const {
    using Vector = Array<Value, Memory>;
    static const std::string label = "seidel::TwoStage::residual";
    const Vector x = is_zero ? Vector() : work[0];
    Multiplicands<Vector> factors{{x, x}};
    if (is_compact_)
      factors.by_side[behind] = behind == upper && needs_ghosts_alone() ? work.back() : Vector();
    const Scalar moved = is_compact_ ? reciprocal(call.omega) : Scalar(0);
    multiply_rows(space, label, *this, 0, this->split.num_rows, factors,
                  ScaleResidual<Split, Value>{this->diagonal, x, work[1], call.b, Scalar(1) - moved, moved});
  }

  /// The first z is gamma * t, and is never stored.
  template <class Value>
  void solve_inexactly(const Space& space, const SweepCall<Scalar>& call,
                       const WorkVectors<Value, Memory>& work, Side behind, bool is_zero,
                       bool is_last_half) const {
    using Vector = Array<Value, Memory>;
    static const std::string label = "seidel::TwoStage::inner";
    const Vector& t = work[1];
    for (int k = 0; k < std::max(inner_, 1); ++k) {
      const Vector& old_z = k == 0 ? t : work[2 + (k - 1) % 2];
      const real_t<Scalar> scale = inner_ == 0 ? 0 : k == 0 ? gamma_ : 1;
      multiply_rows(space, label, *this, 0, this->split.num_rows,
                    Multiplicands<Vector>::only(behind, inner_ > 0 ? old_z : Vector()),
                    InnerStep<Split, Value>{this->diagonal.inverses, t, old_z,
                                            k + 1 < inner_ ? work[2 + k % 2] : Vector(), work[0], call.x,
                                            call.omega, gamma_, scale, is_zero, is_compact_, is_last_half});
    }
  }

  int inner_, outer_;
  real_t<Scalar> gamma_;
  bool is_compact_;
};

}  // namespace detail

/// Gauss-Seidel in the natural order, with a few Jacobi steps in place of each triangular solve.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class TwoStage : public detail::SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = TwoStageOptions<Scalar, detail::plain_device<Device>>;

  TwoStage() = default;

  template <class Space, class Matrix>
  TwoStage(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->template set_up<detail::TwoStageMethod>(space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
TwoStage(const Space&, const Matrix&,
         const TwoStageOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> TwoStage<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                detail::device_for<Space, Matrix>>;

}  // namespace seidel
