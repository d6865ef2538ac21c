// The two iterates that a solve holds: the last, which it goes on from, and the best, which it hands back.
#pragma once

#include <seidel/solver/detail/residual_meter.hpp>

namespace seidel::detail {

/// Between calls, the meter holds the vectors of the last iterate.
template <class Sys>
class Iterates {
 public:
  using Vector = typename Sys::Vector;

  struct Iterate {
    Vector x;
    Residuals residuals;
  };

  /// `guess` becomes the best iterate's vector.
  Iterates(const Sys& system, const ResidualMeter<Sys>& meter, const StoppingTest& test, const Vector& guess)
      : space_(system.space),
        meter_(meter),
        test_(test),
        last_{system.new_vector("seidel::solver::x"), {}},
        best_{guess, {}} {
    return_to_best();
    best_.residuals = last_.residuals;
  }

  const Iterate& last() const { return last_; }
  const Iterate& best() const { return best_; }
  bool best_is_guess() const { return best_is_guess_; }

  /// How many times further from the solution the last iterate may be than the best.
  double lag() const { return test_.bound(last_.residuals) / test_.bound(best_.residuals); }

  /// Adds `factor` times e to the last iterate. `earlier_e` is empty, or another candidate, which this
  /// overwrites.
  void advance(typename Sys::Real factor, const Vector& e, const Vector& earlier_e) {
    const bool has_earlier = length(earlier_e) > 0;
    if (has_earlier) add_scaled(space_, earlier_e, last_.x, factor, earlier_e);
    add_scaled(space_, last_.x, last_.x, factor, e);
    last_.residuals = meter_.measure(last_.x);
    if (test_.is_met(last_.residuals)) return take_last();
    if (has_earlier) {
      offer({earlier_e, meter_.measure(earlier_e)});
      meter_.measure(last_.x);
    }
    offer(last_);
  }

  void take_last() { take(last_); }

  void return_to_best() {
    copy_vector(space_, last_.x, best_.x);
    last_.residuals = meter_.measure(last_.x);
  }

 private:
  void take(const Iterate& iterate) {
    copy_vector(space_, best_.x, iterate.x);
    best_.residuals = iterate.residuals;
    best_is_guess_ = false;
  }

  /// A small gain is not worth the null vectors that a later iterate may have picked up.
  void offer(const Iterate& iterate) {
    if (test_.is_met(best_.residuals)) return;
    if (test_.is_met(iterate.residuals) ||
        test_.bound(iterate.residuals) < 0.99 * test_.bound(best_.residuals))
      take(iterate);
  }

  const typename Sys::Space& space_;
  const ResidualMeter<Sys>& meter_;
  const StoppingTest& test_;
  Iterate last_, best_;
  bool best_is_guess_ = true;
};

}  // namespace seidel::detail
