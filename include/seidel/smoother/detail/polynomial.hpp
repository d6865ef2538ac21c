// Steps in which every row reads the old x: x += momentum * (x - the x before) + gain * dinv * (b - A x).
// dinv holds the inverses of the diagonal's entries, or of its blocks.
#pragma once

#include <seidel/prepared/detail/lay_out_by_length.hpp>
#include <seidel/smoother/detail/block_diagonal.hpp>
#include <seidel/smoother/detail/point_method.hpp>

namespace seidel::detail {

template <class Scalar>
struct StepWeights {
  Scalar gain, momentum;
};

template <class Scalar, class Ordinal, class Value>
struct PolynomialStep {
  const Ordinal* order;  // null if b and the result lie by position
  Diagonal<Scalar> diagonal;
  PermutedVector<Value> old_x;  // empty for zero
  PermutedVector<Value> new_x;
  PermutedVector<Value> before;  // `new_x`, which holds the x before the old one, or empty for zero
  Columns<const Scalar> b;
  Columns<Scalar> result;  // empty unless the step stores it
  StepWeights<Scalar> weights;

  KOKKOS_FORCEINLINE_FUNCTION Index number(Index p) const {
    return order == nullptr ? p : static_cast<Index>(order[p]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, const Value& off_diagonal) const {
    const Scalar weight = weights.gain * diagonal.inverses(p);
    const Scalar own = diagonal.are_reciprocal ? weights.gain : weight * diagonal.values(p);
    const Value x = old_x(p);
    advance(
        p, x,
        weight == Scalar(0) ? Value{} : weight * (load_row<Value>(b, number(p)) - off_diagonal) - own * x);
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Index p, const Value& x, Value change) const {
    if (weights.momentum != Scalar(0)) change += weights.momentum * (before ? x - before(p) : x);
    new_x(p) = x + change;
    if (result.data != nullptr) store_row(result, number(p), x + change);
  }

  KOKKOS_FUNCTION bool is_plain() const {
    return diagonal.are_reciprocal && !diagonal.may_skip && result.data == nullptr && order == nullptr;
  }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void store_plainly(Index first, const Value* off_diagonal) const {
    Value x[count], change[count];
    for (int r = 0; r < count; ++r) {
      x[r] = old_x(first + r);
      change[r] =
          weights.gain * diagonal.inverses(first + r) * (load_row<Value>(b, first + r) - off_diagonal[r]) -
          weights.gain * x[r];
    }
    if (weights.momentum != Scalar(0)) {
      for (int r = 0; r < count; ++r)
        change[r] += weights.momentum * (before ? x[r] - before(first + r) : x[r]);
    }
    for (int r = 0; r < count; ++r) new_x(first + r) = x[r] + change[r];
  }
};

template <class Scalar, class Ordinal, class Value>
struct FirstPolynomialStep {
  PolynomialStep<Scalar, Ordinal, Value> step;

  KOKKOS_FUNCTION void operator()(Index p) const {
    const Scalar weight = step.weights.gain * step.diagonal.inverses(p);
    const Value x = weight == Scalar(0) ? Value{} : weight * load_row<Value>(step.b, step.number(p));
    step.new_x(p) = x;
    if (step.result.data != nullptr) store_row(step.result, step.number(p), x);
  }
};

/// Once the whole residual is known.
template <class Scalar, class Ordinal, class Value>
struct BlockPolynomialStep {
  PolynomialStep<Scalar, Ordinal, Value> step;
  DiagonalBlocks<Scalar> inverses;
  PermutedVector<Value> residual;

  KOKKOS_FUNCTION void operator()(Index p) const {
    step.advance(p, step.old_x ? step.old_x(p) : Value{}, step.weights.gain * inverses.times(p, residual));
  }
};

template <class Stored>
class PolynomialMethod : public PointMethod<Stored> {
 public:
  using Scalar = typename Stored::scalar_type;
  using Space = typename Stored::execution_space;
  using Memory = typename Stored::memory_space;
  using Csr = typename Stored::Csr;
  using Ordinal = typename Stored::ordinal_type;
  static constexpr bool sweeps_in_place = true;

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
    StorageFormat format = format_for(call, A, options);
    format.block_size = options.block_size;
    format.is_one_sided = true;
    const bool takes_rows =
        options.block_size == 1 && find_node_size(space, A, options.long_row_threshold) == 1;
    auto layout = takes_rows
                      ? lay_out_by_length<Stored>(call, space, A, format)
                      : lay_out_as_numbered<Stored>(call, space, A, format, options.long_row_threshold);
    return options.block_size == 1
               ? PointMethod<Stored>::with_room_for_values(space, std::move(layout), options.precision)
               : with_room_for_blocks<Stored>(space, std::move(layout), options.precision);
  }

  template <class Value>
  struct Work {
    PermutedVector<Value> x[2];      // the old and the new, in turns
    PermutedVector<Value> residual;  // only for blocks
  };

  template <class Value, class Pool>
  static Work<Value> make_work(const Space& space, const typename Stored::Layout& layout, Pool& pool) {
    return {{pool.add_vector(space, layout), pool.add_vector(space, layout)},
            layout.format.block_size > 1 ? pool.add_vector(space, layout) : PermutedVector<Value>{}};
  }

 protected:
  /// Sets the values unless check(inverses) throws. Those are a Diagonal, or DiagonalBlocks.
  template <class Check>
  void set_checked_values(const char* call, const Space& space, Stored& matrix, const Csr& A,
                          const typename Method<Stored>::Inverses& given,
                          const typename PointMethod<Stored>::Pool& pool, const Check& check) {
    const auto size = static_cast<int>(matrix.layout->format.block_size);
    if (size == 1) {
      const auto fresh = this->new_diagonal(call, space, matrix, A, given, pool);
      check(fresh);
      return this->commit(call, space, matrix, A, fresh);
    }
    const auto fresh = invert_diagonal_blocks<Stored>(call, space, *matrix.layout, A, on_singular_,
                                                      this->policy, pool.vector(0));
    check(DiagonalBlocks<Scalar>{fresh.inverses.data(), size});
    commit_blocks(call, space, matrix, A, fresh);
  }

  /// Takes `steps` steps with the weights_of(k).
  template <class Value, class WeightsOf>
  Swept<Value> apply_polynomial(const StageRunner<Stored>& runner, const std::string& label,
                                const SweepArguments<Scalar>& given, const Work<Value>& work, Index steps,
                                const WeightsOf& weights_of) const {
    const Index rows = runner.layout.num_rows;
    int current =
        !given.permutes() && !given.from_zero() && static_cast<void*>(given.x.data) == work.x[1].slots ? 1
                                                                                                       : 0;
    load_x(runner.space, runner.layout, work.x[current], given);
    load_ghosts(runner.space, runner.layout, work.x[1], given, given.start);
    for (Index k = 0; k < steps; ++k, current = 1 - current) {
      if (k > 0 && given.send) {
        given.send();
        load_ghosts(runner.space, runner.layout, work.x[current], given, Start::from_x);
      }
      const PermutedVector<Value> zero, new_x = work.x[1 - current];
      const auto old_x = k == 0 && given.from_zero() ? zero : work.x[current];
      const PolynomialStep<Scalar, Ordinal, Value> step{
          runner.layout.keeps_numbering ? nullptr : row_numbers(runner.layout, given),
          runner.matrix.values.diagonal,
          old_x,
          new_x,
          k == 1 && given.from_zero() ? zero : new_x,
          given.b,
          (k + 1 == steps || given.send) && given.permutes() ? given.x : Columns<Scalar>{},
          weights_of(k)};
      if (!work.residual) {
        if (old_x) {
          runner.run_unordered(label, 0, rows, Multiplicands<Value>::both(old_x), step);
        } else {
          for_each(runner.space, label, rows, FirstPolynomialStep<Scalar, Ordinal, Value>{step});
        }
        continue;
      }
      if (old_x) {
        store_residual(runner, 0, rows, as_columns<Scalar>(work.residual, rows, given.x.count), given.b,
                       old_x);
      } else {
        gather(runner.space, runner.layout, work.residual, given.b);
      }
      for_each(
          runner.space, label, rows,
          BlockPolynomialStep<Scalar, Ordinal, Value>{step, runner.matrix.block_inverses(), work.residual});
    }
    if (given.residual) store_residual(runner, 0, rows, *given.residual, given.b, work.x[current]);
    return {work.x[current]};
  }

 private:
  SingularBlock on_singular_;
};

}  // namespace seidel::detail
