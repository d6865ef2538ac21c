// An iteration of CG with a V-cycle, as one program.
#pragma once

#include <seidel/program/program.hpp>
#include "levels.hpp"
#include "prebuilt/smoothers.hpp"

class SeidelIteration {
 public:
  using Program = seidel::program::Program<>;

  SeidelIteration(const std::vector<Level>& levels, const std::string& smoother, const Vector& x,
                  const Vector& r)
      : program(Space(), state(levels)) {
    smoothers_.reserve(levels.size());
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const std::string level = std::to_string(k);
      program.bind("M" + level, smoothers_.emplace_back(Space(), levels[k].A, smoother));
      if (k + 1 == levels.size()) break;
      const Injection injection = levels[k].injection;
      program.bind("RA" + level, levels[k].injected);
      program.bind("R" + level, [injection](const Space& /*space*/, const Program::Output& coarse,
                                            const Program::Input& fine) {
        restrict_to(coarse.data(), injection, fine.data());
      });
      program.bind("P" + level, [injection](const Space& /*space*/, const Program::Output& fine,
                                            const Program::Input& coarse) {
        prolong_to(fine.data(), injection, coarse.data());
      });
    }
    program.bind("x", x);
    program.bind("r", r);
    program.bind("p", Vector("p", x.size()));
    program.bind("Ap", Vector("Ap", x.size()));
    program.set("rho", 0);
  }

  /// Returns the new residual's norm.
  double operator()() {
    program.run(Space());
    return program.get(Space(), "norm");
  }

  Program program;

 private:
  using Expression = seidel::program::Expression;

  static seidel::program::Step state(const std::vector<Level>& levels) {
    seidel::program::Step step;
    const auto n = levels[0].A.num_rows;
    const Expression x = step.vector("x", n), r = step.vector("r", n), p = step.vector("p", n),
                     Ap = step.vector("Ap", n);
    const Expression rho = step.scalar("rho");

    const auto [z, Az] = v_cycle(step, levels, r);
    const Expression beta = if_positive(rho, dot(r, z) / rho);
    const Expression new_p = z + beta * p, new_Ap = Az + beta * Ap;
    const Expression alpha = if_positive(dot(r, z), dot(r, z) / dot(new_p, new_Ap));
    step.assign(p, new_p);
    step.assign(Ap, new_Ap);
    step.assign(rho, dot(r, z));
    step.assign(x, x + alpha * new_p);
    step.assign(r, r - alpha * new_Ap);
    step.assign(step.scalar("norm"), norm2(r - alpha * new_Ap));
    return step;
  }

  /// The cycle's result z, and A z, which the last sweep's residual gives for half a product.
  static std::pair<Expression, Expression> v_cycle(seidel::program::Step& step,
                                                   const std::vector<Level>& levels, const Expression& r) {
    const seidel::program::OperatorTraits transfer{/*batches*/ false};
    std::vector<seidel::program::Operator> M;
    std::vector<Expression> b{r};
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const std::string level = std::to_string(k);
      const auto n = levels[k].A.num_rows;
      M.push_back(step.smoother("M" + level, n, n));
      if (k + 1 == levels.size()) break;
      b.push_back(step.function("R" + level, n / 8, n, transfer)(b[k]) -
                  step.matrix("RA" + level, n / 8, n)(M[k](b[k])));
    }
    Expression z = M.back()(b.back());
    for (std::size_t k = levels.size() - 1; k-- > 0;) {
      const auto n = levels[k].A.num_rows;
      z = M[k].apply(M[k](b[k]) + step.function("P" + std::to_string(k), n, n / 8, transfer)(z), b[k]);
    }
    return {z, r - M[0].residual(z)};
  }

  std::vector<seidel::AnySmoother<>> smoothers_;
};
