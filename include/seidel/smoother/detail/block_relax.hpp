// The block update, x_I += omega * inverse(A_II) * (b_I - sum_J A_IJ x_J), for blocks that do not read each
// other.
#pragma once

#include <seidel/smoother/detail/block_inverse.hpp>
#include <seidel/smoother/detail/halves.hpp>

namespace seidel::detail {

/// A team takes whole blocks. It first forms their residuals, in scratch if that fits, and then corrects x.
template <class Space, class Split, class Value>
struct RelaxBlocks {
  using Scalar = typename Split::scalar_type;
  using Memory = typename Split::memory_space;

  typename Split::Triangle behind, ahead;
  Array<typename Split::ordinal_type, Memory> order;
  DiagonalBlocks<Scalar, Memory> blocks;
  Array<Value, Memory> x, kept, residuals;
  Columns<const Scalar> b;
  Columns<Scalar> result;
  Scalar omega;
  HalfSweep half;
  Index begin, end;

  KOKKOS_FUNCTION Index rows_per_team() const {
    return larger<Index>(detail::rows_per_team / blocks.size, 1) * blocks.size;
  }

  struct FormResiduals {
    const RelaxBlocks& on;
    Value* r;
    Index first_of_team;

    template <int count>
    KOKKOS_FUNCTION void run(Index first) const {
      Value behind_sums[count] = {};
      Value ahead_sums[count] = {};
      on.behind.template multiply<count, 0>(first, on.x, behind_sums);
      if (on.half.ahead == Ahead::multiply) on.ahead.template multiply<count, 0>(first, on.x, ahead_sums);
      for (int k = 0; k < count; ++k) {
        r[first + k - first_of_team] = on.residual(first + k, behind_sums[k], ahead_sums[k]);
      }
    }
  };

  KOKKOS_FUNCTION Value residual(Index p, const Value& behind_sum, const Value& ahead_sum) const {
    const auto row = static_cast<Index>(order(p));
    Value rest{};
    if (half.ahead == Ahead::kept) rest = kept(p);
    if (half.ahead == Ahead::zero || half.ahead == Ahead::multiply) rest = Value::load(b, row);
    if (half.keeps) kept(p) = Value::load(b, row) - behind_sum;
    Value sum = behind_sum + ahead_sum;
    if (half.ahead != Ahead::zero) sum += blocks.times(p, x);
    return rest - sum;
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    relax(team, &residuals(begin + team.league_rank() * rows_per_team()));
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    relax(team, take_scratch<Value>(team, scratch, rows_per_team()));
  }

  KOKKOS_FUNCTION void relax(const launch::Team<Space>& team, Value* r) const {
    const Index first = begin + team.league_rank() * rows_per_team();
    const Index last = smaller(first + rows_per_team(), end);
    share_rows<Space>(team, FormResiduals{*this, r, first}, first, last);
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(last - first)), [&](int i) {
      const Index p = first + i;
      Value value = half.ahead == Ahead::zero ? Value{} : x(p);
      const Value weighted_rest = half.ahead == Ahead::implied ? value : Value{};
      value += weighted_rest + omega * blocks.row_times(blocks.inverses, p, r + (i - i % blocks.size));
      x(p) = value;
      if (half.is_last) value.store(result, static_cast<Index>(order(p)));
    });
  }
};

template <class Space, class Split, class Value>
void relax_blocks(const Space& space, const RelaxBlocks<Space, Split, Value>& kernel) {
  static const std::string labels[] = {"seidel::BlockGaussSeidel::forward",
                                       "seidel::BlockGaussSeidel::backward"};
  launch::Request request;
  request.league_size = divide_up(kernel.end - kernel.begin, kernel.rows_per_team());
  request.tuned_team_size = reducing_team_size<Space>;
  request.scratch_per_team = scratch_bytes<Value>(kernel.rows_per_team());
  launch::parallel_for(space, labels[kernel.half.behind], request, kernel);
}

}  // namespace seidel::detail
