// The system as rank 0 holds it, from reading it to judging its solution.
#pragma once

#include "programs/seidel_solve/default_rhs.hpp"
#include "programs/seidel_solve/hermitian.hpp"
#include "programs/seidel_solve/inputs.hpp"
#include "programs/seidel_solve/judge.hpp"
#include "trilinos.hpp"

/// Plain data, for a broadcast.
struct Assessment {
  seidel::detail::Residuals residuals;
  bool has_even_rows = true;
};

/// Empty on the other ranks.
struct WholeSystem {
  using Space = trilinos::Space;

  trilinos::Whole A;
  trilinos::WholeVector x, b;
  std::string rhs;
  int sign = 0;  // of a matrix that may be definite

  void load(const Arguments& arguments) {
    const Inputs inputs(arguments);
    if (inputs.is_complex()) throw seidel::Error("the input is complex; only seidel_solve takes that");
    A = inputs.matrix ? inputs.matrix->sparse(Space()) : seidel::model_problem(Space(), arguments.matrix);
    require_square(arguments.matrix, A);
    x = inputs.x0 ? read_vector<double>(Space(), *inputs.x0, arguments.x0, A.num_rows)
                  : trilinos::WholeVector("x", A.num_rows);
    rhs = arguments.rhs;
    if (inputs.rhs) {
      b = read_vector<double>(Space(), *inputs.rhs, arguments.rhs, A.num_rows);
    } else {
      std::tie(b, rhs) = default_rhs(Space(), A);
    }
    sign = inputs.matrix ? definite_sign(A) : 1;
  }

  Assessment assess(double tolerance) const {
    const Space space;
    const Judge judge(space, A, b, tolerance);
    if (judge.meter.b_norm > 0) return {judge.meter.measure(x), judge.system.row_scales.are_even()};
    const double size = seidel::residual_norm(space, A, x, b);
    return {{{size}, {size}, size}};
  }

  /// The same equations, negated, for Belos' CG.
  WholeSystem negated() const {
    const trilinos::WholeVector divisors("divisors", A.num_rows);
    Kokkos::deep_copy(divisors, -1);
    return divided_by(divisors);
  }

  /// The same equations, each over its scale, so that Belos' plain residual is the scaled one.
  WholeSystem with_scaled_rows(double tolerance) const {
    const Space space;
    const Judge judge(space, A, b, tolerance);
    judge.meter.measure(x);
    return divided_by(judge.meter.scales);
  }

  WholeSystem divided_by(const trilinos::WholeVector& divisors) const {
    const trilinos::WholeVector values("values", A.values.size()), new_b("b", A.num_rows);
    const auto matrix = A;
    seidel::detail::for_each(
        Space(), "seidel_solve_mpi::divide_rows", A.num_rows, KOKKOS_LAMBDA(std::int64_t i) {
          for (int k = matrix.row_map(i); k < matrix.row_map(i + 1); ++k)
            values(k) = matrix.values(k) / divisors(i);
        });
    seidel::detail::divide_entries(Space(), new_b, b, divisors);
    return {{A.num_rows, A.num_cols, A.row_map, A.entries, values}, x, new_b};
  }
};
