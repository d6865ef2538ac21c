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
};

/// The vectors that a sweep works in, by position.
template <class Value, class Memory>
struct SweepVectors {
  Array<Value, Memory> x;  // with all of the split matrix's slots
  Array<Value, Memory> kept;
};

template <class Space, class Split, int width>
struct Relax {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;
  using Value = Pack<Scalar, width>;

  // A GPU thread takes one row of a slice, and a CPU thread all of them.
  static constexpr int rows_per_thread = is_host_space<Space> ? Split::height : 1;
  static constexpr int rows_per_team = 256;

  HalfSweep half;
  typename Split::Triangle behind, ahead;
  Array<typename Split::ordinal_type, Memory> order;
  Diagonal<Scalar, Memory> diagonal;
  SweepVectors<Value, Memory> work;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  Index begin = 0;
  Index end = 0;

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
    behind.template multiply<rows>(first, work.x, behind_sums);
    if (half.ahead == Ahead::multiply) ahead.template multiply<rows>(first, work.x, ahead_sums);
    for (int r = 0; r < rows; ++r) update(first + r, behind_sums[r], ahead_sums[r]);
  }

  KOKKOS_FUNCTION void update(Index p, const Value& behind_sum, const Value& ahead_sum) const {
    const auto row = static_cast<Index>(order(p));
    const Scalar weight = omega * diagonal.inverses(p);
    Value x{};
    Value step;
    if (half.ahead == Ahead::zero) {
      step = weight * (Value::load(b, row) - behind_sum);
    } else {
      x = work.x(p);
      const Value sum = behind_sum + ahead_sum + diagonal.values(p) * x;
      if (half.ahead == Ahead::implied) {
        step = x - weight * sum;
      } else {
        step = weight * ((half.ahead == Ahead::kept ? work.kept(p) : Value::load(b, row)) - sum);
      }
    }
    // A skipped row stays as it is even if its sum has overflowed.
    if (weight != Scalar(0)) x += step;
    if (half.keeps) work.kept(p) = Value::load(b, row) - behind_sum;
    work.x(p) = x;
    if (half.is_last) x.store(result, row);
  }
};

/// Updates the rows at positions [begin, end).
template <class Space, class Kernel>
void relax_rows(const Space& space, Kernel& kernel, Index begin, Index end) {
  static const std::string labels[] = {"seidel::GaussSeidel::forward", "seidel::GaussSeidel::backward"};
  kernel.begin = begin;
  kernel.end = end;
  launch::Request request;
  request.work = end - kernel.aligned_begin();
  request.league_size = divide_up(request.work, Kernel::rows_per_team);
  request.tuned_team_size = tuned_team_size<Space>;
  launch::parallel_for(space, labels[kernel.half.behind], request, kernel);
}

}  // namespace seidel::detail
