// DILU and ILU(0). Solving with their factors is a symmetric Gauss-Seidel sweep from zero, in which the
// pivots stand for the diagonal. ILU(0) sweeps a second set of values on the same layout.
#pragma once

#include <seidel/smoother/detail/factorize.hpp>
#include <seidel/smoother/gauss_seidel.hpp>

namespace seidel::detail {

template <class Scalar, class Value>
struct AddCorrection {
  Columns<Scalar> x;
  PermutedVector<Value> correction;  // by row
  Scalar omega;
  bool from_zero;

  KOKKOS_FUNCTION void operator()(Index row) const {
    store_row(x, row, (from_zero ? Value{} : load_row<Value>(x, row)) + omega * correction(row));
  }
};

template <class Stored, Factorization kind, class OwnOptions>
class FactorMethod : public Method<Stored> {
  using Sweeps = GaussSeidelMethod<Stored>;
  using Sorted = SortedPattern<typename Stored::scalar_type, typename Stored::ordinal_type,
                               typename Stored::offset_type, typename Stored::memory_space>;

 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Csr = typename Stored::Csr;
  using Options = OwnOptions;

  static Options read_options(ParameterReader& reader, const std::string& /*key*/) {
    Options options;
    reader.read("ordering", options.ordering,
                {{"auto", Ordering::automatic},
                 {"multicolor", Ordering::multicolor},
                 {"natural", Ordering::natural},
                 {"cluster", Ordering::cluster}});
    read_order_keys(reader, options);
    reader.read("small_pivot", options.small_pivot,
                {{"error", SmallPivot::error}, {"shift", SmallPivot::shift}});
    reader.read("pivot_tolerance", options.pivot_tolerance);
    reader.read("pivot_shift", options.pivot_shift);
    read_storage(reader, options);
    return options;
  }

  static Options options_for(const char* call, Options options, Index matrix_block_size) {
    options.block_size = Sweeps::options_for(call, order_options(options), matrix_block_size).block_size;
    return options;
  }

  FactorMethod(const char* call, const Space& /*space*/, const Csr& /*A*/, const Options& options)
      : policy_(pivot_policy<real_t<Scalar>>(call, options)) {}

  Stored store(const char* call, const Space& space, const Csr& A, const Options& options) {
    Stored matrix = Sweeps::store(call, space, A, order_options(options));
    if (kind == Factorization::ilu0) {
      sorted_ = Sorted(space, *matrix.layout, A);
      factors_ = matrix.with_room_for_new_values(space);
    }
    return matrix;
  }

  void make_room_for_new_values(const Space& space) {
    if (kind == Factorization::ilu0) factors_ = factors_.with_room_for_new_values(space);
  }

  std::size_t bytes() const { return sorted_.bytes() + factors_.values.bytes(); }

  void check_sweep(const char* call, Direction direction, const Scalar& /*omega*/) const {
    refuse_direction(call, direction, "solves with both of its factors");
  }

  void set_values(const char* call, const Space& space, Stored& matrix, const Csr& A,
                  const typename Method<Stored>::Inverses& /*none*/, const typename Sweeps::Pool& pool) {
    const auto& layout = *matrix.layout;
    const Diagonal<Scalar> fresh{pool.vector(0), pool.vector(1), true, false};
    // DILU is chosen for its small memory, so it keeps no sorted rows.
    const Csr factors = factorize<kind, Stored>(
        call, space, layout, A, kind == Factorization::ilu0 ? sorted_ : Sorted(space, layout, A), policy_,
        fresh);
    if (kind == Factorization::ilu0) {
      if (matrix.values.are_rounded) check_single_range(call, space, factors, Rounded::off_diagonal);
      Sweeps::commit(call, space, factors_, factors, fresh);
    }
    Sweeps::commit(call, space, matrix, A, fresh);
  }

  template <class Value>
  struct Work {
    typename Sweeps::template Work<Value> sweeps;
    PermutedVector<Value> residual, correction;  // by row
  };

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {Sweeps::template make_work<Value>(space, layout, pool), pool.add_vector(space, layout),
            pool.add_vector(space, layout)};
  }

  /// Each step is x += omega * M^-1 (b - A x).
  template <class Value>
  void sweep(const StageRunner<Stored>& runner, const SweepArguments<Scalar>& given,
             const Work<Value>& work) const {
    static const std::string label = "seidel::Factors::correct";
    const Index rows = runner.layout.num_rows;
    const auto find_residual = [&](const Columns<Scalar>& residual) {
      gather(runner.space, runner.layout, work.sweeps.x, given.x);
      load_ghosts(runner.space, runner.layout, work.sweeps.x, given, given.start);
      store_residual(runner, 0, rows, residual, given.b, work.sweeps.x);
    };
    const Columns<Scalar> residual = as_columns<Scalar>(work.residual, rows, given.x.count);
    const Columns<Scalar> correction = as_columns<Scalar>(work.correction, rows, given.x.count);
    if (given.count == 0) load_x(runner.space, runner.layout, work.sweeps.x, given);
    for (int step = 0; step < given.count; ++step) {
      const bool from_zero = step == 0 && given.from_zero(),
                 is_direct = from_zero && given.omega == Scalar(1);
      if (!from_zero) find_residual(residual);
      Sweeps::sweep(
          StageRunner(runner.space, kind == Factorization::ilu0 ? factors_ : runner.matrix),
          {given.call, Start::from_zero, is_direct ? given.x : correction,
           from_zero ? given.b : residual.as_input(), std::nullopt, Direction::symmetric, 1, Scalar(1)},
          work.sweeps);
      if (!is_direct)
        for_each(runner.space, label, rows,
                 AddCorrection<Scalar, Value>{given.x, work.correction, given.omega, from_zero});
    }
    if (given.residual) find_residual(*given.residual);
  }

  /// ILU(0)'s L and U, with the inverses of its pivots.
  const Stored& factors() const { return factors_; }

 private:
  static typename Sweeps::Options order_options(const Options& given) {
    typename Sweeps::Options options{given.ordering};
    options.long_row_threshold = given.long_row_threshold;
    options.precision = given.precision;
    options.block_size = given.block_size;
    options.cluster_size = given.cluster_size;
    options.coloring = given.coloring;
    options.clustering = given.clustering;
    options.color_order = given.color_order;
    return options;
  }

  PivotPolicy<real_t<Scalar>> policy_;
  Sorted sorted_;
  Stored factors_;
};

}  // namespace seidel::detail
