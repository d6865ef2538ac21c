#pragma once

#include <seidel/smoother/detail/two_stage_rows.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {

enum class TwoStageForm {
  residual,  ///< solves for a correction to x
  compact    ///< solves for x itself: it reads less, but is unsymmetric and moves the fixed point
};

template <class Scalar = double, class Device = DefaultDevice>
struct TwoStageOptions : PointOptions<Scalar, Device> {
  int inner_sweeps = 1;  ///< Jacobi steps in place of each triangular solve
  int outer_sweeps = 1;  ///< multiplies each call's sweep count
  double inner_damping = 1;
  TwoStageForm form = TwoStageForm::residual;
};

namespace detail {

template <class Stored>
class TwoStageMethod : public PointMethod<Stored> {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Options = TwoStageOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::TwoStage";
  static constexpr std::array keys{"two-stage"};

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    auto options = read_point_options<Options>(reader);
    reader.read("inner_sweeps", options.inner_sweeps);
    reader.read("outer_sweeps", options.outer_sweeps);
    reader.read("inner_damping", options.inner_damping);
    reader.read("form", options.form,
                {{"residual", TwoStageForm::residual}, {"compact", TwoStageForm::compact}});
    return options;
  }

  TwoStageMethod(const char* call, const Space& space, const typename Stored::Csr& A, const Options& options)
      : PointMethod<Stored>(call, space, A, options),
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

  template <class Value>
  struct Work {
    PermutedVector<Value> x, t;
    PermutedVector<Value> z[2];    // the old and the new, in turns, as far as they are stored
    PermutedVector<Value> ghosts;  // alone, since a compact backward half reads them but not the rest of U
  };

  template <class Value, class Pool>
  Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) const {
    const auto add_if = [&](bool is_needed) {
      return is_needed ? pool.add_vector(space, layout) : PermutedVector<Value>{};
    };
    return {add_if(true),
            add_if(true),
            {add_if(inner_ > 1), add_if(inner_ > 2)},
            add_if(is_compact_ && layout.num_cols > layout.num_rows)};
  }

  template <class Value>
  void sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
             const Work<Value>& work) const {
    load_x(runner.space, runner.layout, work.x, given);
    if (work.ghosts) load_ghosts(runner.space, runner.layout, work.ghosts, given, given.start);
    const Index halves = given.halves() * outer_;
    for (Index h = 0; h < halves; ++h) {
      const Side behind = given.is_forward(h) ? lower : upper;
      const bool is_zero = h == 0 && given.from_zero();
      scale_residual(runner, given, work, behind, is_zero);
      solve_inexactly(runner, given, work, behind, is_zero, h + 1 == halves);
    }
    if (!given.residual) return;
    store_residual(runner, 0, runner.layout.num_rows, *given.residual, given.b, work.x);
  }

 private:
  template <class Value>
  void scale_residual(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                      const Work<Value>& work, Side behind, bool is_zero) const {
    using Vector = PermutedVector<Value>;
    static const std::string label = "seidel::TwoStage::residual";
    const Vector x = is_zero ? Vector{} : work.x;
    auto factors = Multiplicands<Value>::both(x);
    if (is_compact_) factors.by_side[behind] = behind == upper ? work.ghosts : Vector{};
    const Scalar moved = is_compact_ ? reciprocal(given.omega) : Scalar(0);
    runner.run_unordered(label, 0, runner.layout.num_rows, factors,
                         ScaleResidual<Scalar, Value>{runner.matrix.values.diagonal, x, work.t, given.b,
                                                      Scalar(1) - moved, moved});
  }

  /// The first z is gamma * t, and is never stored.
  template <class Value>
  void solve_inexactly(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
                       const Work<Value>& work, Side behind, bool is_zero, bool is_last_half) const {
    using Vector = PermutedVector<Value>;
    static const std::string label = "seidel::TwoStage::inner";
    for (int k = 0; k < std::max(inner_, 1); ++k) {
      const Vector& old_z = k == 0 ? work.t : work.z[(k - 1) % 2];
      const real_t<Scalar> scale = inner_ == 0 ? 0 : k == 0 ? gamma_ : 1;
      runner.run_unordered(
          label, 0, runner.layout.num_rows, Multiplicands<Value>::only(behind, inner_ > 0 ? old_z : Vector{}),
          InnerStep<Scalar, Value>{runner.matrix.values.diagonal.inverses, work.t, old_z,
                                   k + 1 < inner_ ? work.z[k % 2] : Vector{}, work.x, given.x, given.omega,
                                   gamma_, scale, is_zero, is_compact_, is_last_half});
    }
  }

  int inner_, outer_;
  real_t<Scalar> gamma_;
  bool is_compact_;
};

SEIDEL_COMPILED_ENGINES(TwoStageMethod);

}  // namespace detail

/// Gauss-Seidel in the natural order, with a few Jacobi steps in place of each triangular solve.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class TwoStage : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = TwoStageOptions<Scalar, detail::plain_device<Device>>;

  TwoStage() = default;

  template <class Space, class Matrix>
  TwoStage(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::TwoStageMethod>{}, space, matrix, options);
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
TwoStage(const Space&, const Matrix&,
         const TwoStageOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> TwoStage<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                detail::device_for<Space, Matrix>>;

}  // namespace seidel
