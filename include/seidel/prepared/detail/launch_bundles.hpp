// A pass through a stage of bundles: in one launch if teams may wait for each other, and else in one for each
// step.
#pragma once

#include <optional>
#include <seidel/prepared/detail/bundle_stage.hpp>

namespace seidel::detail {

template <class Space, class Stored, class Operation, class Value>
void launch_bundles(const Space& space, const Stored& matrix, const Stage& stage, const Operation& operation,
                    const std::optional<Operation>& back, const BundleBuffers<Value>& buffers) {
  const auto& layout = *matrix.layout;
  const BundledStage& bundled = layout.bundled[stage.bundled];
  const Side behind = operation.behind();
  const bool may_invert = layout.panel_rows() > 0 && operation.weighs_by_inverse_diagonal();

  BundleStage<Space, Stored, Operation> kernel{
      {{matrix.triangle(behind), operation}, {matrix.triangle(opposite(behind)), back.value_or(operation)}},
      0,
      nullptr,
      1,
      layout.level_begin.data(),
      matrix.long_rows(),
      static_cast<typename Stored::ordinal_type>(layout.zero_slot()),
      matrix.panel_inverses(),
      PanelStep::ignored,
      {},
      {buffers.guesses, 0, layout.panel_rows()},
      {},
      !layout.is_sync_free || bundled.rows < layout.num_cols};
  const auto run = [&](const std::string& label, const BundleLaunch& some, Index teams_back,
                       PanelStep panel_step) {
    kernel.turn = static_cast<int>(some.is_chain ? 1 : some.count);
    kernel.bundles = layout.bundles.data() + some.first;
    kernel.bundles_per_team = static_cast<int>(some.is_chain ? some.count : 1);
    kernel.panel_step = panel_step;
    launch::Request request;
    request.league_size = kernel.turn + teams_back;
    request.tuned_team_size = layout.bundle_threads;
    request.scratch_per_team = decltype(kernel)::Lanes::scratch_size;
    const bool is_deep = layout.is_sync_free ? bundled.is_deep : some.is_chain || some.panel >= 0;
    if (is_deep ||
        !try_with_tuned_team(space, label, request, BundleKernel<Space, Stored, Operation, false>{kernel}))
      launch::parallel_for(space, label, request, BundleKernel<Space, Stored, Operation, true>{kernel});
  };
  const auto joined = [](const BundleLaunch& first, const BundleLaunch& last) {
    return BundleLaunch{first.first, last.first + last.count - first.first, false, first.panel};
  };
  const std::vector<BundleLaunch>& launches = bundled.launches[behind];
  const std::vector<BundleLaunch>& others = bundled.launches[opposite(behind)];

  if (layout.is_sync_free) {
    kernel.posts = {buffers.posts + PostSets<Value>::sets * bundled.rows_before, stage.begin, bundled.rows};
    kernel.tickets = {buffers.counters + stage.bundled, back ? 3U : 1U << behind};
    return run(Operation::labels().sync_free, joined(launches.front(), launches.back()),
               back ? joined(others.front(), others.back()).count : 0,
               may_invert ? PanelStep::whole : PanelStep::ignored);
  }
  const std::string& label = Operation::labels().bundles;
  for (auto some = launches.begin(); some != launches.end(); ++some) {
    if (!may_invert || !matrix.values.are_panels_accurate || some->panel < 0) {
      run(label, *some, 0, PanelStep::ignored);
      continue;
    }
    const BundleLaunch first = *some;
    while (some + 1 != launches.end() && some[1].panel == first.panel) ++some;
    for (const PanelStep step : {PanelStep::guess_only, PanelStep::whole})
      run(label, joined(first, *some), 0, step);
  }
}

}  // namespace seidel::detail
