// Steps in which every row reads the old x: d = momentum * d + gain * dinv * (b - A x), and x += d. dinv
// holds the inverses of the diagonal's entries, or of its blocks.
#pragma once

#include <seidel/smoother/detail/block_diagonal.hpp>
#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

template <class Scalar>
struct StepWeights {
  Scalar gain, momentum;
};

template <class Scalar, class Value>
struct PolynomialStep {
  Diagonal<Scalar> diagonal;
  PermutedVector<Value> old_x;  // empty for zero
  PermutedVector<Value> new_x;
  PermutedVector<Value> d;  // empty if no step has momentum
  Columns<const Scalar> b;
  Columns<Scalar> result;
  StepWeights<Scalar> weights;
  bool is_last;

  KOKKOS_FUNCTION void operator()(Index row, const Value& off_diagonal) const {
    const bool is_zero = !old_x;
    const Scalar weight = weights.gain * diagonal.inverses(row);
    const Value x = is_zero ? Value{} : old_x(row);
    Value change{};
    if (weight != Scalar(0)) {
      change =
          weight * (load_row<Value>(b, row) - (is_zero ? Value{} : off_diagonal + diagonal.values(row) * x));
    }
    advance(row, x, change);
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Index row, Value x, Value change) const {
    if (weights.momentum != Scalar(0)) change += weights.momentum * d(row);
    if (d) d(row) = change;
    x += change;
    new_x(row) = x;
    if (is_last) store_row(result, row, x);
  }
};

/// Once the whole residual is known.
template <class Scalar, class Value>
struct BlockPolynomialStep {
  PolynomialStep<Scalar, Value> step;
  DiagonalBlocks<Scalar> inverses;
  PermutedVector<Value> residual;

  KOKKOS_FUNCTION void operator()(Index row) const {
    step.advance(row, step.old_x ? step.old_x(row) : Value{},
                 step.weights.gain * inverses.times(row, residual));
  }
};

template <class Stored>
class PolynomialMethod : public PointMethod<Stored> {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Csr = typename Stored::Csr;

  template <class Options>
  PolynomialMethod(const char* call, const Space& space, const Csr& A, const Options& options)
      : PointMethod<Stored>(call, space, A, options), on_singular_(options.singular_block) {
    check_block_size(call, options.block_size, A.num_rows);
    if (options.block_size == 1 && on_singular_ != SingularBlock::error)
      fail(call, "singular_block needs a block_size above 1; for single rows, set zero_diagonal");
    if (options.block_size > 1 && (options.inverse_diagonal || options.zero_diagonal != ZeroDiagonal::error))
      fail(call, "inverse_diagonal and zero_diagonal are for single rows; for blocks, set singular_block");
  }

  template <class Options>
  static Options read_polynomial_options(ParameterReader& reader) {
    auto options = read_point_options<Options>(reader);
    read_blocks(reader, options);
    return options;
  }

  template <class Options>
  static Stored store(const char* call, const Space& space, const Csr& A, const Options& options) {
    if (options.block_size == 1) return PointMethod<Stored>::store(call, space, A, options);
    StorageFormat format = format_for(call, A, options);
    format.block_size = options.block_size;
    return {space, lay_out_as_numbered<Stored>(call, space, A, format, options.long_row_threshold),
            options.precision == Precision::single};
  }

  std::size_t bytes() const { return PointMethod<Stored>::bytes() + bytes_of(inverses_); }

  template <class Value>
  struct Work {
    PermutedVector<Value> x[2];      // the old and the new, in turns
    PermutedVector<Value> residual;  // only for blocks
    PermutedVector<Value> d;         // only for momentum
  };

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {{pool.add_vector(space, layout), pool.add_vector(space, layout)},
            layout.format.block_size > 1 ? pool.add_vector(space, layout) : PermutedVector<Value>{}};
  }

 protected:
  /// Sets the values unless check(inverses) throws. Those are an Array, or DiagonalBlocks.
  template <class Check>
  void set_checked_values(const char* call, const Space& space, Stored& matrix, const Csr& A,
                          const typename Method<Stored>::Inverses& given,
                          const typename PointMethod<Stored>::Pool& pool, const Check& check) {
    const auto size = static_cast<int>(matrix.layout->format.block_size);
    if (size == 1) {
      const auto fresh = this->new_diagonal(call, space, matrix, A, given, pool);
      check(view_of<Memory>(fresh.inverses, A.num_rows));
      return this->commit(call, space, matrix, A, fresh);
    }
    const auto fresh = invert_diagonal_blocks<Stored>(call, space, *matrix.layout, A, on_singular_,
                                                      this->policy, pool.vector(0));
    check(DiagonalBlocks<Scalar>{fresh.inverses.data(), size});
    fill_values(space, matrix, A);
    fence(space, call);
    matrix.values.blocks = fresh.values;
    inverses_ = fresh.inverses;
  }

  /// Takes `steps` steps with the weights_of(k).
  template <class Value, class WeightsOf>
  void apply_polynomial(const StageRunner<Stored>& runner, const std::string& label,
                        const SweepArguments<Scalar>& given, const Work<Value>& work, Index steps,
                        const WeightsOf& weights_of) const {
    const Index rows = runner.layout.num_rows;
    load_x(runner.space, runner.layout, work.x[0], given);
    load_ghosts(runner.space, runner.layout, work.x[1], given);
    for (Index k = 0; k < steps; ++k) {
      const auto old_x = k == 0 && given.from_zero() ? PermutedVector<Value>{} : work.x[k % 2];
      const PolynomialStep<Scalar, Value> step{runner.matrix.values.diagonal,
                                               old_x,
                                               work.x[(k + 1) % 2],
                                               work.d,
                                               given.b,
                                               given.x,
                                               weights_of(k),
                                               k + 1 == steps};
      if (!work.residual) {
        runner.run_unordered(label, 0, rows, Multiplicands<Value>::both(old_x), step);
        continue;
      }
      if (old_x) {
        store_residual(runner, 0, rows, as_columns<Scalar>(work.residual, rows, given.x.count), given.b,
                       old_x);
      } else {
        gather(runner.space, runner.layout, work.residual, given.b);
      }
      const DiagonalBlocks<Scalar> inverses{inverses_.data(),
                                            static_cast<int>(runner.layout.format.block_size)};
      for_each(runner.space, label, rows, BlockPolynomialStep<Scalar, Value>{step, inverses, work.residual});
    }
    if (given.residual) store_residual(runner, 0, rows, *given.residual, given.b, work.x[steps % 2]);
  }

 private:
  SingularBlock on_singular_;
  Array<Scalar, Memory> inverses_;  // of the blocks
};

}  // namespace seidel::detail
