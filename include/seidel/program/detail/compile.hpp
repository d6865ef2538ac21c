// From a step to instructions. No pass recurses, and each takes O(n log n) time.
#pragma once

#include <seidel/program/detail/arena.hpp>
#include <seidel/program/detail/batch.hpp>
#include <seidel/program/detail/scheduler.hpp>
#include <seidel/program/detail/simplify.hpp>

namespace seidel::detail {

/// What is there before the step runs, and what a slice is taken of, lies in memory.
inline void place_inputs(Plan& plan) {
  plan.places.resize(plan.nodes.size());
  for (int n = 0; n < plan.size(); ++n) {
    const Node& node = plan.nodes[n];
    if (plan.uses[n] == 0 || node.op > Op::slice) continue;
    const int base = plan.base(n);
    if (plan.nodes[base].op == Op::apply || plan.nodes[base].op == Op::residual)
      continue;  // its call places it
    plan.store(base);
    if (node.op == Op::variable) plan.storages.back().variable = static_cast<int>(node.which);
    if (node.op == Op::constant) plan.storages.back().address = node.which;
  }
}

/// Gives each new value a storage that could be its variable. Scalars always take a copy, which also tells
/// the host.
inline void place_assignments(Plan& plan) {
  for (int v = 0; v < static_cast<int>(plan.declared.variables.size()); ++v) {
    Variable& variable = plan.declared.variables[v];
    if (variable.assigned == none) continue;
    const Node& value = plan.nodes[variable.assigned];
    const int storage = plan.places[variable.assigned].storage;
    const bool is_free =
        value.op > Op::slice && !value.is_scalar &&
        (storage == none || (plan.storages[storage].home == none &&
                             plan.storages[storage].size == value.length && value.length > 0));
    if (!is_free) variable.assigned = plan.add_copy(variable.assigned, variable.node, {});
    plan.store(variable.assigned);
    plan.storages[plan.places[variable.assigned].storage].home = v;
  }
}

inline Plan compile(const Dataflow& flow, int max_vectors) {
  Plan plan{flow.declared, flow.nodes};
  count_uses(plan);
  contract_products(plan);
  place_inputs(plan);
  Batcher(plan).run();
  place_assignments(plan);
  Scheduler(plan, max_vectors).run();
  assign_addresses(plan);
  return plan;
}

}  // namespace seidel::detail
