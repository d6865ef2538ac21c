// The loop of CG, for both its forms.
#pragma once

#include <seidel/program/program.hpp>
#include <seidel/solver/detail/diagnosis.hpp>

namespace seidel::detail {

/// What a step did.
struct CgStep {
  double rho;        // r . M r before it
  double curvature;  // p . A p
  double size;       // of the residual after it, in whichever norm the form has at hand; at first 1
};

/// Positive where rho or alpha has a sign that it may have. A negative definite matrix takes a preconditioner
/// of either sign.
inline Expression sign_test(int matrix_sign, const Expression& a) {
  return matrix_sign > 0 ? a : if_positive(a, a) + if_positive(-a, -a);
}

/// A `Form` has:
///   step()                    one iteration, which leaves e as it was if the curvature has the wrong sign
///   estimate(k, step)         the norm of the residual after iteration k, over the cycle's scales
///   store(e), store_before(e) the correction, as it is and as it was before the last step
template <class Sys, class Form>
class CgIteration {
 public:
  CgIteration(const Sys& system, Form& form, Cycle<Sys>& cycle)
      : system_(system), form_(form), cycle_(cycle) {}

  CycleEnd run() {
    std::optional<CycleEnd> end;
    for (Index k = 1; !end; ++k) end = iterate(k);
    form_.store(cycle_.e);
    return *end;
  }

 private:
  using Limits = std::numeric_limits<typename Sys::Real>;

  std::optional<CycleEnd> iterate(Index k) {
    const CgStep step = form_.step();
    if (k == 1) first_rho_ = step.rho;
    if (const auto end = check(k, step)) return end;
    keep_the_best(step.size);
    const double estimate = form_.estimate(k, step);
    if (!is_finite(estimate)) return CycleEnd::overflowed;
    if (const auto end = cycle_.step(estimate)) return end;
    if (k != ceil_power_of_two(k)) return std::nullopt;
    if (has_soared_ && has_drifted_along_a_null_vector()) return CycleEnd::residual_grew;
    if (!has_stalled(k)) return std::nullopt;
    form_.store(cycle_.e);
    if (is_too_far_from_hermitian(system_, cycle_.e, k)) return CycleEnd::not_hermitian;
    return std::nullopt;
  }

  std::optional<CycleEnd> check(Index k, const CgStep& step) {
    constexpr double epsilon = Limits::epsilon();
    const int sign = system_.row_scales.sign();
    const double rho = sign < 0 && first_rho_ < 0 ? -step.rho : step.rho;
    if (!is_finite(step.rho) || !is_finite(step.curvature)) return CycleEnd::overflowed;
    // What is left is nothing to the preconditioner, or about to underflow.
    const double vanishing = larger(std::abs(first_rho_) * std::pow(epsilon, 4), Limits::min() / epsilon);
    if (k > 1 && std::abs(rho) < vanishing) return CycleEnd::ran_out;
    if (rho <= 0) return CycleEnd::indefinite_preconditioner;
    if (sign * step.curvature <= 0) return CycleEnd::indefinite_matrix;
    // On a definite matrix, rho grows by no more than the condition number.
    least_rho_ = smaller(least_rho_, rho);
    if (rho * std::sqrt(epsilon) > least_rho_) has_soared_ = true;
    if (rho * epsilon > least_rho_) return CycleEnd::residual_grew;
    return std::nullopt;
  }

  /// The residual may never be this small again, as on a singular matrix. One that keeps falling costs no
  /// copy.
  void keep_the_best(double size) {
    if (size > last_size_ && last_size_ < 0.9 * kept_size_ && !has_soared_) {
      if (length(cycle_.earlier_e) == 0) cycle_.earlier_e = system_.new_vector("seidel::cg::earlier_e");
      form_.store_before(cycle_.earlier_e);
      kept_size_ = last_size_;
    }
    last_size_ = size;
    least_size_ = smaller(least_size_, size);
  }

  /// On a singular matrix, rounding can turn the residual back just short of the growth that ends the cycle,
  /// again and again. This test too passes only where the condition number is above 1 / epsilon.
  bool has_drifted_along_a_null_vector() {
    form_.store(cycle_.e);
    if (length(cycle_.earlier_e) == 0) return has_no_energy(system_, cycle_.e, 1);
    const auto drift = system_.new_vector("seidel::cg::drift");
    add_scaled(system_.space, drift, cycle_.e, typename Sys::Real{-1}, cycle_.earlier_e);
    return has_no_energy(system_, drift, 1);
  }

  /// Whether, at a power of two, the second half of the iterations has gained little.
  bool has_stalled(Index k) {
    return least_size_ > std::exchange(least_at_half_, least_size_) / 4 && k >= 32;
  }

  const Sys& system_;
  Form& form_;
  Cycle<Sys>& cycle_;
  double first_rho_ = 0, least_rho_ = std::numeric_limits<double>::max();
  double last_size_ = 1, kept_size_ = 1, least_size_ = 1, least_at_half_ = 1;
  bool has_soared_ = false;  // then rounding errors can fake a later, smaller residual
};

}  // namespace seidel::detail
