// A level of diagonal blocks. Its operation has x, behind(), ahead_product(), prefetch_rows and labels(), as
// in ordered_rows.hpp, and:
//
//   inverses                         those of the diagonal blocks
//   load(block, i)                   all that a row reads besides its products
//   residual(p, row, behind, ahead)  its residual, from the two products
//   correct(p, row, change)          updates it, from its row of the inverse times the block's residuals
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

  KOKKOS_FORCEINLINE_FUNCTION typename Operation::Row load(Index p) const {
    return operation.load(p / block_size, static_cast<int>(p % block_size));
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
        r[first + k - first_of_team] =
            stage.operation.residual(first + k, stage.load(first + k), behind_sums[k], ahead_sums[k]);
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
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(last - first)), [&](int k) {
      const auto& inverses = operation.inverses;
      const int i = k % inverses.size;
      operation.correct(first + k, load(first + k),
                        inverses.row_times(inverses.block((first + k) / block_size), i, r + (k - i)));
    });
  }
};

}  // namespace seidel::detail
