#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <seidel/support/detail/scalar.hpp>
#include <utility>
#include <vector>

namespace seidel::detail {

/// Minimizes |e_1 - H y| for a Hessenberg matrix H that grows by columns, using Givens rotations.
template <class Scalar>
class HessenbergLeastSquares {
 public:
  using Real = real_t<Scalar>;

  /// Column j has j + 2 entries. Refuses, with false, one that depends on those before it.
  bool add_column(std::vector<Scalar> h) {
    const std::size_t j = columns_.size();
    Real largest = 0;
    for (const Scalar& entry : h) largest = larger(largest, magnitude(entry));
    for (std::size_t i = 0; i < j; ++i) rotations_[i].apply(h[i], h[i + 1]);
    const Real pivot = std::hypot(magnitude(h[j]), magnitude(h[j + 1]));
    if (pivot <= std::numeric_limits<Real>::epsilon() * largest) return false;

    rotations_.push_back({divided(h[j], pivot), divided(h[j + 1], pivot)});
    rhs_.push_back(Scalar(0));
    rotations_.back().apply(rhs_[j], rhs_[j + 1]);
    h[j] = pivot;
    columns_.push_back(std::move(h));
    residuals_.push_back(magnitude(rhs_.back()));
    largest_ = larger(largest_, largest);
    return true;
  }

  std::size_t columns() const { return columns_.size(); }
  Real residual() const { return residuals_.back(); }

  /// The fewest columns whose residual, with the rounding errors of their solution, is within 1% of the
  /// least.
  std::size_t useful_columns() const {
    std::vector<Real> bounds = residuals_;
    for (std::size_t count = 1; count < bounds.size(); ++count) {
      for (const Scalar& y : solution(count))
        bounds[count] += std::numeric_limits<Real>::epsilon() * largest_ * magnitude(y);
    }
    const Real enough = Real(1.01) * *std::min_element(bounds.begin(), bounds.end());
    return std::find_if(bounds.begin(), bounds.end(), [&](Real bound) { return bound <= enough; }) -
           bounds.begin();
  }

  /// With only the first `count` columns.
  std::vector<Scalar> solution(std::size_t count) const {
    std::vector<Scalar> y(rhs_.begin(), rhs_.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t j = y.size(); j-- > 0;) {
      y[j] = divided(y[j], real_part(columns_[j][j]));
      for (std::size_t i = 0; i < j; ++i) y[i] -= columns_[j][i] * y[j];
    }
    return y;
  }

 private:
  /// The unitary map that takes (c, s) to (1, 0).
  struct Rotation {
    Scalar c, s;
    void apply(Scalar& top, Scalar& bottom) const {
      const Scalar new_top = conjugate(c) * top + conjugate(s) * bottom;
      bottom = c * bottom - s * top;
      top = new_top;
    }
  };

  std::vector<std::vector<Scalar>> columns_;  // of the triangular factor
  std::vector<Rotation> rotations_;
  std::vector<Scalar> rhs_{Scalar(1)};
  std::vector<Real> residuals_{1};  // by the number of columns
  Real largest_ = 0;
};

}  // namespace seidel::detail
