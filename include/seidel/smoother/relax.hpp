// The row update, x_i += omega * dinv_i * (b_i - sum_j a_ij x_j), for rows that do not read each other.
#pragma once

#include <seidel/launch/launch.hpp>
#include <seidel/smoother/diagonal.hpp>
#include <seidel/sparse/pack.hpp>
#include <seidel/support/columns.hpp>

namespace seidel::detail {

/// A half sweep multiplies the triangle behind it, whose rows it has already updated. This says how
/// it gets the product of the triangle ahead, which has not changed since it began.
enum class Ahead {
  zero,      // x is zero
  multiply,  // read that triangle too
  kept,      // the half before, in the other direction, kept b minus that product
  implied    // the half before began from zero, so it left x_i = omega * dinv_i * (b_i - that product)
};

struct HalfSweep {
  Side behind;
  Ahead ahead;
  bool keeps;  // the next half needs this one's product
  bool is_last;
  bool turns =
      false;  // these rows end this half and begin the next, which `keeps` and `is_last` then describe
};

/// The vectors that a sweep works in, by position.
template <class Value, class Memory>
struct SweepVectors {
  Array<Value, Memory> x;  // with all of the split matrix's slots
  Array<Value, Memory> kept;
};

/// What the rows of a half sweep read and write.
template <class Split, class Value>
struct RelaxOperands {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  typename Split::Triangle behind, ahead;
  Array<typename Split::ordinal_type, Memory> order;
  Diagonal<Scalar, Memory> diagonal;
  SweepVectors<Value, Memory> work;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
};

/// With a `depth`, a thread has that many entries in flight, at the price of registers.
template <class Space, class Split, class Value, int depth>
struct Relax {
  using Scalar = typename Split::scalar_type;

  // A GPU thread takes one row of a slice, and a CPU thread all of them.
  static constexpr int rows_per_thread = is_host_space<Space> ? Split::height : 1;
  static constexpr int rows_per_team = 256;

  RelaxOperands<Split, Value> on;
  HalfSweep half;
  Index begin, end;

  /// Teams start on the edge of a slice, wherever the rows do.
  KOKKOS_FUNCTION Index aligned_begin() const { return begin - begin % Split::height; }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    const Index team_begin = aligned_begin() + Index{team.league_rank()} * rows_per_team;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows_per_team / rows_per_thread), [&](int i) {
      const Index first = team_begin + Index{i} * rows_per_thread;
      if (first >= begin && first + rows_per_thread <= end) {
        relax<rows_per_thread>(first);
      } else if constexpr (rows_per_thread > 1) {
        for (Index p = larger(first, begin); p < smaller(first + rows_per_thread, end); ++p) relax<1>(p);
      }
    });
  }

  template <int rows>
  KOKKOS_FUNCTION void relax(Index first) const {
    Value behind_sums[rows] = {};
    Value ahead_sums[rows] = {};
    on.behind.template multiply<rows, depth>(first, on.work.x, behind_sums);
    if (half.ahead == Ahead::multiply) on.ahead.template multiply<rows, depth>(first, on.work.x, ahead_sums);
    for (int r = 0; r < rows; ++r) update(first + r, behind_sums[r], ahead_sums[r]);
  }

  KOKKOS_FUNCTION void update(Index p, const Value& behind_sum, const Value& ahead_sum) const {
    const auto row = static_cast<Index>(on.order(p));
    const Scalar weight = on.omega * on.diagonal.inverses(p);
    const bool is_zero = half.ahead == Ahead::zero;
    const Scalar diagonal = is_zero && !half.turns ? Scalar(0) : on.diagonal.values(p);
    Value x = is_zero ? Value{} : on.work.x(p);
    const Value weighted_rest = half.ahead == Ahead::implied ? x : Value{};
    Value rest{};
    if (half.ahead == Ahead::kept) rest = on.work.kept(p);
    if (is_zero || half.ahead == Ahead::multiply) rest = Value::load(on.b, row);

    // A skipped row stays as it is even if its sum has overflowed.
    if (weight != Scalar(0)) {
      const Value off_diagonal = behind_sum + ahead_sum;
      x += weighted_rest + weight * (rest - (off_diagonal + diagonal * x));
      if (half.turns) x += weighted_rest + weight * (rest - (off_diagonal + diagonal * x));
    }
    // After a turn there is nothing behind these rows.
    if (half.keeps) on.work.kept(p) = Value::load(on.b, row) - (half.turns ? Value{} : behind_sum);
    on.work.x(p) = x;
    if (half.is_last) x.store(on.result, row);
  }
};

template <int depth, class Space, class Split, class Value>
void launch_relax(const Space& space, const RelaxOperands<Split, Value>& operands, const HalfSweep& half,
                  Index begin, Index end) {
  static const std::string labels[] = {"seidel::GaussSeidel::forward", "seidel::GaussSeidel::backward"};
  using Kernel = Relax<Space, Split, Value, depth>;
  const Kernel kernel{operands, half, begin, end};
  launch::Request request;
  request.work = end - kernel.aligned_begin();
  request.league_size = divide_up(request.work, Kernel::rows_per_team);
  request.tuned_team_size = tuned_team_size<Space>;
  launch::parallel_for(space, labels[half.behind], request, kernel);
}

/// Updates the rows at positions [begin, end).
template <class Space, class Split, class Value>
void relax_rows(const Space& space, const RelaxOperands<Split, Value>& operands, const HalfSweep& half,
                Index begin, Index end) {
  // Too few rows cannot hide a GPU's latency by their number, but leave registers to spare.
  if constexpr (!is_host_space<Space> && sizeof(Value) <= 8) {
    if (end - begin <= space.concurrency() / 4) return launch_relax<16>(space, operands, half, begin, end);
  }
  launch_relax<0>(space, operands, half, begin, end);
}

}  // namespace seidel::detail
