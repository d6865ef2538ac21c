// A level of diagonal blocks. Its operation has x, behind(), ahead_product() and labels(), as in
// ordered_rows.hpp, and:
//
//   residual(p, behind, ahead)  a row's residual, from the two products
//   correct(p, residuals)       updates the row, from the residuals of its block
#pragma once

#include <seidel/launch/detail/scratch.hpp>
#include <seidel/prepared/detail/ordered_rows.hpp>
#include <seidel/prepared/detail/vectors.hpp>

namespace seidel::detail {

/// A team takes whole blocks. It first forms their residuals, in scratch if that fits, and then corrects x.
template <class Space, class SomeTriangle, class Operation>
struct BlockStage {
  using Value = typename Operation::value_type;

  SomeTriangle behind, ahead;
  Operation operation;
  PermutedVector<Value> residuals;
  Index block_size, begin, end;

  KOKKOS_FUNCTION Index rows_per_team() const {
    return larger<Index>(detail::rows_per_team / block_size, 1) * block_size;
  }

  struct FormResiduals {
    const BlockStage& stage;
    Value* r;
    Index first_of_team;

    template <int count>
    KOKKOS_FUNCTION void run(Index first) const {
      Value behind_sums[count] = {};
      Value ahead_sums[count] = {};
      stage.behind.template multiply<count, 0>(first, stage.operation.x, behind_sums);
      if (stage.operation.ahead_product() == AheadProduct::with_row)
        stage.ahead.template multiply<count, 0>(first, stage.operation.x, ahead_sums);
      for (int k = 0; k < count; ++k) {
        r[first + k - first_of_team] = stage.operation.residual(first + k, behind_sums[k], ahead_sums[k]);
      }
    }
  };

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team) const {
    run(team, &residuals(begin + team.league_rank() * rows_per_team()));
  }

  KOKKOS_FUNCTION void operator()(const launch::Team<Space>& team, launch::Scratch scratch) const {
    run(team, take_scratch<Value>(team, scratch, rows_per_team()));
  }

  KOKKOS_FUNCTION void run(const launch::Team<Space>& team, Value* r) const {
    const Index first = begin + team.league_rank() * rows_per_team();
    const Index last = smaller(first + rows_per_team(), end);
    deal_rows<Space>(team, FormResiduals{*this, r, first}, first, last);
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(last - first)),
                         [&](int i) { operation.correct(first + i, r + (i - i % block_size)); });
  }
};

}  // namespace seidel::detail
