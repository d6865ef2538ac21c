#pragma once

#include <cmath>
#include <iomanip>
#include <seidel/seidel.hpp>
#include <sstream>
#include <string>
#include "default_rhs.hpp"
#include "hermitian.hpp"
#include "judge.hpp"
#include "multigrid_options.hpp"
#include "run.hpp"

/// One run of seidel_solve in one scalar type.
template <class Scalar>
class Job {
 public:
  Job(const Arguments& arguments, Progress& progress) : arguments_(arguments), progress_(progress) {}

  Report run(Inputs inputs) {
    load(std::move(inputs));
    if (multigrid_options_) {
      set_up_multigrid(*multigrid_options_);
    } else {
      set_up(arguments_.smoother);
    }
    const bool tries_cg = begins_with_cg();
    if (!arguments_.write_graph.empty() && !tries_cg)
      throw seidel::Error("--write-graph: only CG's iteration is a program, and this run does not use CG");
    if (arguments_.solver == "none") {
      only_sweep();
    } else {
      solve(tries_cg);
    }
    if (!arguments_.write_order.empty()) write_order();
    if (!arguments_.write_x.empty()) {
      progress_.now("writing " + arguments_.write_x);
      seidel::write_matrix_market(space_, arguments_.write_x, x_);
    }
    return report_;
  }

 private:
  using Space = Kokkos::DefaultExecutionSpace;
  using Vector = Kokkos::View<Scalar*, Space::memory_space>;
  using Columns = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Space::memory_space>;
  using Multigrid = seidel::Multigrid<Scalar>;

  static constexpr int many_iterations = 100;

  void load(Inputs inputs) {
    is_model_ = !inputs.matrix;
    progress_.now((is_model_ ? "building " : "parsing ") + arguments_.matrix);
    A_ = inputs.matrix ? inputs.matrix->sparse<Scalar>(space_)
                       : seidel::model_problem<Scalar>(space_, arguments_.matrix);
    if (arguments_.solver != "none") require_square(arguments_.matrix, A_);
    x_ = inputs.x0 ? read_vector<Scalar>(space_, *inputs.x0, arguments_.x0, A_.num_cols)
                   : Vector("x", A_.num_cols);
    if (inputs.rhs) b_ = read_vector<Scalar>(space_, *inputs.rhs, arguments_.rhs, A_.num_rows);
    report_.rhs = arguments_.rhs;
    if (!inputs.rhs) std::tie(b_, report_.rhs) = default_rhs(space_, A_);
    if (inputs.null_vectors) {
      null_vectors_ =
          read_columns<Scalar>(space_, *inputs.null_vectors, arguments_.null_vectors, A_.num_rows);
    } else {
      null_vectors_ = Columns("null vectors", A_.num_rows, arguments_.null_vectors.empty() ? 0 : 1);
      Kokkos::deep_copy(space_, null_vectors_, Scalar(1));
    }
    if (arguments_.uses_multigrid())
      multigrid_options_ = multigrid_options<Scalar>(space_, arguments_, inputs, A_.num_rows);

    report_.matrix = arguments_.matrix;
    report_.rows = A_.num_rows;
    report_.nonzeros = static_cast<std::int64_t>(A_.values.size());
    report_.is_complex = inputs.is_complex();
    report_.backend = Space::name();
    report_.concurrency = space_.concurrency();
  }

  void set_up(const std::map<std::string, std::string>& keys) {
    progress_.now("setting up the smoother");
    space_.fence();
    const Kokkos::Timer timer;
    smoother_ = seidel::AnySmoother<Scalar>(space_, A_, keys);
    report_.setup_seconds += timer.seconds();
    // The automatic order's tiles are large clusters, whose colors have several levels each. One tile is
    // natural.
    const auto block_size = keys.find("block_size");
    const bool has_blocks = block_size != keys.end() && std::stod(block_size->second) > 1;
    const bool is_tiled = smoother_.num_levels() > smoother_.num_colors() && !has_blocks;
    const char* const chosen = !is_tiled ? "multicolor" : smoother_.num_colors() == 1 ? "natural" : "cluster";
    report_.method = keys.at("method") == "auto" ? chosen : keys.at("method");
    report_.levels = smoother_.num_levels();
    report_.colors = smoother_.num_colors();
    report_.long_rows = smoother_.num_long_rows();
    report_.smoother_bytes = smoother_.bytes();
  }

  void set_up_multigrid(const typename Multigrid::Options& options) {
    progress_.now("building the levels");
    space_.fence();
    const Kokkos::Timer timer;
    multigrid_ = Multigrid(space_, A_, options);
    report_.setup_seconds = timer.seconds();
    report_.method = arguments_.method;
    report_.levels = multigrid_.num_levels();
    report_.smoother_bytes = multigrid_.bytes();
    report_.hierarchy = multigrid_.impl_driver().plans();
    report_.warning = multigrid_.warning();
  }

  void write_order() const {
    const Kokkos::View<int*, Kokkos::HostSpace> order("order", A_.num_rows);
    Kokkos::deep_copy(order, smoother_.order());
    for (int p = 0; p < A_.num_rows; ++p) ++order(p);
    seidel::write_matrix_market(Kokkos::DefaultHostExecutionSpace(), arguments_.write_order, order);
  }

  double relative_residual() const {
    const double b_norm = seidel::norm2(space_, b_);
    return seidel::residual_norm(space_, A_, x_, b_) / (b_norm > 0 ? b_norm : 1);
  }

  void only_sweep() {
    progress_.now("sweeping");
    const Vector x0("x0", x_.size());
    Kokkos::deep_copy(space_, x0, x_);
    space_.fence();
    const Kokkos::Timer timer;
    smoother_.apply(space_, x_, b_);
    space_.fence();
    report_.solve_seconds = timer.seconds();
    report_.solver = "none";
    report_.iterations = arguments_.sweeps;
    report_.relative_residual = relative_residual();
    report_.converged = report_.relative_residual <= arguments_.tolerance;
    report_.succeeded = std::isfinite(seidel::norm2(space_, x_));
    if (report_.succeeded) report_.warning = warning_about_sweeps(space_, A_, b_, x0, x_);
    report_.message = report_.succeeded ? swept(report_.warning) : "diverged: x overflowed";
  }

  /// Goes on from x, with the iterations that are left.
  seidel::SolveResult solve_with(const std::string& solver) {
    report_.solver = solver;
    progress_.now("starting " + solver);
    seidel::SolveOptions options;
    options.tolerance = arguments_.tolerance;
    options.max_iterations = arguments_.max_iterations - report_.iterations;
    options.monitor = [&](int iteration, double estimate) {
      std::ostringstream text;
      text << solver << " iteration " << iteration << ", residual about " << std::setprecision(2) << estimate;
      progress_.now(text.str());
    };
    if (solver == "cg" && !arguments_.write_graph.empty()) {
      options.show_program = [&](const std::string& /*listing*/, const std::string& graph) {
        seidel::detail::OutputFile file(arguments_.write_graph);
        file.write(graph);
        file.commit();
      };
    }
    const Kokkos::Timer timer;
    const auto run_with = [&](const auto& preconditioner) {
      return solver == "cg" ? seidel::cg(space_, x_, A_, b_, preconditioner, options, null_vectors_)
                            : seidel::gmres(space_, x_, A_, b_, preconditioner, options, null_vectors_);
    };
    seidel::SolveResult result = multigrid_options_ ? run_with(multigrid_) : run_with(smoother_);
    report_.solve_seconds += timer.seconds();
    report_.iterations += result.iterations;
    return result;
  }

  bool begins_with_cg() const {
    if (arguments_.solver != "auto") return arguments_.solver == "cg";
    return (multigrid_options_ || smoother_.is_symmetric()) && arguments_.omega < 2 &&
           (is_model_ || definite_sign(A_) != 0);
  }

  /// Follows the solvers' advice, as far as the user has left the choice open.
  void solve(bool tries_cg) {
    using seidel::SolveStatus;
    const bool may_use_gmres = arguments_.solver != "cg";
    std::string before, failure;
    seidel::SolveResult result = solve_with(tries_cg ? "cg" : "gmres");
    if (tries_cg && may_use_gmres &&
        (result.status == SolveStatus::breakdown || result.status == SolveStatus::diverged)) {
      before = " (CG had broken down after " + std::to_string(report_.iterations) + " earlier ones)";
      result = solve_with("gmres");
    }
    for (const std::string diagonal : {"plain", "l1"}) {
      const bool advises_jacobi =
          result.status != SolveStatus::max_iterations && result.message.find("Jacobi") != std::string::npos;
      if (!(advises_jacobi || result.status == SolveStatus::diverged) || !may_use_gmres ||
          arguments_.chose_smoother)
        break;
      if (diagonal == "plain") failure = result.status == SolveStatus::diverged ? "blew up" : "stalled";
      before = seidel::detail::concat(" (the Gauss-Seidel sweep ", failure, ", so Jacobi took over with its ",
                                      diagonal, " diagonal after ", report_.iterations, " earlier ones)");
      set_up({{"method", "jacobi"}, {"diagonal", diagonal}});
      result = solve_with("gmres");
    }
    report_.relative_residual = result.relative_residual;
    report_.converged = report_.succeeded = result.converged();
    report_.message = result.message + before;
    const bool is_only_slow = result.converged() || result.status == SolveStatus::max_iterations;
    if (!multigrid_options_ && report_.solver == "cg" && is_only_slow &&
        report_.iterations >= many_iterations)
      report_.hint = "--method multigrid may need far fewer iterations";
    if (multigrid_options_ && !report_.converged && !report_.warning.empty())
      report_.hint = "multigrid does not suit this matrix, so leave out --method";
  }

  const Arguments& arguments_;
  Progress& progress_;
  Space space_;
  bool is_model_ = false;
  seidel::CsrMatrix<Scalar> A_;
  Vector x_, b_;
  Columns null_vectors_;
  seidel::AnySmoother<Scalar> smoother_;
  std::optional<typename Multigrid::Options> multigrid_options_;  // if that is the method
  Multigrid multigrid_;
  Report report_;
};
