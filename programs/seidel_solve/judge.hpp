// The solvers' stopping test, for an x that they did not compute.
#pragma once

#include <seidel/solver/detail/findings.hpp>
#include <seidel/solver/detail/residual_meter.hpp>
#include <seidel/solver/options.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include <string>

template <class Space, class Matrix>
struct Judge {
  using System = seidel::detail::System<Space, Matrix>;

  Judge(const Space& space, const Matrix& A, const typename System::Vector& b,
        double tolerance = seidel::SolveOptions{}.tolerance)
      : system(space, A), meter(system, b, tolerance) {}
  Judge(const Judge&) = delete;

  const System system;
  const seidel::detail::ResidualMeter<System> meter;
};

/// Empty unless the residual has grown, in the plain norm and with each row over its scale, by more than the
/// first sweeps on a good matrix can make it.
template <class Space, class Matrix, class Vector>
std::string warning_about_sweeps(const Space& space, const Matrix& A, const Vector& b, const Vector& x0,
                                 const Vector& x) {
  const auto plain = [&](const Vector& at) { return seidel::residual_norm(space, A, at, b); };
  double growth = plain(x) / std::max(plain(x0), seidel::norm2(space, b));
  if (growth > 100 && A.num_rows == A.num_cols) {
    const Judge judge(space, A, b);
    if (judge.meter.b_norm > 0 &&
        judge.meter.measure(x).scaled.size <= 100 * std::max(1.0, judge.meter.measure(x0).scaled.size))
      growth = 1;
  }
  if (!(growth > 100)) return "";
  return "the sweeps blew up: the residual grew " + seidel::detail::rounded(growth) +
         " times. They need not converge by themselves unless the matrix is definite or diagonally dominant; "
         "try --solver auto";
}

inline std::string swept(const std::string& warning) {
  return warning.empty() ? "swept" : "warning: " + warning;
}
