// What is measured on one matrix. Each measurement checks its result.
#pragma once

#include <seidel/smoother/any_smoother.hpp>
#include <seidel/solver/cg.hpp>
#include <seidel/sparse/residual_norm.hpp>
#include "baseline_spmv.hpp"
#include "guards.hpp"
#include "kokkos_kernels_peers.hpp"
#include "peak_memory.hpp"
#include "sequential.hpp"
#include "textbook_cg.hpp"
#ifdef KOKKOS_ENABLE_CUDA
#include "triangular_solves.hpp"
#endif

/// Times are in milliseconds. What does not apply is 0.
struct Figures {
  double time = 0;
  double bytes = 0;  // that one run must move
  double colors = 0, iterations = 0, setup = 0, solve = 0;
  double memory = 0, peak = 0;  // kept, and in setup; over that of the CRS arrays
  double spmv_time = 0;         // where it was timed in turns with this
  std::string remark;
};

inline Figures measure_triad() {
  const std::int64_t n = std::int64_t{1} << (runs_on_host ? 24 : 27);
  const Vector a("a", n), b = random_vector(n, 1), c = random_vector(n, 2);
  const auto triad = KOKKOS_LAMBDA(std::int64_t i) { a(i) = b(i) + 2 * c(i); };
  const double time =
      median_milliseconds([&] { Kokkos::parallel_for("triad", Kokkos::RangePolicy<Space>(0, n), triad); });
  const auto last = [&](const Vector& v) { return seidel::detail::read_element(Space(), v, n - 1); };
  if (last(a) != last(b) + 2 * last(c)) throw seidel::Error("the triad is wrong");
  return {time, 24.0 * static_cast<double>(n)};
}

class Workload {
 public:
  explicit Workload(const std::string& matrix)
      : name(matrix),
        A_(matrix_named(matrix)),
        b_(random_vector(A_.num_rows, 1)),
        x_("x", A_.num_rows),
        product_("A b", A_.num_rows),
        multiply_(::baseline_spmv(A_)),
        spmv_time_(median_milliseconds([&] { multiply_(product_, b_); })) {}

  const std::string name;

  double spmv_time() const { return spmv_time_; }
  Figures baseline_spmv() const { return {spmv_time_, crs_bytes() + vector_bytes(2)}; }

  Figures seidel_spmv() const {
    const double time = median_milliseconds([&] { seidel::spmv(space_, x_, A_, b_); });
    require_close("Seidel's SpMV", x_, product_);
    return {time, crs_bytes() + vector_bytes(2)};
  }

  Figures from_zero(const std::string& method) {
    // The first setup also loads the kernels, which the timed ones should not pay for.
    clear();
    const double peak = peak_bytes([&] { build(method); });
    const double setup = median_of_three([&] { clear(); }, [&] { build(method); });
    Figures figures = solve([&](const Vector& z, const Vector& r) { smoother_.precondition(space_, z, r); },
                            [&] {
                              seidel::SolveOptions options;
                              options.max_iterations = max_iterations;
                              Kokkos::deep_copy(space_, x_, 0.0);
                              return seidel::cg(space_, x_, A_, b_, smoother_, options).iterations;
                            });
    check_sweeps();
    figures.setup = setup;
    figures.colors = static_cast<double>(smoother_.num_colors());
    figures.memory = static_cast<double>(smoother_.bytes()) / crs_bytes();
    figures.peak = peak / crs_bytes();
    figures.bytes = sweep_bytes();
    figures.remark += std::to_string(smoother_.num_levels()) + " levels";
    return figures;
  }

  Figures from_x(const std::string& method) {
    build(method);
    Figures figures = beside_spmv([&] { smoother_.apply(space_, x_, b_); });
    check_sweeps();
    return figures;
  }

  Figures update_values(const std::string& method) {
    build(method);
    const double time = median_milliseconds([&] { smoother_.update_values(space_, A_); });
    check_sweeps();
    return {time};
  }

  Figures eight_columns(const std::string& method) {
    build(method);
    const Kokkos::View<double**, Kokkos::LayoutLeft, Space> z("z", A_.num_rows, 8), r("r", A_.num_rows, 8);
    for (int j = 0; j < 8; ++j)
      Kokkos::deep_copy(Kokkos::subview(r, Kokkos::ALL, j), random_vector(A_.num_rows, 8 - j));
    const double time = median_milliseconds([&] { smoother_.precondition(space_, z, r); });
    smoother_.precondition(space_, x_, b_);
    require_close("the last of eight columns", Kokkos::subview(z, Kokkos::ALL, 7), x_);
    return {time};
  }

  Figures sequential() const {
    Sequential host(A_, b_);
    return {median_milliseconds([&] { host.sweep([](std::int64_t k) { return static_cast<int>(k); }); })};
  }

#ifdef KOKKOS_ENABLE_CUDA
  Figures triangular_solves() const {
    const double time = time_triangular_solves(x_, A_, b_);
    Sequential expected(A_, b_);
    for (int row = 0; row < A_.num_rows; ++row) expected.relax(row);
    require_close("cuSPARSE's triangular solve", x_, expected.x());
    return {time};
  }
#endif

  Figures peer(const Peer& peer) const {
    if (!peer.takes_long_rows && has_dense_rows()) {
      Figures none;
      none.remark = "not run: long rows";
      return none;
    }
    Precondition precondition;
    const double setup =
        median_of_three([&] { precondition = nullptr; },
                        [&] { precondition = peer.set_up(A_.row_map, A_.entries, A_.values); });
    Figures figures = solve(
        precondition, [&] { return textbook_cg(x_, multiply_, b_, precondition, 1e-8, max_iterations); });
    figures.setup = setup;
    return figures;
  }

  /// CG's iterations are limited to this. With 0 there is no solve, and so no check of a peer.
  int max_iterations = 2000;

 private:
  bool has_dense_rows() const {
    const seidel::detail::IsDense<seidel::CsrMatrix<>> is_dense{A_.row_map, 10000};
    return seidel::detail::find_first(space_, "find a dense row", A_.num_rows, is_dense) < A_.num_rows;
  }

  double vector_bytes(int count) const { return 8.0 * count * static_cast<double>(A_.num_rows); }
  double crs_bytes() const { return static_cast<double>(12 * A_.values.size() + 4 * A_.row_map.size()); }

  /// A lower bound: each stored entry once, and each vector once for each half that needs it.
  double sweep_bytes() const {
    const auto& engine = smoother_.impl_engine();
    if (engine.splitting_of(seidel::detail::fingerprint(space_, A_)) != seidel::detail::Splitting::sor)
      return 0;
    using seidel::detail::bytes_of;
    const auto& layout = engine.layout();
    const auto& values = engine.matrix().values;
    std::size_t bytes = bytes_of(layout.long_rows.columns, values.long_rows);
    for (const int side : {0, 1}) {
      bytes += bytes_of(layout.triangle[side].offsets, layout.triangle[side].columns, values.full[side],
                        layout.order, values.diagonal_inverses);
    }
    return static_cast<double>(bytes) + vector_bytes(5);
  }

  void clear() {
    method_.clear();
    smoother_ = {};
  }

  void build(const std::string& method) {
    if (method == method_) return;
    clear();
    smoother_ = seidel::AnySmoother<>(space_, A_, "method=" + method);
    method_ = method;
  }

  void check_sweeps() const {
    Sequential expected(A_, b_);
    const auto order = on_host(smoother_.order());
    for (const bool is_first : {true, false}) {
      if (is_first) smoother_.precondition(space_, x_, b_);
      if (!is_first) smoother_.apply(space_, x_, b_);
      if (method_ == "two-stage") {
        expected.sweep_in_two_stages();
      } else {
        expected.sweep(order);
      }
      require_close("Seidel's " + method_ + " sweep from " + (is_first ? "zero" : "x"), x_, expected.x());
    }
  }

  /// A shared CPU's speed drifts, so a ratio needs its two times from the same moments.
  Figures beside_spmv(const std::function<void()>& work) const {
    const auto fenced = [&](const std::function<void()>& run) {
      return [this, run] {
        run();
        space_.fence();
      };
    };
    if (!runs_on_host) return {median_milliseconds(work)};
    const auto times = median_milliseconds_in_turns({fenced(work), fenced([&] { multiply_(product_, b_); })});
    Figures figures{times[0]};
    figures.spmv_time = times[1];
    return figures;
  }

  /// The solve, judged by its true residual, is also the check of a peer's sweep.
  Figures solve(const Precondition& precondition, const std::function<int()>& run_cg) const {
    Figures figures = beside_spmv([&] { precondition(x_, b_); });
    if (max_iterations == 0) return figures;
    const auto time_cg = [&] { return milliseconds([&] { figures.iterations = run_cg(); }); };
    figures.solve = time_cg();
    if (figures.solve < 1000) figures.solve = time_cg();  // without the loading of its kernels
    if (seidel::residual_norm(space_, A_, x_, b_) <= 1.1e-8 * seidel::norm2(space_, b_)) return figures;
    figures.solve = 0;
    figures.remark = "CG did not converge; ";
    return figures;
  }

  Space space_;
  seidel::CsrMatrix<> A_;
  Vector b_, x_, product_;
  Operator multiply_;
  double spmv_time_;
  std::string method_;
  seidel::AnySmoother<> smoother_;
};
