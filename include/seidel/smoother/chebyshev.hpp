#pragma once

#include <seidel/smoother/detail/block_lanczos.hpp>
#include <seidel/smoother/detail/polynomial.hpp>
#include <seidel/smoother/smoother_base.hpp>

namespace seidel {

/// The polynomial damps the eigenvalues of dinv A from largest / eigenvalue_ratio to largest * boost.
template <class Scalar = double, class Device = DefaultDevice>
struct ChebyshevOptions : PointOptions<Scalar, Device> {
  int degree = 2;             ///< steps in one sweep
  double max_eigenvalue = 0;  ///< 0 has it estimated, in update_values too
  int estimate_steps = 0;     ///< Lanczos steps; 0 means 20
  double eigenvalue_ratio = 30;
  double boost = 1.1;
  std::int64_t block_size = 1;  ///< above 1, dinv holds the inverses of the diagonal blocks of that size
  SingularBlock singular_block = SingularBlock::error;
};

namespace detail {

template <class Stored>
class ChebyshevMethod : public PolynomialMethod<Stored> {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Options = ChebyshevOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::Chebyshev";
  static constexpr std::array keys{"chebyshev"};

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    auto options = PolynomialMethod<Stored>::template read_polynomial_options<Options>(reader);
    reader.read("degree", options.degree);
    reader.read("max_eigenvalue", options.max_eigenvalue);
    reader.read("estimate_steps", options.estimate_steps);
    reader.read("eigenvalue_ratio", options.eigenvalue_ratio);
    reader.read("boost", options.boost);
    return options;
  }

  ChebyshevMethod(const char* call, const Space& space, const typename Stored::Csr& A, const Options& options)
      : PolynomialMethod<Stored>(call, space, A, checked(call, options)),
        degree_(options.degree),
        estimate_steps_(estimate_steps(options)),
        ratio_(options.eigenvalue_ratio),
        boost_(options.boost),
        largest_(options.max_eigenvalue) {}

  double largest_eigenvalue() const { return largest_; }

  /// 0 if the eigenvalue is given.
  static int estimate_steps(const Options& options) {
    return options.max_eigenvalue > 0 ? 0 : options.estimate_steps > 0 ? options.estimate_steps : 20;
  }

  /// Collective. `matrix` has the values of A.
  double estimate_across_ranks(const char* call, const Space& space, const Stored& matrix,
                               const typename Stored::Csr& A, int steps,
                               const OtherRanks<Scalar>& others) const {
    const double largest =
        matrix.layout->format.block_size > 1
            ? estimate_largest_eigenvalue(space, A, matrix.block_inverses(), steps, others)
            : estimate_largest_eigenvalue(space, A, by_row(space, *matrix.layout, matrix.values.diagonal),
                                          steps, others);
    check_eigenvalue(call, largest);
    return largest;
  }

  void take_eigenvalue(double largest) {
    largest_ = largest;
    is_estimated_ = true;
  }

  void check_sweep(const char* call, Direction direction, const Scalar& omega) const {
    refuse_direction(call, direction, "updates all rows at once");
    if (omega != Scalar(1)) fail(call, "omega must be 1, since the polynomial sets its own weights");
  }

  void set_values(const char* call, const Space& space, Stored& matrix, const typename Stored::Csr& A,
                  const typename Method<Stored>::Inverses& given,
                  const typename PointMethod<Stored>::Pool& pool) {
    double largest = largest_;
    this->set_checked_values(call, space, matrix, A, given, pool, [&](const auto& inverses) {
      if (!std::exchange(is_estimated_, false) && estimate_steps_ > 0)
        largest =
            estimate_largest_eigenvalue(space, A, by_row(space, *matrix.layout, inverses), estimate_steps_);
      check_eigenvalue(call, largest);
    });
    largest_ = largest;
  }

  template <class Work>
  auto sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given, const Work& work) const {
    static const std::string label = "seidel::Chebyshev::step";
    const double center = largest_ * (boost_ + 1 / ratio_) / 2;
    const double radius = largest_ * (boost_ - 1 / ratio_) / 2;
    const auto weights = [](double gain, double momentum) {
      return StepWeights<Scalar>{static_cast<real_t<Scalar>>(gain), static_cast<real_t<Scalar>>(momentum)};
    };
    double rho = 0;  // T_k / T_(k+1) at center / radius
    return this->apply_polynomial(runner, label, given, work, Index{given.count} * degree_, [&](Index step) {
      const double previous = rho;
      const bool restarts = step % degree_ == 0;
      rho = restarts ? radius / center : 1 / (2 * center / radius - previous);
      return restarts ? weights(1 / center, 0) : weights(2 * rho / radius, rho * previous);
    });
  }

 private:
  static Array<Scalar, Memory> by_row(const Space& space, const typename Stored::Layout& layout,
                                      const Diagonal<Scalar>& diagonal) {
    if (layout.keeps_numbering) return view_of<Memory>(diagonal.inverses, layout.num_rows);
    auto inverses = allocate<Scalar, Memory>(space, "seidel::Lanczos::vector", layout.num_rows);
    scatter(space, layout, columns_of<Scalar, Space>(inverses), diagonal.inverses);
    return inverses;
  }

  /// Blocks keep the caller's numbering.
  static DiagonalBlocks<Scalar> by_row(const Space& /*space*/, const typename Stored::Layout& /*layout*/,
                                       const DiagonalBlocks<Scalar>& inverses) {
    return inverses;
  }

  void check_eigenvalue(const char* call, double largest) const {
    if (!is_finite(largest) || largest <= 0) {
      fail(call, "the largest eigenvalue of dinv A was estimated as ", largest,
           ", but Chebyshev needs positive ones; set max_eigenvalue, or use another method");
    }
    const auto fits = [](double value) { return is_finite(static_cast<real_t<Scalar>>(value)); };
    if (!fits(2 * largest * boost_) || !fits(8 / largest)) {
      fail(call, "the largest eigenvalue, ", largest, ", times the boost, ", boost_,
           ", is too near the ends of the scalar's range");
    }
  }

  static const Options& checked(const char* call, const Options& options) {
    const auto require = [&](double value, bool holds, const char* option, const char* rule) {
      if (!is_finite(value) || !holds) fail(call, option, " is ", value, "; it must be ", rule);
    };
    require(options.degree, options.degree >= 1, "degree", "at least 1");
    require(options.max_eigenvalue, options.max_eigenvalue >= 0, "max_eigenvalue",
            "positive, or 0 to estimate it");
    require(options.estimate_steps, options.estimate_steps >= 0, "estimate_steps", "positive, or 0 for 20");
    require(options.estimate_steps, options.estimate_steps == 0 || options.max_eigenvalue == 0,
            "estimate_steps", "0 when max_eigenvalue is given");
    require(options.eigenvalue_ratio, options.eigenvalue_ratio > 1, "eigenvalue_ratio", "above 1");
    require(options.boost, options.boost >= 1, "boost", "at least 1");
    return options;
  }

  int degree_, estimate_steps_;
  double ratio_, boost_, largest_;
  bool is_estimated_ = false;  // for the values to come
};

SEIDEL_COMPILED_ENGINES(ChebyshevMethod);

}  // namespace detail

/// Each sweep multiplies the error by a Chebyshev polynomial in dinv A, whose eigenvalues must be real and
/// positive. It has no direction and no omega.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Chebyshev : public SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = ChebyshevOptions<Scalar, detail::plain_device<Device>>;

  Chebyshev() = default;

  template <class Space, class Matrix>
  Chebyshev(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->set_up(detail::MethodTag<detail::ChebyshevMethod>{}, space, matrix, options);
  }

  /// Given or estimated, without the boost.
  double max_eigenvalue() const {
    using Engine =
        detail::EngineFor<typename Chebyshev::Stored, detail::ChebyshevMethod<typename Chebyshev::Stored>>;
    return static_cast<const Engine&>(this->impl_engine()).method().largest_eigenvalue();
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Chebyshev(const Space&, const Matrix&,
          const ChebyshevOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> Chebyshev<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                 detail::device_for<Space, Matrix>>;

}  // namespace seidel
