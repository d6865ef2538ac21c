// Plain sweeps on the host, to check the timed ones against.
#pragma once

#include <seidel/sparse/csr.hpp>
#include <vector>
#include "checks.hpp"

/// Starts from x = 0. Its sweeps are symmetric.
class Sequential {
 public:
  using HostVector = Kokkos::View<double*, Kokkos::HostSpace>;

  Sequential(const seidel::CsrMatrix<>& A, const Vector& b)
      : A_(matrix_on_host(A)), b_(on_host(b)), x_("expected", A.num_rows), inverses_("inverses", A.num_rows) {
    for (int row = 0; row < A_.num_rows; ++row)
      inverses_(row) = 1 / times(row, [&](int j) { return j == row ? 1 : 0; });
  }

  const HostVector& x() const { return x_; }

  void relax(int row) { x_(row) += scaled_residual(row); }

  template <class Order>
  void sweep(const Order& order) {
    for (std::int64_t k = 0; k < A_.num_rows; ++k) relax(order(k));
    for (std::int64_t k = A_.num_rows - 1; k >= 0; --k) relax(order(k));
  }

  /// With one inner step.
  void sweep_in_two_stages() {
    std::vector<double> t(A_.num_rows);
    for (const bool is_forward : {true, false}) {
      for (int row = 0; row < A_.num_rows; ++row) t[row] = scaled_residual(row);
      for (int row = 0; row < A_.num_rows; ++row) {
        const auto behind = [&](int j) { return (is_forward ? j < row : j > row) ? t[j] : 0; };
        x_(row) += t[row] - times(row, behind) * inverses_(row);
      }
    }
  }

 private:
  template <class X>
  double times(int row, const X& x) const {
    double sum = 0;
    for (int k = A_.row_map(row); k < A_.row_map(row + 1); ++k) sum += A_.values(k) * x(A_.entries(k));
    return sum;
  }

  double scaled_residual(int row) const { return (b_(row) - times(row, x_)) * inverses_(row); }

  seidel::CsrMatrix<double, int, int, Kokkos::HostSpace> A_;
  HostVector b_, x_, inverses_;
};
