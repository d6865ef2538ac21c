#include "peers.hpp"

#ifdef SEIDEL_HAS_AMGCL
#define AMGCL_NO_BOOST
#include <amgcl/adapter/crs_tuple.hpp>
#include <amgcl/amg.hpp>
#include <amgcl/coarsening/smoothed_aggregation.hpp>
#include <amgcl/make_solver.hpp>
#include <amgcl/relaxation/chebyshev.hpp>
#include <amgcl/relaxation/gauss_seidel.hpp>
#include <amgcl/relaxation/spai0.hpp>
#include <amgcl/solver/cg.hpp>
#include <chrono>

namespace aggregation {
namespace {

template <template <class> class Smoother>
Outcome solve(const HostSystem& system, float threshold) {
  using Backend = amgcl::backend::builtin<double>;
  using Solver = amgcl::make_solver<amgcl::amg<Backend, amgcl::coarsening::smoothed_aggregation, Smoother>,
                                    amgcl::solver::cg<Backend>>;
  using Clock = std::chrono::steady_clock;
  typename Solver::params options;
  options.solver.tol = tolerance;
  options.solver.maxiter = 200;
  options.precond.coarse_enough = 600;
  options.precond.coarsening.aggr.eps_strong = threshold;
  if (!system.rigid_motions.empty()) {
    options.precond.coarsening.aggr.block_size = system.block_size;
    options.precond.coarsening.nullspace.cols = 6;
    options.precond.coarsening.nullspace.B = system.rigid_motions;
  }
  Outcome outcome;
  outcome.x.resize(system.b.size());
  const int rows = system.rows();
  const auto start = Clock::now();
  const Solver solver(std::tie(rows, system.row_map, system.entries, system.values), options);
  const auto ready = Clock::now();
  outcome.iterations = static_cast<int>(std::get<0>(solver(system.b, outcome.x)));
  outcome.solve = std::chrono::duration<double, std::milli>(Clock::now() - ready).count();
  outcome.setup = std::chrono::duration<double, std::milli>(ready - start).count();
  return outcome;
}

}  // namespace

std::vector<Contender> amgcl_contenders(const HostSystem& system) {
  using amgcl::relaxation::chebyshev;
  using amgcl::relaxation::gauss_seidel;
  using amgcl::relaxation::spai0;
  // With SPAI-0, the default, CG does not converge on elasticity.
  const auto usual = system.rigid_motions.empty() ? solve<spai0> : solve<chebyshev>;
  const std::string name = system.rigid_motions.empty() ? "AMGCL, SPAI-0" : "AMGCL, Chebyshev";
  return {{name, [&system, usual] { return usual(system, 0.08F); }},
          {name + ", all links strong", [&system, usual] { return usual(system, 0); }},
          {"AMGCL, Gauss-Seidel", [&] { return solve<gauss_seidel>(system, 0.08F); }},
          {"AMGCL, Gauss-Seidel, all links strong", [&] { return solve<gauss_seidel>(system, 0); }}};
}

}  // namespace aggregation
#else
namespace aggregation {

std::vector<Contender> amgcl_contenders(const HostSystem& /*system*/) { return {}; }

}  // namespace aggregation
#endif
