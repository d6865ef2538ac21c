// Dropping what no assignment needs, and joining products to their sums.
#pragma once

#include <seidel/program/detail/plan.hpp>

namespace seidel::detail {

/// A node that is left with no uses is dead.
inline void count_uses(Plan& plan) {
  plan.uses.assign(plan.nodes.size(), 0);
  for (const Variable& variable : plan.declared.variables) {
    if (variable.assigned != none) ++plan.uses[variable.assigned];
  }
  for (int n = plan.size() - 1; n >= 0; --n) {
    if (plan.uses[n] > 0) plan.nodes[n].for_each_arg([&](int arg) { ++plan.uses[arg]; });
  }
}

/// Makes one node of a + b * c, where nothing else needs the product.
inline void contract_products(Plan& plan) {
  const auto is_private_product = [&](int n) {
    return plan.nodes[n].op == Op::multiply && !plan.nodes[n].is_scalar && plan.uses[n] == 1;
  };
  for (int n = 0; n < plan.size(); ++n) {
    Node& node = plan.nodes[n];
    if (plan.uses[n] == 0 || (node.op != Op::add && node.op != Op::subtract)) continue;
    if (node.op == Op::add && !is_private_product(node.args[1]) && is_private_product(node.args[0]))
      std::swap(node.args[0], node.args[1]);
    const int product = node.args[1];
    if (!is_private_product(product)) continue;
    node.op = node.op == Op::add ? Op::add_product : Op::subtract_product;
    node.args = {node.args[0], plan.nodes[product].args[1], plan.nodes[product].args[0]};
    plan.uses[product] = 0;
  }
}

}  // namespace seidel::detail
