// Sweeps over a split matrix, one color at a time.
#pragma once

#include <seidel/smoother/check_sweep.hpp>
#include <seidel/smoother/relax.hpp>
#include <vector>

namespace seidel::detail {

inline Index count_halves(const Sweep& sweep) {
  return Index{sweep.count} * (sweep.direction == Direction::symmetric ? 2 : 1);
}

/// Only halves that alternate can pass a product on, so k symmetric sweeps read 2k + 1 triangles, or
/// 2k from zero.
inline HalfSweep plan_half(const Sweep& sweep, Start start, Index half) {
  const bool alternates = sweep.direction == Direction::symmetric;
  const auto ahead_of = [&](Index h) {
    if (h == 0) return start == Start::from_zero ? Ahead::zero : Ahead::multiply;
    if (!alternates) return Ahead::multiply;
    return h == 1 && start == Start::from_zero ? Ahead::implied : Ahead::kept;
  };
  const bool is_forward = alternates ? half % 2 == 0 : sweep.direction == Direction::forward;
  const bool is_last = half + 1 == count_halves(sweep);
  return {is_forward ? lower : upper, ahead_of(half), !is_last && ahead_of(half + 1) == Ahead::kept, is_last};
}

/// All that a sweep reads of the matrix.
template <class Split>
struct ColoredMatrix {
  Split split;
  Diagonal<typename Split::scalar_type, typename Split::memory_space> diagonal;
  std::vector<Index> color_offsets;
  std::vector<LongRow> long_rows;  // the host's copy

  Index num_colors() const { return static_cast<Index>(color_offsets.size()) - 1; }
};

template <class Value, class Memory, class Space, class Split>
SweepVectors<Value, Memory> allocate_sweep_vectors(const Space& space, const Split& split) {
  const auto x = allocate<Value, Memory>(space, "seidel::GaussSeidel::x", split.slots());
  const auto kept = allocate<Value, Memory>(space, "seidel::GaussSeidel::kept", split.num_rows);
  for_each(
      space, "seidel::GaussSeidel::clear", length(x), KOKKOS_LAMBDA(Index slot) { x(slot) = Value{}; });
  reserve_scratch(space, is_host_space<Space> ? crew_scratch_bytes(fold_bytes<Space, Value>) : 8);
  return {x, kept};
}

/// Any row of the first color can read any x, so x cannot be gathered along the way as b is.
template <class Space, class Order, class Work, class Batch>
void gather_x(const Space& space, const Order& order, Index num_cols, const Work& work, const Batch& x) {
  static const std::string label = "seidel::GaussSeidel::gather";
  for_each(
      space, label, num_cols, KOKKOS_LAMBDA(Index slot) {
        work(slot) = Work::value_type::load(x, slot < length(order) ? static_cast<Index>(order(slot)) : slot);
      });
}

template <class Space, class Work>
void clear_ghosts(const Space& space, Index num_rows, Index num_cols, const Work& work) {
  static const std::string label = "seidel::GaussSeidel::clear_ghosts";
  if (num_cols == num_rows) return;
  for_each(
      space, label, num_cols - num_rows,
      KOKKOS_LAMBDA(Index ghost) { work(num_rows + ghost) = typename Work::value_type{}; });
}

template <class Space, class Scalar>
void clear_rows(const Space& space, Index num_rows, const Columns<Scalar>& x) {
  for_each(
      space, "seidel::GaussSeidel::clear_rows", num_rows, KOKKOS_LAMBDA(Index row) {
        for (Index j = 0; j < x.count; ++j) x(row, j) = Scalar(0);
      });
}

/// Runs all the sweeps on one batch of columns.
template <class Space, class Split, class Scalar, class Value, class Memory>
void sweep_batch(const Space& space, const ColoredMatrix<Split>& A, const SweepVectors<Value, Memory>& work,
                 const Columns<Scalar>& x, const Columns<const Scalar>& b, const Sweep& sweep, Start start) {
  const Split& split = A.split;
  if (start == Start::from_x) {
    gather_x(space, split.order, split.num_cols, work.x, x);
  } else {
    clear_ghosts(space, split.num_rows, split.num_cols, work.x);
  }
  const auto omega = static_cast<real_t<Scalar>>(sweep.omega);
  const Index colors = A.num_colors();
  // The color that ends one half begins the next. One launch does both, unless ghosts lie beyond it.
  const bool turns =
      sweep.direction == Direction::symmetric && colors > 1 && split.num_cols == split.num_rows;
  for (Index h = 0; h < count_halves(sweep); ++h) {
    HalfSweep half = plan_half(sweep, start, h);
    const Side ahead = half.behind == lower ? upper : lower;
    if (half.ahead == Ahead::multiply) {
      multiply_pieces(space, split.long_rows, pieces_between(A.long_rows, ahead, 0, split.num_rows), work.x);
    }
    const RelaxOperands<Split, Value> operands{
        split.triangle[half.behind], split.triangle[ahead], split.order, A.diagonal, work, b, x, omega};
    for (Index step = turns && h > 0 ? 1 : 0; step < colors; ++step) {
      const Index color = half.behind == lower ? step : colors - 1 - step;
      const Index begin = A.color_offsets[color];
      const Index end = A.color_offsets[color + 1];
      if (turns && step == colors - 1 && !half.is_last) {
        const HalfSweep next = plan_half(sweep, start, h + 1);
        half = {half.behind, half.ahead, next.keeps, next.is_last, true};
      }
      multiply_pieces(space, split.long_rows, pieces_between(A.long_rows, half.behind, begin, end), work.x);
      relax_rows(space, operands, half, begin, end);
    }
  }
}

}  // namespace seidel::detail
