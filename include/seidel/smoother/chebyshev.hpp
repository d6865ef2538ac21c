#pragma once

#include <seidel/smoother/detail/lanczos.hpp>
#include <seidel/smoother/detail/richardson.hpp>
#include <seidel/smoother/detail/smoother_base.hpp>

namespace seidel {

/// The polynomial damps the eigenvalues of dinv A from largest / eigenvalue_ratio to largest * boost.
template <class Scalar = double, class Device = DefaultDevice>
struct ChebyshevOptions : detail::PointOptions<Scalar, Device> {
  int degree = 2;             ///< steps in one sweep
  double max_eigenvalue = 0;  ///< 0 has it estimated, in update_values too
  int estimate_steps = 0;     ///< Lanczos steps; 0 means 20
  double eigenvalue_ratio = 30;
  double boost = 1.1;
};

namespace detail {

template <class Split>
class ChebyshevMethod : public UnorderedMethod<Split> {
 public:
  using Scalar = typename Split::scalar_type;
  using Space = typename Split::execution_space;
  using Memory = typename Split::memory_space;
  using Options = ChebyshevOptions<Scalar, Kokkos::Device<Space, Memory>>;
  static constexpr const char* name = "seidel::Chebyshev";

  ChebyshevMethod(const char* call, const Space& space, const typename Split::Csr& A, const Options& options)
      : UnorderedMethod<Split>(call, space, A, checked(call, options)),
        degree_(options.degree),
        estimate_steps_(options.max_eigenvalue > 0   ? 0
                        : options.estimate_steps > 0 ? options.estimate_steps
                                                     : 20),
        ratio_(options.eigenvalue_ratio),
        boost_(options.boost),
        largest_(options.max_eigenvalue) {}

  double largest_eigenvalue() const { return largest_; }
  int num_vectors() const { return 3; }

  void check_sweep(const char* call, Direction direction, const Scalar& omega) const {
    refuse_direction(call, direction);
    if (omega != Scalar(1)) fail(call, "omega must be 1, since the polynomial sets its own weights");
  }

  void set_values(const char* call, const Space& space, const typename Split::Csr& A,
                  const typename Method<Split>::Inverses& given,
                  const typename Method<Split>::NarrowWork& work) {
    const auto fresh = this->new_diagonal(call, space, A, given, work);
    const double largest = estimate_steps_ > 0
                               ? estimate_largest_eigenvalue(space, A, fresh.inverses, estimate_steps_)
                               : largest_;
    if (!is_finite(largest) || largest <= 0) {
      fail(call, "the largest eigenvalue of dinv A was estimated as ", largest,
           ", but Chebyshev needs positive ones; set max_eigenvalue, or use another method");
    }
    const auto fits = [](double value) { return is_finite(static_cast<real_t<Scalar>>(value)); };
    if (!fits(2 * largest * boost_) || !fits(8 / largest)) {
      fail(call, "the largest eigenvalue, ", largest, ", times the boost, ", boost_,
           ", is too near the ends of the scalar's range");
    }
    this->commit(call, space, A, fresh);
    largest_ = largest;
  }

  template <class Value>
  void sweep(const Space& space, const SweepCall<Scalar>& call,
             const WorkVectors<Value, Memory>& work) const {
    static const std::string label = "seidel::Chebyshev::step";
    const double center = largest_ * (boost_ + 1 / ratio_) / 2;
    const double radius = largest_ * (boost_ - 1 / ratio_) / 2;
    const auto weights = [](double gain, double momentum) {
      return StepWeights<Scalar>{static_cast<real_t<Scalar>>(gain), static_cast<real_t<Scalar>>(momentum)};
    };
    double rho = 0;  // T_k / T_(k+1) at center / radius
    run_richardson(space, label, *this, call, work, Index{call.count} * degree_, [&](Index step) {
      const double previous = rho;
      const bool restarts = step % degree_ == 0;
      rho = restarts ? radius / center : 1 / (2 * center / radius - previous);
      return restarts ? weights(1 / center, 0) : weights(2 * rho / radius, rho * previous);
    });
  }

 private:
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
};

}  // namespace detail

/// Each sweep multiplies the error by a Chebyshev polynomial in dinv A, whose eigenvalues must be real and
/// positive. It has no direction and no omega.
template <class Scalar = double, class Ordinal = int, class Offset = int, class Device = DefaultDevice>
class Chebyshev : public detail::SmootherBase<Scalar, Ordinal, Offset, Device> {
 public:
  using Options = ChebyshevOptions<Scalar, detail::plain_device<Device>>;

  Chebyshev() = default;

  template <class Space, class Matrix>
  Chebyshev(const Space& space, const Matrix& matrix, const std::common_type_t<Options>& options = {}) {
    this->template set_up<detail::ChebyshevMethod>(space, matrix, options);
  }

  /// Given or estimated, without the boost.
  double max_eigenvalue() const {
    return this->template method_as<detail::ChebyshevMethod>().largest_eigenvalue();
  }
};

template <class Space, class Matrix, class Plain = detail::plain_t<Matrix>>
Chebyshev(const Space&, const Matrix&,
          const ChebyshevOptions<typename Plain::scalar_type, detail::device_for<Space, Matrix>>& = {})
    -> Chebyshev<typename Plain::scalar_type, typename Plain::ordinal_type, typename Plain::offset_type,
                 detail::device_for<Space, Matrix>>;

}  // namespace seidel
