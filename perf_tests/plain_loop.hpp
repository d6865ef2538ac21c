// The Gauss-Seidel loop that a user would write: a contender, and in long double the judge of the others.
#pragma once

#include <vector>
#include "checks.hpp"

/// Rows without a diagonal are skipped.
template <class Real>
class PlainLoop {
 public:
  PlainLoop(const seidel::CsrMatrix<>& A, const Vector& b)
      : x(A.num_rows), A_(matrix_on_host(A)), b_(on_host(b)), inverses_(A.num_rows) {
    for (int row = 0; row < A_.num_rows; ++row) {
      Real diagonal = 0;
      for (int k = A_.row_map(row); k < A_.row_map(row + 1); ++k)
        diagonal += A_.entries(k) == row ? A_.values(k) : 0;
      inverses_[row] = diagonal == 0 ? 0 : 1 / diagonal;
    }
  }

  std::vector<Real> x;

  template <class Order>
  void sweep_symmetrically(const Order& order) {
    for (int k = 0; k < A_.num_rows; ++k) relax(order(k));
    for (int k = static_cast<int>(A_.num_rows) - 1; k >= 0; --k) relax(order(k));
  }

 private:
  void relax(int row) {
    Real sum = b_(row);
    for (int k = A_.row_map(row); k < A_.row_map(row + 1); ++k) sum -= A_.values(k) * x[A_.entries(k)];
    x[row] += inverses_[row] * sum;
  }

  seidel::CsrMatrix<double, int, int, Kokkos::HostSpace> A_;
  Kokkos::View<const double*, Kokkos::HostSpace> b_;
  std::vector<Real> inverses_;
};

/// Checks a sweep from zero and a second from its result. Far from diagonal dominance, a sweep may stray from
/// the one in long double as far as a loop in double does, and a loop that overflows judges nothing. Returns
/// whether the sweep from zero was judged.
template <class Smoother>
bool check_against_plain_loop(const Smoother& smoother, const seidel::CsrMatrix<>& A, const Vector& b) {
  const Vector x("x", A.num_rows);
  const auto order = on_host(smoother.order());
  PlainLoop<long double> exact(A, b);
  PlainLoop<double> rounded(A, b);
  Kokkos::deep_copy(x, std::nan(""));
  for (const bool is_first : {true, false}) {
    is_first ? smoother.precondition(Space(), x, b) : smoother.apply(Space(), x, b);
    exact.sweep_symmetrically(order);
    rounded.sweep_symmetrically(order);
    long double allowed = 0;
    for (int row = 0; row < A.num_rows; ++row) {
      if (!std::isfinite(rounded.x[row])) return !is_first;
      allowed =
          std::max(allowed, 1e-12 * std::abs(exact.x[row]) + 1000 * std::abs(rounded.x[row] - exact.x[row]));
    }
    const auto actual = on_host(x);
    for (int row = 0; row < A.num_rows; ++row) {
      const bool is_close = std::abs(actual(row) - exact.x[row]) <= allowed;
      if (!is_close)
        throw seidel::Error(std::string("the sweep from ") + (is_first ? "zero" : "x") + " is wrong in row " +
                            std::to_string(row));
    }
  }
  return true;
}
