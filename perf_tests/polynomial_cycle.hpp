// The peer of Multigrid: a V(1,1) cycle with a polynomial smoother, written on the baseline SpMV with one
// fused vector update for each step.
#pragma once

#include <seidel/smoother/any_smoother.hpp>
#include <seidel/solver/detail/vector_updates.hpp>
#include "baseline_spmv.hpp"

struct GivenLevel {
  seidel::CsrMatrix<> A, P, R;  // the last has only A
};

/// l1-Jacobi without a ratio, and else Chebyshev.
struct Polynomial {
  int steps;
  double ratio;

  std::string name() const {
    return ratio == 0 ? seidel::detail::concat("l1-Jacobi ", steps)
                      : seidel::detail::concat("Chebyshev ", steps, ", ratio ", ratio);
  }
};

inline std::vector<Polynomial> all_polynomials() {
  std::vector<Polynomial> all{{1, 0}, {2, 0}};
  for (const int degree : {1, 2, 3}) {
    for (const double ratio : {4, 10, 30}) all.push_back({degree, ratio});
  }
  return all;
}

/// `product` is A x, or empty for an x of zero. Only momentum needs the last `change`.
struct PeerStep {
  Vector x, b, product, inverses, change;
  double gain, momentum;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const bool from_zero = product.size() == 0;
    const double step = gain * inverses(i) * (b(i) - (from_zero ? 0 : product(i))) +
                        (momentum == 0 ? 0 : momentum * change(i));
    if (change.size() > 0) change(i) = step;
    x(i) = from_zero ? step : x(i) + step;
  }
};

struct PeerInverses {
  seidel::CsrMatrix<> A;
  Vector plain, l1;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    double diagonal = 0, sum = 0;
    for (int k = A.row_map(row); k < A.row_map(row + 1); ++k) {
      diagonal += A.entries(k) == row ? A.values(k) : 0;
      sum += seidel::detail::magnitude(A.values(k));
    }
    plain(row) = diagonal == 0 ? 0 : 1 / diagonal;
    l1(row) = diagonal == 0 ? 0 : 1 / sum;
  }
};

class PolynomialCycle {
 public:
  /// `inverse` is that of the last A.
  PolynomialCycle(const std::vector<GivenLevel>& given, const seidel::CsrMatrix<>& inverse)
      : solve_(baseline_spmv(inverse)) {
    seidel::ChebyshevOptions<> options;
    options.zero_diagonal = seidel::ZeroDiagonal::skip;
    for (const GivenLevel& level : given) {
      const auto vector = [&] { return Vector("peer", level.A.num_rows); };
      Stage& stage = stages_.emplace_back(
          Stage{{}, {}, {}, vector(), vector(), vector(), vector(), vector(), vector(), 0});
      if (&level == &given.back()) break;
      stage.A = baseline_spmv(level.A);
      stage.P = baseline_spmv(level.P);
      stage.R = baseline_spmv(level.R);
      stage.largest = seidel::Chebyshev(space_, level.A, options).max_eigenvalue();
      seidel::detail::for_each(space_, "peer inverses", level.A.num_rows,
                               PeerInverses{level.A, stage.inverses, stage.l1_inverses});
    }
  }

  const Operator& multiply() const { return stages_[0].A; }

  void precondition(const Polynomial& polynomial, const Vector& z, const Vector& r) {
    using seidel::detail::add_scaled;
    stages_[0].x = z;
    stages_[0].b = r;
    for (std::size_t k = 0; k + 1 < stages_.size(); ++k) {
      const Stage& fine = stages_[k];
      smooth(polynomial, fine, true);
      fine.A(fine.t, fine.x);
      add_scaled(space_, fine.t, fine.b, -1.0, fine.t);
      fine.R(stages_[k + 1].b, fine.t);
    }
    solve_(stages_.back().x, stages_.back().b);
    for (std::size_t k = stages_.size() - 1; k-- > 0;) {
      const Stage& fine = stages_[k];
      fine.P(fine.t, stages_[k + 1].x);
      add_scaled(space_, fine.x, fine.x, 1.0, fine.t);
      smooth(polynomial, fine, false);
    }
  }

 private:
  struct Stage {
    Operator A, P, R;
    Vector x, b, t, change, inverses, l1_inverses;
    double largest;
  };

  void smooth(const Polynomial& polynomial, const Stage& stage, bool from_zero) const {
    const bool is_jacobi = polynomial.ratio == 0;
    const double high = 1.1 * stage.largest, low = is_jacobi ? 0 : stage.largest / polynomial.ratio;
    const double center = (high + low) / 2, radius = (high - low) / 2;
    double rho = radius / center;
    for (int k = 0; k < polynomial.steps; ++k) {
      const bool is_zero = k == 0 && from_zero;
      if (!is_zero) stage.A(stage.t, stage.x);
      PeerStep step{stage.x,
                    stage.b,
                    is_zero ? Vector() : stage.t,
                    is_jacobi ? stage.l1_inverses : stage.inverses,
                    is_jacobi || polynomial.steps == 1 ? Vector() : stage.change,
                    is_jacobi ? 1 : 1 / center,
                    0};
      if (!is_jacobi && k > 0) {
        const double previous = std::exchange(rho, 1 / (2 * center / radius - rho));
        step.gain = 2 * rho / radius;
        step.momentum = rho * previous;
      }
      seidel::detail::for_each(space_, "peer step", static_cast<std::int64_t>(stage.x.size()), step);
    }
  }

  Space space_;
  Operator solve_;
  std::vector<Stage> stages_;
};
